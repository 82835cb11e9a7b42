package installed

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"cmt/analyze/health"
	"cmt/analyze/listing"
	"cmt/snapshot"
	"cmt/snapshot/words"
)

// CSVKind is that of the object in which OLM describes an installed operator.
var CSVKind = schema.GroupKind{Group: "operators.coreos.com", Kind: "ClusterServiceVersion"}

var (
	subscriptionKind    = schema.GroupKind{Group: "operators.coreos.com", Kind: "Subscription"}
	extensionKind       = schema.GroupKind{Group: "olm.operatorframework.io", Kind: "ClusterExtension"}
	clusterOperatorKind = schema.GroupKind{Group: "config.openshift.io", Kind: "ClusterOperator"}
	clusterVersionKind  = schema.GroupKind{Group: "config.openshift.io", Kind: "ClusterVersion"}
)

func isOperator(kind schema.GroupKind) bool {
	return slices.Contains(
		[]schema.GroupKind{CSVKind, subscriptionKind, extensionKind, clusterOperatorKind, clusterVersionKind}, kind)
}

// olm has an item for each ClusterServiceVersion, and for each Subscription that has none.
func (s *survey) olm(ctx context.Context) ([]Item, error) {
	byCSV, err := s.serviceVersions(ctx)
	if err != nil {
		return nil, err
	}
	var items []Item
	err = s.eachOf(ctx, subscriptionKind, func(e *snapshot.Entry, o snapshot.Object) {
		installed, current := o.Get("status.installedCSV").Str, o.Get("status.currentCSV").Str
		key := csvKey{o.Namespace, cmp.Or(installed, current)}
		item, found := byCSV[key]
		delete(byCSV, key)
		if !found {
			_, item.Version = splitCSVName(installed)
			item.Type, item.Namespace, item.Name = OLMOperator, o.Namespace, o.Name
		}
		item.Name, item.Channel = cmp.Or(o.Get("spec.name").Str, item.Name), o.Get("spec.channel").Str
		item.Objects = append(item.Objects, e.Ref)
		item.Verdict = s.subscriptionVerdict(o, found)
		items = append(items, item)
	})
	if err != nil {
		return nil, err
	}
	for _, item := range byCSV {
		items = append(items, item)
	}
	slices.SortFunc(items, func(a, b Item) int { return snapshot.CompareRefs(a.Objects[0], b.Objects[0]) })
	err = (&survey{Cluster: s.Cluster}).eachOf(ctx, extensionKind, func(e *snapshot.Entry, o snapshot.Object) {
		item := Item{
			Type: OLMOperator, Namespace: o.Get("spec.namespace").Str,
			Name:    cmp.Or(o.Get("spec.source.catalog.packageName").Str, o.Name),
			Version: o.Get("status.install.bundle.version").Str, Channel: o.Get("spec.source.catalog.channels.0").Str,
		}
		if s.wants(item.Namespace) {
			item.addPart(listing.Item{Entry: e})
			items = append(items, item)
		}
	})
	if err != nil {
		return nil, err
	}
	return s.summarised(ctx, items)
}

// subscriptionVerdict is zero if the operator's own verdict is all there is to say. A Subscription that is
// well vouches only for its catalog, and an update that awaits approval does the operator no harm.
func (s *survey) subscriptionVerdict(o snapshot.Object, hasCSV bool) health.Verdict {
	for _, failure := range []string{"InstallPlanFailed", "ResolutionFailed", "BundleUnpackFailed"} {
		if c := o.Conditions().Get(failure); c.IsTrue() {
			return health.Verdict{Health: health.Degraded, Message: c.String()}
		}
	}
	if hasCSV {
		return health.Verdict{}
	}
	if v := s.Health.OfCustom(o); v.Health != health.Healthy && o.Get("status.installedCSV").Str == "" {
		return v
	}
	return health.Verdict{Health: health.Unknown, Message: "the snapshot has only its Subscription"}
}

