package ask

import (
	"context"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	"cmt/analyze/cluster"
	"cmt/analyze/events"
	"cmt/analyze/find"
	"cmt/analyze/health"
	"cmt/analyze/inspect"
	"cmt/analyze/listing"
	"cmt/analyze/pods"
	"cmt/analyze/resources"
	"cmt/snapshot"
	"cmt/snapshot/words"
)

// GetOptions adjust [Get].
type GetOptions struct {
	Selection
	// Health, if not empty, keeps the objects with one of these statuses.
	Health []health.Status
	// IgnoreNotFound passes over named objects that did not exist.
	IgnoreNotFound bool
}

// Get lists objects.
func Get(ctx context.Context, c *cluster.Cluster, opts GetOptions) (Answer[*listing.Result], error) {
	return answer(ctx, c, opts.Namespaces, func(q *question) (*listing.Result, error) {
		found, err := q.find(ctx, opts.Selection)
		if err != nil {
			return nil, err
		}
		if opts.IgnoreNotFound {
			found.Misses = slices.DeleteFunc(found.Misses, listing.Miss.Absent)
		}
		if err := q.qualify(found); err != nil || len(opts.Health) == 0 {
			return found, err
		}
		return found, q.keepByHealth(ctx, found.List, opts.Health)
	})
}

// Describe lists the objects to describe. As with kubectl, the NAME of "TYPE NAME"
// is taken for a prefix if it fits no object.
func Describe(ctx context.Context, c *cluster.Cluster, s Selection) (Answer[*listing.Result], error) {
	return answer(ctx, c, s.Namespaces, func(q *question) (*listing.Result, error) {
		found, err := q.find(ctx, s)
		if err != nil {
			return nil, err
		}
		if len(found.Items) > 0 || len(s.Args) != 2 || strings.Contains(s.Args[0], "/") {
			return found, q.qualify(found)
		}
		all, err := q.find(ctx, Selection{s.Args[:1], s.Query})
		if err != nil {
			return nil, err
		}
		all.Items = slices.DeleteFunc(all.Items, func(item listing.Item) bool {
			return !strings.HasPrefix(item.Name, s.Args[1])
		})
		if len(all.Items) > 0 {
			found = all
		}
		return found, q.qualify(found)
	})
}

// Inspect gives one object's selector, ports and pod template.
func Inspect(ctx context.Context, c *cluster.Cluster, s Selection) (Answer[*inspect.Inspection], error) {
	return answerAbout(ctx, c, s, func(_ *question, target snapshot.Entry) (*inspect.Inspection, error) {
		return inspect.Object(ctx, c, target)
	})
}

// PodsOptions adjust [Pods], which by default lists those that are pending or running.
type PodsOptions struct {
	Selection
	IncludeFailed, All bool
	// First keeps the pod of each object that kubectl logs would pick, in any phase.
	First bool
}

// Pods lists the pods of workloads, Services, nodes and the like.
func Pods(ctx context.Context, c *cluster.Cluster, opts PodsOptions) (Answer[*listing.List], error) {
	return answer(ctx, c, opts.Namespaces, func(q *question) (*listing.List, error) {
		holders, err := q.findPodHolders(ctx, opts.Selection)
		if err != nil {
			return nil, err
		}
		podsOf := pods.Of
		if opts.First {
			podsOf = pods.FirstOfEach
		}
		found, err := podsOf(ctx, c, holders...)
		if err != nil {
			return nil, err
		}
		namespaces := pods.Namespaces(holders)
		if len(namespaces) == 0 && len(opts.Namespaces) > 0 {
			namespaces = opts.Namespaces
			found = slices.DeleteFunc(found, func(p snapshot.Pod) bool { return !slices.Contains(namespaces, p.Namespace) })
		}
		if err := q.checkCoverage(ctx, snapshot.PodKind, namespaces, len(found) == 0); err != nil {
			return nil, err
		}
		if err := q.checkPodLinks(ctx, holders, namespaces, len(found) == 0); err != nil {
			return nil, err
		}
		total := len(found)
		found = slices.DeleteFunc(found, func(p snapshot.Pod) bool { return !opts.shows(p) })
		if hidden := total - len(found); hidden > 0 {
			q.note("%s finished or terminating; --all shows every pod", words.Count(hidden, "pod"))
		}
		return listing.OfPods(c, found), nil
	})
}

