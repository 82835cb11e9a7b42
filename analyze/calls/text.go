package calls

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"cmt/analyze/address"
	"cmt/analyze/graph"
)

// A setting is a text that may hold addresses.
type setting struct {
	namespace string
	// name is that of its variable or key, or the argument before it; next has those after.
	name, text, next string
	// siblings are the other variables or keys, among which may be a host's port.
	siblings map[string]string
	// file marks a whole file, and program the first word of a command line.
	file, program bool
}

// placeholder matches ${NAME:default} and ${NAME:-default}, as Spring, shells and many others write them.
var placeholder = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\$\{[\w.-]+:-?([^{}\s]+)\}`) })

// callsIn returns the addresses in a setting, once each.
func (f *finder) callsIn(s setting) []Call {
	if strings.Contains(s.text, "${") {
		s.text = placeholder().ReplaceAllString(s.text, "$1")
	}
	var calls []Call
	seen := map[address.Address]bool{}
	for at, a := range address.In(s.text) {
		name := f.resolve(a, s.namespace)
		written := a.Scheme != "" || a.Port != 0 || name.Qualified
		// Of the many addresses that a file may hold, those outside the cluster are of no use.
		if name.Service == nil && (s.file && (name.Name == "" || !written) || a.IsLocal()) {
			continue
		}
		confidence := s.judge(at, a, name)
		if confidence == "" || name.Service == nil && confidence == graph.Weak {
			continue
		}
		if a.Port == 0 && a.Scheme == "" {
			a.Port = s.portAfter(min(at+len(a.Host), len(s.text)))
		}
		if !seen[a] {
			seen[a] = true
			calls = append(calls, f.newCall(a, s.namespace, confidence))
		}
	}
	return calls
}

// newCall copies the address out of the text that it was found in.
func (f *finder) newCall(a address.Address, namespace string, confidence graph.Confidence) Call {
	a.Scheme, a.Host = strings.Clone(a.Scheme), strings.Clone(a.Host)
	return Call{Address: a, Name: f.resolve(a, namespace), Confidence: confidence}
}

func (f *finder) resolve(a address.Address, namespace string) address.Name {
	name, err := f.services.Lookup(a, namespace)
	if err != nil {
		f.mu.Lock()
		defer f.mu.Unlock()
		f.err = cmp.Or(f.err, err)
	}
	return name
}

// The words, in a setting's name, that announce a host, and those that announce something else of that shape.
var (
	hostWords = []string{
		"host", "addr", "server", "endpoint", "url", "uri", "broker", "upstream", "backend", "seeds", "dsn", "quorum",
		"nslookup", "proxy_pass",
	}
	hostFlags  = []string{"-h", "-z", "-zv", "-vz", "nc", "ping", "dig", "curl", "wget"}
	otherWords = []string{"image", "origin", "audience", "cidr", "label", "version"}
	// ownWords announce the names that a program answers to, or makes exceptions for.
	ownWords = []string{
		"no_proxy", "noproxy", "nonproxy", "allowed", "listen", "bind_", "bind-", "advertise",
		"server_name", "servername",
		"account-issuer", "external-url",
	}
)

func holdsAny(name string, words []string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(name, word) })
}

// judge says how sure it is that the address at a position is one that is called, or gives "" if it is not.
func (s setting) judge(at int, a address.Address, name address.Name) graph.Confidence {
	// Below this, what follows a colon is sooner an image's tag.
	const lowestPort = 20
	label, alone := s.labelOf(at, a)
	announced := (holdsAny(label, hostWords) || slices.Contains(hostFlags, label)) && alone
	isRange := a.Port == 0 && a.Scheme == "" && !alone && a.IP().IsValid()
	switch {
	case s.inComment(at), isRange, a.Port != 0 && a.Port < lowestPort:
		return ""
	case holdsAny(label, otherWords) && !holdsAny(label, hostWords), holdsAny(label, ownWords):
		return ""
	case a.Scheme != "" || a.Port != 0 || name.Qualified && strings.Count(a.Host, ".") > 1 || name.Hostname != "":
		return graph.Certain
	case announced || name.Qualified && name.Service != nil && alone:
		return graph.Likely
	case !s.file && !s.program && strings.EqualFold(strings.TrimSpace(s.text), a.Host):
		return graph.Weak
	}
	return ""
}

// labelOf returns, in lower case, the word before an address or the list that it is
// in, or else the setting's name. Alone says that no more is attached to the address.
func (s setting) labelOf(at int, a address.Address) (label string, alone bool) {
	const reach = 400
	before := s.text[max(0, at-reach):at]
	after := s.text[min(at+len(a.Host), len(s.text)):]
	alone = after == "" || strings.IndexByte(" \t\r\n,;\"'}])\\", after[0]) >= 0
	if a.Scheme != "" {
		before = before[:max(0, strings.LastIndex(before, "://")-len(a.Scheme))]
	}
	if strings.HasSuffix(before, ",") {
		before = before[:strings.LastIndexAny(before, " \t\n=")+1]
	}
	before = strings.TrimRight(before, " \t=:\"'[")
	if before == "" {
		return strings.ToLower(s.name), alone
	}
	return strings.ToLower(before[strings.LastIndexAny(before, " \t\n;,{\"'")+1:]), alone
}

func (s setting) inComment(at int) bool {
	const reach = 400
	before := s.text[max(0, at-reach):at]
	start := strings.LastIndexByte(before, '\n') + 1
	line := strings.TrimLeft(before[start:], " \t")
	return (start > 0 || at <= reach) && (strings.HasPrefix(line, "#") || strings.HasPrefix(line, "// "))
}

var (
	// nextPort matches the rest of "db 5432", "-h db -p 5432" and "host: db\nport: 5432".
	nextPort = regexp.MustCompile(`^(?: +| +-[pP] *|\W+[\w.-]*(?i:port)\W+)(\d{2,5})\b`)
	hostPart = regexp.MustCompile(`(?i)(host_?name|host|address|addr|server)$`)
)

// portAfter returns the port that is given apart from a host which ends at a position, or 0.
func (s setting) portAfter(end int) int32 {
	const reach = 80
	rest := s.text[end:min(len(s.text), end+reach)]
	digits := ""
	if found := nextPort.FindStringSubmatch(rest + s.next); found != nil {
		digits = found[1]
	} else if stem := hostPart.ReplaceAllString(s.name, ""); stem != s.name && !s.file {
		digits = cmp.Or(s.siblings[stem+"PORT"], s.siblings[stem+"port"], s.siblings[stem+"Port"],
			s.siblings[stem+"PORT_NUMBER"])
	}
	port, err := strconv.ParseUint(strings.TrimSpace(digits), 10, 16)
	if err != nil {
		return 0
	}
	return int32(port)
}
