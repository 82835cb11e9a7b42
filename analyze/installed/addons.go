package installed

import (
	"cmp"
	"context"
	_ "embed"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/tidwall/gjson"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"cmt/analyze/listing"
	"cmt/snapshot"
)

// WorkloadKinds are those whose health counts as that of a release or an add-on.
var WorkloadKinds = []schema.GroupKind{snapshot.DeploymentKind, snapshot.DaemonSetKind, snapshot.StatefulSetKind}

//go:embed addons.txt
var addOnTable string

// addOnsByImage has the table's images with dashes for slashes, as mirrors that flatten paths spell them.
var addOnsByImage = sync.OnceValue(func() map[string]string {
	byImage := map[string]string{}
	for line := range strings.Lines(addOnTable) {
		name, images, _ := strings.Cut(line, ":")
		if strings.HasPrefix(name, "#") {
			continue
		}
		for image := range strings.FieldsSeq(images) {
			byImage[strings.ReplaceAll(image, "/", "-")] = name
		}
	}
	return byImage
})

// A sighting is a container that runs an add-on.
type sighting struct{ addOn, image, version string }

// recognise returns the add-on that a container runs, if any. Registries are mirrored, and so don't count.
func recognise(container, image string) (sighting, bool) {
	rest, digest, _ := strings.Cut(image, "@")
	folder, name := path.Split(rest)
	name, tag, _ := strings.Cut(name, ":")
	for _, suffix := range []string{"-amd64", "-arm64", "-fips"} {
		name = strings.TrimSuffix(name, suffix)
	}
	candidates := []string{path.Base(folder) + "-" + name, name, container + "=" + name}
	if strings.HasPrefix(name, "mirrored-") || strings.HasPrefix(name, "hardened-") {
		// Rancher's: mirrored-OWNER-NAME.
		for _, end, more := strings.Cut(name, "-"); more; _, end, more = strings.Cut(end, "-") {
			candidates = append(candidates, end)
		}
	}
	for _, candidate := range candidates {
		if addOn, known := addOnsByImage()[candidate]; known {
			const shortDigest = len("sha256:") + 12
			return sighting{addOn, image, cmp.Or(tag, digest[:min(len(digest), shortDigest)], "latest")}, true
		}
	}
	return sighting{}, false
}

// addOns goes by the images of workloads, and of the pods that no such workload accounts for.
func (s *survey) addOns(ctx context.Context) ([]Item, error) {
	runners, err := s.runners(ctx)
	if err != nil {
		return nil, err
	}
	entries := make([]*snapshot.Entry, len(runners))
	for i, r := range runners {
		entries[i] = r.Entry
	}
	seen := make([][]sighting, len(runners))
	err = snapshot.ScanEach(ctx, s, entries, func(i int, o snapshot.Borrowed) {
		seen[i] = sightingsIn(o)
	})
	var items []Item
	places := map[[2]string]int{}
	for i, runner := range runners {
		for _, found := range seen[i] {
			key := [2]string{runner.Namespace, found.addOn}
			if _, known := places[key]; !known {
				places[key] = len(items)
				items = append(items, Item{Type: AddOn, Namespace: runner.Namespace, Name: found.addOn})
			}
			items[places[key]].addSighting(found, runner)
		}
	}
	return items, err
}

func sightingsIn(o snapshot.Borrowed) []sighting {
	var containers gjson.Result
	if o.GroupKind() == snapshot.PodKind {
		containers = o.Get("spec.containers")
	} else {
		containers = o.Get("spec.template.spec.containers")
	}
	var all []sighting
	for _, c := range containers.ForEach {
		if found, known := recognise(c.Get("name").Str, c.Get("image").Str); known {
			all = append(all, found)
		}
	}
	return all
}

func (item *Item) addSighting(found sighting, runner listing.Item) {
	if !slices.Contains(item.Images, found.image) {
		item.Images = append(item.Images, found.image)
	}
	switch {
	case item.Version == "":
		item.Version = found.version
	case !slices.Contains(strings.Split(item.Version, ", "), found.version):
		item.Version += ", " + found.version
	}
	if n := len(item.parts); n == 0 || item.parts[n-1].Entry != runner.Entry {
		item.addPart(runner)
	}
}

// runners returns the workloads, and the live pods whose workload is none of them or may not show its images.
func (s *survey) runners(ctx context.Context) ([]listing.Item, error) {
	entries, err := s.list(ctx, WorkloadKinds...)
	if err != nil {
		return nil, err
	}
	type key struct{ kind, namespace, name string }
	var runners []listing.Item
	whole := map[key]bool{}
	for _, e := range entries {
		runners = append(runners, listing.Item{Entry: e})
		whole[key{e.Kind, e.Namespace, e.Name}] = !e.Partial
	}
	workloads, err := s.Workloads(ctx)
	if err != nil {
		return nil, err
	}
	pods, err := s.Pods(ctx, snapshot.Query{Namespaces: s.namespaces}, nil)
	for i := range pods {
		pod := &pods[i]
		w := workloads.Of(pod.Entry)
		isTask := w.Kind == snapshot.JobKind.Kind || w.Kind == snapshot.CronJobKind.Kind
		if !pod.Finished() && !isTask && !whole[key{w.Kind, w.Namespace, w.Name}] {
			runners = append(runners, listing.Item{Entry: &pod.Entry, Pod: &pod.PodFacts})
		}
	}
	return runners, err
}
