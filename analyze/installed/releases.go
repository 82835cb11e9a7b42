package installed

import (
	"cmp"
	"context"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"cmt/analyze/graph"
	"cmt/analyze/health"
	"cmt/analyze/listing"
	"cmt/snapshot"
	"cmt/snapshot/helm"
)

// A release gathers what the snapshot says of one Helm release.
type release struct {
	helm.Release
	// objects are those that it installed, and mirror one in which a controller reports on it.
	objects []*snapshot.Entry
	mirror  *snapshot.Entry
}

type releaseKey struct{ namespace, name string }

type releaseSet map[releaseKey]*release

func (set releaseSet) at(namespace, name string) *release {
	key := releaseKey{namespace, name}
	if set[key] == nil {
		set[key] = &release{Release: helm.Release{Namespace: namespace, Name: name}}
	}
	return set[key]
}

// releases goes by Helm's own records. Most collectors leave Secrets out, so it
// also asks the controllers that run Helm, and the objects that Helm has marked.
func (s *survey) releases(ctx context.Context) ([]Item, error) {
	set := releaseSet{}
	for _, add := range []func(context.Context, releaseSet) error{s.addRecords, s.addMirrors, s.addObjects} {
		if err := add(ctx, set); err != nil {
			return nil, err
		}
	}
	trueClock, err := snapshot.HasTrueClock(ctx, s)
	var items []Item
	for _, r := range set {
		if s.wants(r.Namespace) {
			items = append(items, r.item(s.Clock, trueClock))
		}
	}
	return items, err
}

func (s *survey) addRecords(ctx context.Context, set releaseSet) error {
	entries, err := s.list(ctx, snapshot.SecretKind, snapshot.ConfigMapKind)
	if err != nil {
		return err
	}
	collected, err := helm.Collected(ctx, s)
	if err != nil {
		return err
	}
	var recorded []*release
	var records []*snapshot.Entry
	for _, found := range helm.Releases(entries, collected) {
		r := set.at(found.Namespace, found.Name)
		r.Release = found
		if r.Record != nil {
			recorded, records = append(recorded, r), append(records, r.Record)
		}
	}
	return s.each(ctx, records, func(i int, record snapshot.Object) { recorded[i].Chart = helm.ChartOf(record) })
}

// mirrors say where controllers repeat the facts of a release.
var mirrors = []struct {
	kind                                schema.GroupKind
	root, revision, status, updated     string
	chartName, chartVersion, appVersion string
}{
	{
		kind: schema.GroupKind{Group: "catalog.cattle.io", Kind: "App"},
		root: "spec", revision: "version", status: "info.status", updated: "info.lastDeployed",
		chartName: "chart.metadata.name", chartVersion: "chart.metadata.version",
		appVersion: "chart.metadata.appVersion",
	},
	{
		kind: schema.GroupKind{Group: "helm.toolkit.fluxcd.io", Kind: "HelmRelease"},
		root: "status.history.0", revision: "version", status: "status", updated: "lastDeployed",
		chartName: "chartName", chartVersion: "chartVersion",
		appVersion: "appVersion",
	},
}

