package calls

import (
	"bytes"
	"cmp"
	"context"
	"runtime"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"
	"k8s.io/apimachinery/pkg/labels"

	"cmt/analyze/address"
	"cmt/analyze/graph"
	"cmt/analyze/logs"
	"cmt/analyze/pods"
	"cmt/snapshot"
)

// failureWords are in the errors of connecting and of looking up, in lower case.
var failureWords = []string{
	"refused", "no such host", "unknownhost", "enotfound", "eai_again", "etimedout", "i/o timeout", "timed out",
	"no route to host", "unreachable", "not resolve", "name resolution", "not translate host", "host not found",
	"name or service not known", "nxdomain", "'t resolve", "'t connect", "not connect", "failed to connect",
	"unable to connect", "unabletoconnect", "dial tcp", "deadline exceeded", "client.timeout", "timeoutexception",
	"timeouterror", "connecttimeout",
}

// In such an error, a bare word is a host's name after one of lookUpWords. It may
// be one after one of hostLabels, or in quotes after one of prepositions.
var (
	lookUpWords  = []string{"lookup", "enotfound", "eai_again", "unknownhostexception"}
	hostLabels   = []string{"resolve", "host", "upstream"}
	prepositions = []string{"on", "at", "name", "to"}
)

// addFailures adds what the callers' logs tell of connections that failed.
func (f *finder) addFailures(ctx context.Context, namespaces []string) error {
	chosen, err := f.chooseLogs(ctx, namespaces)
	if err != nil {
		return err
	}
	found := make([][]Call, len(chosen))
	var reading errgroup.Group
	reading.SetLimit(runtime.GOMAXPROCS(0))
	for i, l := range chosen {
		reading.Go(func() error {
			data, err := f.reader.ReadFile(ctx, l.FileName())
			found[i] = f.failuresIn(l.Log, data)
			return err
		})
	}
	if err := reading.Wait(); err != nil {
		return err
	}
	for i, l := range chosen {
		for _, failed := range found[i] {
			l.caller.addFailure(failed)
		}
	}
	return f.doubtRelayed(ctx)
}

type callerLog struct {
	snapshot.Log
	caller *caller
}

// chooseLogs takes those of a few pods of each caller, failing ones first.
func (f *finder) chooseLogs(ctx context.Context, namespaces []string) ([]callerLog, error) {
	const mostPods = 3
	all, err := logs.List(ctx, f.reader, namespaces)
	if err != nil || len(all) == 0 {
		return nil, err
	}
	byPod := map[key][]snapshot.Log{}
	for _, l := range all {
		k := key{snapshot.PodKind.Kind, l.Namespace, l.Pod}
		byPod[k] = append(byPod[k], l)
	}
	candidates, err := f.reader.Pods(ctx, snapshot.Query{Namespaces: namespaces}, nil)
	if err != nil {
		return nil, err
	}
	var chosen []callerLog
	taken := map[*caller]int{}
	for _, failing := range []bool{true, false} {
		for i := range candidates {
			p := &candidates[i]
			own := byPod[keyOf(p.Ref)]
			if len(own) == 0 || p.Failing != failing || f.onlyFailing && !failing {
				continue
			}
			c := cmp.Or(f.byKey[keyOf(p.Ref)], f.ownerOf(&p.Entry))
			if taken[c]++; taken[c] > mostPods {
				continue
			}
			for _, l := range own {
				chosen = append(chosen, callerLog{l, c})
			}
		}
	}
	return chosen, nil
}

// failuresIn returns a call for each address that an error near the end of a log names.
func (f *finder) failuresIn(log snapshot.Log, data []byte) []Call {
	const tail = 256 << 10
	if len(data) > tail {
		_, data, _ = bytes.Cut(data[len(data)-tail:], []byte("\n"))
	}
	var calls []Call
	known := map[address.Address]*Failure{}
	for line := range strings.Lines(string(data)) {
		lower := strings.ToLower(line)
		if !holdsAny(lower, failureWords) {
			continue
		}
		for at, a := range address.In(lower) {
			if !f.isFailedPeer(setting{namespace: log.Namespace, text: lower}, at, a) {
				continue
			}
			if known[a] == nil {
				call := f.newCall(a, log.Namespace, graph.Likely)
				call.Failure = &Failure{Pod: log.Pod, Container: log.Container, Previous: log.Previous}
				calls, known[a] = append(calls, call), call.Failure
			}
			known[a].Line = line
		}
	}
	for _, call := range calls {
		call.Failure.Line = strings.Clone(strings.TrimSpace(call.Failure.Line))
	}
	return calls
}

