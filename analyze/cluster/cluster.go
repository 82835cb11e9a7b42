// Package cluster is the one model of a snapshot under analysis. Whatever asks
// a question of a snapshot takes a [Cluster], so that no two answers disagree.
package cluster

import (
	"context"
	"slices"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"cmt/analyze/address"
	"cmt/analyze/calls"
	"cmt/analyze/events"
	"cmt/analyze/graph"
	"cmt/analyze/health"
	"cmt/analyze/logs"
	"cmt/analyze/pods"
	"cmt/analyze/rbac"
	"cmt/analyze/reach"
	"cmt/analyze/resources"
	"cmt/analyze/scheduling"
	"cmt/snapshot"
	"cmt/snapshot/catalog"
)

// Options hold what the user has configured.
type Options struct {
	// Health has the exceptions to the rules of health; nil is [health.DefaultTable].
	Health *health.Table
	// Diagnose runs triage on some namespaces, or with none on all, for [Cluster.Verdicts].
	Diagnose func(ctx context.Context, c *Cluster, namespaces []string) (health.Faults, error)
	// Providers add edges to every graph.
	Providers []graph.Provider
}

// A Cluster is a snapshot with all that is worked out from it. Each part is made
// on first use, and shared: callers must not modify what they are given. A Cluster
// is safe for concurrent use.
type Cluster struct {
	snapshot.Reader
	// Clock is stopped at the time of the capture.
	Clock snapshot.Clock
	// Health judges objects without triage. Users are shown [Cluster.Verdicts].
	Health *health.Evaluator

	opts Options
	// shared is the Reader for the parts that each want all objects of a kind.
	shared *sharedIndex

	graph     lazy[graphKey, *graph.Graph]
	faults    lazy[string, health.Faults]
	workloads lazy[none, *pods.Workloads]
	services  lazy[none, *address.Directory]
	calls     lazy[string, calls.Calls]
	network   lazy[none, *reach.Network]
	rbac      lazy[none, *rbac.Authorizer]
	warnings  lazy[none, *events.Warnings]
	scheduler lazy[none, *scheduling.Scheduler]
	// explaining is held while the scheduler is in use.
	explaining sync.Mutex
	// coverage holds a snapshot.Listing for each scope that was asked about.
	coverage sync.Map
}

// New returns the model of a snapshot. It reads nothing yet.
func New(r snapshot.Reader, opts Options) *Cluster {
	if opts.Health == nil {
		opts.Health = new(health.DefaultTable())
	}
	return &Cluster{
		Reader: r,
		Clock:  snapshot.Clock{Now: r.Manifest().CapturedAt},
		Health: health.NewEvaluator(r, *opts.Health),
		opts:   opts,
		shared: &sharedIndex{Reader: r},
	}
}

// Coverage says how well a kind is covered in the namespaces, or with none or "",
// in the whole cluster. Namespaces do not narrow a cluster-scoped built-in kind.
func (c *Cluster) Coverage(kind schema.GroupKind, namespaces ...string) snapshot.Listing {
	type scope struct {
		kind       schema.GroupKind
		namespaces string
	}
	key := scope{kind, strings.Join(namespaces, "/")}
	if known, found := c.coverage.Load(key); found {
		return known.(snapshot.Listing)
	}
	t, builtin := catalog.Builtin().ByKind(kind)
	if builtin && !t.Namespaced || slices.Contains(namespaces, "") {
		namespaces = nil
	}
	listing := c.Manifest().Coverage.Of(kind, namespaces...)
	c.coverage.Store(key, listing)
	return listing
}

// Covered reports whether a list is complete, or presumed to be, which is enough for a
// listing or a sum. To call an object missing takes [snapshot.Listing.Proven].
func (c *Cluster) Covered(kind schema.GroupKind, namespaces ...string) bool {
	return c.Coverage(kind, namespaces...).State == snapshot.Complete
}

// Judge implements [listing.Judge].
func (c *Cluster) Judge(o snapshot.Object) (status, message string) {
	verdict := c.Health.OfCustom(o)
	return string(verdict.Health), verdict.Message
}

type graphKey struct {
	namespaces string
	events     bool
	calls      bool
}

// Graph returns the relations among the objects. The latest graph is kept.
func (c *Cluster) Graph(ctx context.Context, opts graph.Options) (*graph.Graph, error) {
	opts.Providers = c.opts.Providers
	if opts.Calls {
		provider := func(context.Context, snapshot.Reader) ([]graph.Relation, error) {
			all, err := c.Calls(ctx, opts.Namespaces)
			return all.Relations(), err
		}
		opts.Providers = append(slices.Clone(opts.Providers), provider)
	}
	key := graphKey{strings.Join(opts.Namespaces, "/"), opts.Events, opts.Calls}
	return c.graph.get(key, func() (*graph.Graph, error) {
		c.shared.graph.Store(nil)
		g, err := graph.Build(ctx, c.shared, opts)
		if err == nil && len(opts.Namespaces) == 0 {
			c.shared.graph.Store(g)
		}
		return g, err
	})
}

// Workloads says which workload each pod belongs to.
func (c *Cluster) Workloads(ctx context.Context) (*pods.Workloads, error) {
	return c.workloads.get(none{}, func() (*pods.Workloads, error) { return pods.NewWorkloads(ctx, c.shared, nil) })
}

// Network says whether connections get through, and what the policies make of them.
func (c *Cluster) Network(ctx context.Context) (*reach.Network, error) {
	return c.network.get(none{}, func() (*reach.Network, error) {
		services, err := c.Services(ctx)
		if err != nil {
			return nil, err
		}
		return reach.Load(ctx, c.Reader, services)
	})
}