func (s *survey) addMirrors(ctx context.Context, set releaseSet) error {
	for _, m := range mirrors {
		// A controller's object may lie in another namespace than its release.
		err := (&survey{Cluster: s.Cluster}).eachOf(ctx, m.kind, func(e *snapshot.Entry, o snapshot.Object) {
			said := o.Get(m.root)
			if said.Get("name").Str == "" {
				return
			}
			r := set.at(cmp.Or(said.Get("namespace").Str, o.Namespace), said.Get("name").Str)
			set.moveRecord(releaseKey{o.Get("status.storageNamespace").Str, r.Name}, r)
			r.mirror = e
			revision := int(said.Get(m.revision).Int())
			if r.Status == "" && revision >= r.Revision {
				r.Revision, r.Status = revision, helm.ParseStatus(said.Get(m.status).Str)
				r.Updated = said.Get(m.updated).Time()
			}
			if r.Chart.Name == "" && revision == r.Revision {
				r.Chart = helm.Chart{
					Name: said.Get(m.chartName).Str, Version: said.Get(m.chartVersion).Str,
					AppVersion: said.Get(m.appVersion).Str,
				}
			}
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// moveRecord gives a release the record that is kept for it in another namespace, as Flux and Tiller do.
func (set releaseSet) moveRecord(from releaseKey, to *release) {
	if stored := set[from]; stored != nil && stored.Record != nil && to.Record == nil {
		stored.Namespace = to.Namespace
		to.Release = stored.Release
		delete(set, from)
	}
}

func (s *survey) addObjects(ctx context.Context, set releaseSet) error {
	g, err := s.Graph(ctx, graph.Options{Namespaces: s.namespaces})
	if err != nil {
		return err
	}
	ofTiller := map[string]releaseKey{}
	for key, r := range set {
		if r.Tiller {
			ofTiller[key.name] = key
		}
	}
	for _, n := range g.Nodes() {
		switch {
		case n.Presence == graph.External && n.GroupKind() == graph.ReleaseKind:
			for _, object := range g.Targets(n, graph.Manages) {
				r := set.at(n.Namespace, n.Name)
				r.objects = append(r.objects, object.Entry)
			}
		case n.Presence == graph.Present && n.Labels.Get("heritage") == "Tiller" && n.Labels.Get("release") != "" &&
			runsPods(n.Entry):
			r := set.at(n.Namespace, n.Labels.Get("release"))
			set.moveRecord(ofTiller[r.Name], r)
			r.objects = append(r.objects, n.Entry)
		}
	}
	return nil
}

func runsPods(e *snapshot.Entry) bool { return slices.Contains(WorkloadKinds, e.GroupKind()) }

func (r *release) item(clock snapshot.Clock, trueClock bool) Item {
	item := Item{
		Type: HelmRelease, Namespace: r.Namespace, Name: r.Name, Revision: r.Revision, Status: string(r.Status),
		Verdict: r.verdict(clock, trueClock),
	}
	chart := r.Chart
	if chart.Name == "" {
		chart = r.labelledChart()
		item.ChartFromLabels = chart.Name != ""
	}
	item.Chart, item.Version, item.AppVersion = chart.Name, chart.Version, chart.AppVersion
	for _, e := range []*snapshot.Entry{r.Record, r.mirror} {
		if e != nil {
			item.Objects = append(item.Objects, e.Ref)
		}
	}
	for _, e := range r.objects {
		if runsPods(e) && r.Status != helm.Uninstalled {
			item.addPart(listing.Item{Entry: e})
		}
	}
	if len(item.Objects) == 0 && len(r.objects) > 0 {
		item.Objects = append(item.Objects, r.objects[0].Ref)
	}
	return item
}

// verdict goes by Helm's status alone, and is zero where that says nothing.
func (r *release) verdict(clock snapshot.Clock, trueClock bool) health.Verdict {
	v := health.Verdict{Message: "the release " + r.State(clock)}
	switch {
	case r.Status == helm.Failed || r.Stuck(clock):
		v.Health = health.Degraded
	case r.Status.UnderWay() && trueClock:
		v.Health = health.Progressing
	case r.Status.UnderWay():
		v.Health = health.Unknown
		v.Message += ", for an unknown time"
	case r.Status == helm.Uninstalled:
		v.Health = health.Suspended
	case r.Status == helm.Deployed:
		v.Health = health.Healthy
		v.Message += "; the snapshot has no workload of it"
	default:
		return health.Verdict{}
	}
	return v
}

var chartLabel = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(.+?)-(v?\d+\.\d+\.\d+.*)$`) })

// labelledChart returns the chart that the release's objects name. Among subcharts,
// it is the one that the release is named after, if any.
func (r *release) labelledChart() helm.Chart {
	charts := map[string]helm.Chart{}
	for _, e := range r.objects {
		match := chartLabel().FindStringSubmatch(cmp.Or(e.Labels.Get("helm.sh/chart"), e.Labels.Get("chart")))
		if match == nil {
			continue
		}
		// Objects that an upgrade left behind name an older version, and are seldom workloads.
		if _, known := charts[match[1]]; !known || runsPods(e) {
			charts[match[1]] = helm.Chart{
				Name: match[1], Version: strings.ReplaceAll(match[2], "_", "+"), // A label can hold no plus.
				AppVersion: e.Labels.Get("app.kubernetes.io/version"),
			}
		}
	}
	var best helm.Chart
	for _, name := range slices.Sorted(maps.Keys(charts)) {
		if (len(charts) == 1 || strings.Contains(r.Name, name)) && len(name) > len(best.Name) {
			best = charts[name]
		}
	}
	return best
}