// checkPodLinks qualifies a list of some objects' pods, where text may not show whose a pod is.
func (q *question) checkPodLinks(ctx context.Context, holders []snapshot.Entry, namespaces []string, empty bool) error {
	if q.Manifest().Partial() == 0 || !slices.ContainsFunc(holders, func(e snapshot.Entry) bool {
		return e.GroupKind() != snapshot.PodKind && e.GroupKind() != snapshot.NamespaceKind
	}) {
		return nil
	}
	all, err := q.Pods(ctx, snapshot.Query{Namespaces: namespaces}, nil)
	unknown := slices.ContainsFunc(all, func(p snapshot.Pod) bool { return p.LabelsUnknown }) ||
		slices.ContainsFunc(holders, func(e snapshot.Entry) bool { return e.LabelsUnknown })
	const why = "the text doesn't show all selectors, labels and owners"
	switch {
	case err != nil || !unknown:
		return err
	case empty:
		return incomplete("cannot tell which pods these are: %s", why)
	}
	q.note("pods may be missing: %s", why)
	return nil
}

func (o PodsOptions) shows(p snapshot.Pod) bool {
	return o.All || o.First || pods.Active(p) || o.IncludeFailed && p.Phase == corev1.PodFailed
}

// EventsOptions adjust [Events].
type EventsOptions struct {
	events.Query
	// About is "TYPE/NAME", for the events of that object and of what it owns. It may be gone.
	About string
	// Within, if positive, sets Since to so long before the capture.
	Within time.Duration
}

// Check refuses options that make no sense.
func (o EventsOptions) Check() error {
	unknown := func(t string) bool {
		return !strings.EqualFold(t, corev1.EventTypeNormal) && !strings.EqualFold(t, corev1.EventTypeWarning)
	}
	switch {
	case o.Within < 0:
		return UsageError("--since must not be negative")
	case slices.ContainsFunc(o.Types, unknown):
		return UsageError("--types: choose from Normal, Warning")
	case o.About != "" && !strings.Contains(o.About, "/"):
		return UsageError("--for: name one object, as in deploy/web")
	}
	return nil
}

// Events lists events, oldest first.
func Events(ctx context.Context, c *cluster.Cluster, opts EventsOptions) (Answer[[]events.Event], error) {
	return answer(ctx, c, opts.Namespaces, func(q *question) (_ []events.Event, err error) {
		if opts.Within > 0 {
			if opts.Since, err = q.beforeCapture(opts.Within); err != nil {
				return nil, err
			}
		}
		list, err := q.events(ctx, opts.About, opts.Query)
		if err != nil {
			return nil, err
		}
		return list, q.checkCoverage(ctx, snapshot.EventKind, opts.Namespaces, len(list) == 0)
	})
}

func (q *question) events(ctx context.Context, about string, query events.Query) ([]events.Event, error) {
	if about == "" {
		return events.List(ctx, q.Cluster, query)
	}
	found, err := q.find(ctx, Selection{[]string{about}, listing.Query{Namespaces: query.Namespaces}})
	if err != nil {
		return nil, err
	}
	list, err := events.For(ctx, q.Cluster, found, query)
	if err == nil && len(list) == 0 {
		err = q.require(found)
	}
	return list, err
}

// Find searches every object, event, log and kept file for a text.
func Find(ctx context.Context, c *cluster.Cluster, text string, namespaces []string) (Answer[*find.Hits], error) {
	return answer(ctx, c, namespaces, func(q *question) (*find.Hits, error) {
		hits, err := find.Text(ctx, c, text, namespaces)
		if missed := len(c.Manifest().Coverage.Missed()); missed > 0 && err == nil {
			q.note("the snapshot lacks %s; see 'cmt info'", words.Count(missed, "list"))
		}
		if err == nil && hits.Empty() {
			q.noteUnread()
		}
		return hits, err
	})
}

// Resources adds up what nodes have and pods ask for: all pods, or those of the objects that args name.
func Resources(
	ctx context.Context, c *cluster.Cluster, args []string, opts resources.Options,
) (Answer[*resources.Report], error) {
	return answer(ctx, c, opts.Namespaces, func(q *question) (*resources.Report, error) {
		if len(args) > 0 {
			holders, err := q.findPodHolders(ctx, Selection{args, listing.Query{Namespaces: opts.Namespaces}})
			if err != nil {
				return nil, err
			}
			own, err := pods.Of(ctx, c, holders...)
			if err != nil {
				return nil, err
			}
			opts.Only = append([]snapshot.Pod{}, own...)
		}
		report, err := c.Resources(ctx, opts)
		if err != nil {
			return nil, err
		}
		held := c.Manifest().Count(snapshot.PodKind) + c.Manifest().Count(snapshot.NodeKind)
		if report.LowerBound && report.NodesLowerBound && held == 0 {
			why := c.Coverage(snapshot.PodKind, opts.Namespaces...).Why()
			return nil, incomplete("neither pods nor nodes were captured: %s", why)
		}
		for _, note := range report.Notes {
			q.note("%s", note)
		}
		return report, nil
	})
}