// Authorizer says who may do what.
func (c *Cluster) Authorizer(ctx context.Context) (*rbac.Authorizer, error) {
	return c.rbac.get(none{}, func() (*rbac.Authorizer, error) { return rbac.Load(ctx, c.Reader) })
}

// Services finds Services by their DNS names and addresses.
func (c *Cluster) Services(ctx context.Context) (*address.Directory, error) {
	return c.services.get(none{}, func() (*address.Directory, error) { return address.Load(ctx, c.shared) })
}

// MostCallers is how many objects of the [CallerKinds] triage follows the calls of.
const MostCallers = 5000

// CallerKinds returns the kinds that count towards [MostCallers].
func CallerKinds() []schema.GroupKind {
	return []schema.GroupKind{
		snapshot.PodKind, snapshot.DeploymentKind, snapshot.StatefulSetKind, snapshot.DaemonSetKind,
	}
}

// IsSmall reports whether triage can follow all calls. It then reads all namespaces, whichever are asked about.
func (c *Cluster) IsSmall() bool {
	callers := 0
	for _, kind := range CallerKinds() {
		callers += c.Manifest().Count(kind)
	}
	return callers <= MostCallers
}

// Calls returns the addresses that all workloads are given. It adds those in the
// connection errors of the namespaces' logs, or with none, of all.
func (c *Cluster) Calls(ctx context.Context, namespaces []string) (calls.Calls, error) {
	return c.calls.get(strings.Join(namespaces, "/"), func() (calls.Calls, error) {
		services, err := c.Services(ctx)
		if err != nil {
			return nil, err
		}
		return calls.Find(ctx, c.shared, services, namespaces)
	})
}

// CallsIn is [calls.FindIn]. The result is not kept.
func (c *Cluster) CallsIn(ctx context.Context, namespaces []string) (calls.Calls, error) {
	services, err := c.Services(ctx)
	if err != nil {
		return nil, err
	}
	return calls.FindIn(ctx, c.Reader, services, namespaces)
}

// Warnings returns the Events that tell of faults, by their object.
func (c *Cluster) Warnings(ctx context.Context) (*events.Warnings, error) {
	return c.warnings.get(none{}, func() (*events.Warnings, error) { return events.ReadWarnings(ctx, c.Reader) })
}

// Log returns the lines of a container's log that pass f. If the snapshot lacks
// the log, the error wraps fs.ErrNotExist.
func (c *Cluster) Log(ctx context.Context, log snapshot.Log, f logs.Filter) ([]logs.Line, error) {
	return logs.Read(ctx, c.Reader, log, f)
}

// Patterns groups the records of files by their templates. [logs.Files] lists all files.
func (c *Cluster) Patterns(ctx context.Context, files []logs.File, f logs.Filter) (*logs.Patterns, error) {
	origins, err := c.Origins(ctx, files)
	if err != nil {
		return nil, err
	}
	return logs.Group(ctx, c.Reader, origins, f)
}

// Origins says which workload or node wrote each file.
func (c *Cluster) Origins(ctx context.Context, files []logs.File) ([]logs.Origin, error) {
	workloads, err := c.Workloads(ctx)
	if err != nil {
		return nil, err
	}
	return logs.Origins(ctx, c.Reader, workloads, files)
}

// Resources sums what pods ask for and nodes have to give.
func (c *Cluster) Resources(ctx context.Context, opts resources.Options) (*resources.Report, error) {
	return resources.Sum(ctx, c.shared, opts)
}

// Fit says where a pod without a node would fit, and if nowhere, why not.
func (c *Cluster) Fit(ctx context.Context, pod snapshot.Object) (scheduling.Explanation, error) {
	scheduler, err := c.scheduler.get(none{}, func() (*scheduling.Scheduler, error) {
		return scheduling.Load(ctx, c.shared)
	})
	if err != nil {
		return scheduling.Explanation{}, err
	}
	c.explaining.Lock()
	defer c.explaining.Unlock()
	return scheduler.Explain(ctx, pod)
}

// NewScheduler returns a scheduler for the caller alone, in which it may move pods.
func (c *Cluster) NewScheduler(ctx context.Context) (*scheduling.Scheduler, error) {
	return scheduling.Load(ctx, c.Reader)
}

// Release lets go of the large parts, which are made again if they are asked for.
// It is for a caller that goes through several snapshots, and has room for one.
func (c *Cluster) Release() {
	c.graph.forget()
	c.workloads.forget()
	c.services.forget()
	c.calls.forget()
	c.network.forget()
	c.rbac.forget()
	c.warnings.forget()
	c.scheduler.forget()
	c.shared.forget()
}

// ReleaseScheduler is Release for what [Cluster.Fit] holds.
func (c *Cluster) ReleaseScheduler() { c.scheduler.forget() }

// Series returns the snapshot as one of its source's, or nil if its Reader knows no others.
func (c *Cluster) Series() snapshot.Series {
	series, _ := c.Reader.(snapshot.Series)
	return series
}

// Past lists the snapshots of the source up to this one, which comes last.
func (c *Cluster) Past(ctx context.Context) ([]snapshot.Meta, error) {
	if c.Series() == nil {
		return []snapshot.Meta{{Name: c.Manifest().Name, CapturedAt: c.Clock.Now, Selected: true}}, nil
	}
	return snapshot.Past(ctx, c.Series())
}

// At returns the model, with the same options, of a snapshot that Past listed.
func (c *Cluster) At(ctx context.Context, other snapshot.Meta) (*Cluster, error) {
	if other.Selected {
		return c, nil
	}
	r, err := c.Series().At(ctx, other.Number)
	if err != nil {
		return nil, err
	}
	return New(r, c.opts), nil
}