// summarised adds the operators that an Insights archive lists in place of their objects.
func (s *survey) summarised(ctx context.Context, items []Item) ([]Item, error) {
	names, err := s.Files(ctx, snapshot.KeptDir)
	at := slices.IndexFunc(names, func(name string) bool { return path.Base(name) == "olm_operators.json" })
	if at < 0 {
		return items, err
	}
	data, err := s.ReadFile(ctx, names[at])
	subscribed := len(items)
	for _, operator := range gjson.ParseBytes(data).Array() {
		item := Item{
			Type: OLMOperator, Version: strings.TrimPrefix(operator.Get("version").Str, "v"),
			Status: operator.Get("condition.phase").Str,
		}
		item.Name, item.Namespace, _ = strings.Cut(operator.Get("name").Str, ".")
		item.Health = cmp.Or(healthByPhase[item.Status], health.Unknown)
		item.Message = words.Joined(operator.Get("condition.reason").Str, operator.Get("condition.message").Str)
		same := func(other Item) bool { return other.Name == item.Name && other.Namespace == item.Namespace }
		switch known := slices.IndexFunc(items[:subscribed], same); {
		case !s.wants(item.Namespace):
		case known < 0:
			items = append(items, item)
		case items[known].Health == health.Unknown:
			item.Channel, item.Objects = items[known].Channel, items[known].Objects
			items[known] = item
		}
	}
	return items, err
}

var healthByPhase = map[string]health.Status{
	"Succeeded": health.Healthy, "Failed": health.Degraded, "Pending": health.Progressing,
	"InstallReady": health.Progressing, "Installing": health.Progressing, "Replacing": health.Progressing,
	"Deleting": health.Progressing,
}

type csvKey struct{ namespace, name string }

// serviceVersions has each once. OLM copies one to every namespace that its
// operator watches, and a copy stands in only for an original that was not captured.
func (s *survey) serviceVersions(ctx context.Context) (map[csvKey]Item, error) {
	entries, err := s.list(ctx, CSVKind)
	if err != nil {
		return nil, err
	}
	const copiedFrom = "olm.copiedFrom"
	labelled := map[csvKey]bool{}
	entries = slices.DeleteFunc(entries, func(e *snapshot.Entry) bool { // They are large, and there may be thousands.
		key := csvKey{e.Labels.Get(copiedFrom), e.Name}
		repeated := key.namespace != "" && labelled[key]
		labelled[key] = true
		return repeated
	})
	items := map[csvKey]Item{}
	return items, s.each(ctx, entries, func(i int, o snapshot.Object) {
		home := cmp.Or(entries[i].Labels.Get(copiedFrom), o.Get(`metadata.annotations.olm\.operatorNamespace`).Str,
			o.Namespace)
		key := csvKey{home, o.Name}
		if _, known := items[key]; known && home != o.Namespace {
			return
		}
		name, version := splitCSVName(o.Name)
		item := Item{
			Type: OLMOperator, Namespace: home, Name: name,
			Version: cmp.Or(o.Get("spec.version").Str, version), Status: o.Get("status.phase").Str,
		}
		item.addPart(listing.Item{Entry: entries[i]})
		items[key] = item
	})
}

// splitCSVName takes apart "etcdoperator.v0.9.4".
func splitCSVName(csv string) (name, version string) {
	name, version, _ = strings.Cut(csv, ".")
	return name, strings.TrimPrefix(version, "v")
}

// openShift has an item for the platform, and for each of its own operators.
func (s *survey) openShift(ctx context.Context) ([]Item, error) {
	if len(s.namespaces) > 0 {
		return nil, nil
	}
	var items []Item
	add := func(e *snapshot.Entry, item Item) {
		item.Type = ClusterOperator
		item.addPart(listing.Item{Entry: e})
		items = append(items, item)
	}
	err := s.eachOf(ctx, clusterVersionKind, func(e *snapshot.Entry, o snapshot.Object) {
		// The desired version is only where an update is going.
		reached := o.Get(`status.history.#(state=="Completed").version`).Str
		version := cmp.Or(reached, o.Get("status.desired.version").Str)
		add(e, Item{Name: "OpenShift", Version: version, Channel: o.Get("spec.channel").Str})
	})
	if err != nil {
		return nil, err
	}
	err = s.eachOf(ctx, clusterOperatorKind, func(e *snapshot.Entry, o snapshot.Object) {
		add(e, Item{Name: o.Name, Version: o.Get(`status.versions.#(name=="operator").version`).Str})
	})
	return items, err
}