// isFailedPeer reports whether an address in an error is the one in the cluster that could not be reached.
func (f *finder) isFailedPeer(line setting, at int, a address.Address) bool {
	const dnsPort = 53 // A failed look-up names the server that was asked.
	name := f.resolve(a, line.namespace)
	if name.Service == nil && name.Name == "" || a.IsLocal() || a.Port == dnsPort {
		return false
	}
	if name.Qualified && (name.Service != nil || strings.Contains(a.Host, ".svc")) || a.Scheme != "" {
		return true
	}
	label, _ := line.labelOf(at, a)
	label = label[strings.LastIndexAny(label, ".(")+1:]
	quoted := at > 0 && strings.IndexByte(`'"`, line.text[at-1]) >= 0 && slices.Contains(prepositions, label)
	withPort := strings.HasPrefix(line.text[min(at+len(a.Host), len(line.text)):], " port ")
	// A program's words for a failed look-up are not the name that it looked up.
	isProse := slices.Contains([]string{"failed", "error", "for", "of", "timed", "timeout"}, a.Host)
	return slices.Contains(lookUpWords, label) && !isProse ||
		name.Service != nil && (a.Port != 0 || quoted || withPort || slices.Contains(hostLabels, label))
}

// addFailure lets a failure bear out the calls that it fits, or else adds it as one.
func (c *caller) addFailure(failed Call) {
	fits := false
	for i := range c.calls {
		call := &c.calls[i]
		same := call.Name.Service == failed.Name.Service &&
			(failed.Name.Service != nil || call.Name.NamespacedName == failed.Name.NamespacedName)
		port, other := call.Address.EffectivePort(), failed.Address.EffectivePort()
		if !same || port != other && port != 0 && other != 0 {
			continue
		}
		fits, call.Failure = true, failed.Failure
		if port == 0 {
			call.Address.Port = other
		}
		if call.Field != "" {
			call.Confidence = graph.Certain
		}
	}
	if !fits {
		c.add(failed)
	}
}

// doubtRelayed weakens a call that only a log tells of, if the error may have come
// back from a server further on, which makes that call itself.
func (f *finder) doubtRelayed(ctx context.Context) error {
	index := sync.OnceValue(func() *pods.Index {
		templates := make([]snapshot.Pod, len(f.callers))
		for i, c := range f.callers {
			templates[i].Namespace, templates[i].Labels = c.Namespace, c.labels
		}
		return pods.NewIndex(templates)
	})
	known := map[*snapshot.Entry][]*caller{}
	behind := func(service *snapshot.Entry) []*caller {
		if _, found := known[service]; !found {
			o, err := snapshot.LoadOne(ctx, f.reader, *service, snapshot.Lean)
			f.err = cmp.Or(f.err, err)
			selector, err := pods.Matcher(pods.SelectorOf(o))
			if err != nil {
				selector = labels.Nothing()
			}
			known[service] = nil
			for _, at := range index().Positions(service.Namespace, selector) {
				known[service] = append(known[service], f.callers[at])
			}
		}
		return known[service]
	}
	for _, c := range f.callers {
		for i := range c.calls {
			if call := &c.calls[i]; call.Field == "" && call.To != nil && c.callsFurtherOn(call.Name.Service, behind) {
				call.Confidence = graph.Weak
			}
		}
	}
	return f.err
}

// callsFurtherOn reports whether a server that c calls, at a few removes, is set to call a Service.
func (c *caller) callsFurtherOn(service *snapshot.Entry, behind func(*snapshot.Entry) []*caller) bool {
	const mostVisited = 100
	visited := []*caller{c}
	for i := 0; i < len(visited) && i < mostVisited; i++ {
		for _, call := range visited[i].calls {
			switch {
			case call.Field == "" || !call.Sure():
			case call.Name.Service == service:
				if i > 0 {
					return true
				}
			default:
				for _, server := range behind(call.Name.Service) {
					if len(visited) < mostVisited && !slices.Contains(visited, server) {
						visited = append(visited, server)
					}
				}
			}
		}
	}
	return false
}
