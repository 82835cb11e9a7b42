package calls

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/tidwall/gjson"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"cmt/analyze/address"
	"cmt/analyze/graph"
	"cmt/analyze/pods"
	"cmt/snapshot"
	"cmt/snapshot/workload"
)

type finder struct {
	reader   snapshot.Reader
	services *address.Directory
	// within, if set, holds the callers' namespaces. With onlyFailing, other pods' logs are not read.
	within      []string
	onlyFailing bool

	callers []*caller
	byKey   map[key]*caller
	// between gives the owner of each ReplicaSet and Job that is no caller itself.
	between    map[key]key
	configMaps map[key]*configMap

	mu  sync.Mutex
	err error
}

type key struct{ kind, namespace, name string }

func keyOf(r snapshot.Ref) key { return key{r.Kind, r.Namespace, r.Name} }

// A caller is a workload with its settings.
type caller struct {
	*snapshot.Entry
	labels snapshot.Labels
	// spec is the path of its pod spec. Unless shown, the source has none of that.
	spec       string
	shown      bool
	ended      bool
	containers []container
	volumes    []mount
	calls      []Call
}

type container struct {
	field         string
	env           []variable
	envFrom       []mount
	command, args []string
}

// A variable has a value, or that of a ConfigMap's key.
type variable struct{ name, value, configMap, key string }

// A mount is a use of a ConfigMap's keys, or with none, of all.
type mount struct {
	field, configMap, prefix string
	keys                     []string
}

// readCallers reads the workloads, and then the pods for which none speaks.
func (f *finder) readCallers(ctx context.Context) error {
	f.byKey, f.between = map[key]*caller{}, map[key]key{}
	// Owners come before what they own.
	rest := []schema.GroupKind{snapshot.CronJobKind, snapshot.JobKind, snapshot.PodKind}
	for _, kind := range slices.Concat(graph.LongRunning, rest) {
		entries, err := f.reader.List(ctx, snapshot.Query{Kind: kind, Namespaces: f.within})
		if err != nil {
			return err
		}
		if err := f.read(ctx, snapshot.Pointers(entries)); err != nil {
			return err
		}
	}
	return nil
}

// ownerOf returns the caller that speaks for an object, or nil.
func (f *finder) ownerOf(e *snapshot.Entry) *caller {
	for _, owner := range e.Owners {
		k := key{owner.Kind, e.Namespace, owner.Name}
		kind := snapshot.Ref{APIVersion: owner.APIVersion, Kind: owner.Kind}.GroupKind()
		if above, found := f.between[k]; found {
			k = above
		} else if manager, found := workload.ManagerByName(kind, owner.Name); found && f.byKey[k] == nil {
			k = key{manager.Kind, k.namespace, manager.Name}
		}
		if c := f.byKey[k]; c != nil && c.shown {
			return c
		}
	}
	return nil
}

func (f *finder) read(ctx context.Context, entries []*snapshot.Entry) error {
	entries = slices.DeleteFunc(entries, func(e *snapshot.Entry) bool {
		owner := f.ownerOf(e)
		if owner != nil && e.Kind != snapshot.PodKind.Kind {
			f.between[keyOf(e.Ref)] = keyOf(owner.Ref)
		}
		return owner != nil
	})
	read := make([]*caller, len(entries))
	err := snapshot.ScanEach(ctx, f.reader, entries, func(i int, o snapshot.Borrowed) {
		read[i] = readCaller(entries[i], o)
	})
	if err != nil {
		return err
	}
	for _, c := range read {
		f.callers, f.byKey[keyOf(c.Ref)] = append(f.callers, c), c
	}
	return nil
}

func readCaller(e *snapshot.Entry, o snapshot.Borrowed) *caller {
	c := &caller{Entry: e, labels: e.Labels, spec: "spec"}
	var spec gjson.Result
	if e.Kind == snapshot.PodKind.Kind {
		spec = o.Get(c.spec)
		c.ended = snapshot.PodFacts{Phase: corev1.PodPhase(o.Get("status.phase").Str)}.Finished()
	} else {
		c.spec = workload.TemplatePath(e.Kind) + ".spec"
		template := o.Get(workload.TemplatePath(e.Kind))
		spec, c.labels = template.Get("spec"), snapshot.ParseLabels(template.Get("metadata.labels").Raw)
	}
	if e.Kind == snapshot.JobKind.Kind {
		c.ended = o.Get("status.completionTime").Exists()
	}
	c.shown = !e.Partial || o.Shows(c.spec+".containers.env.name")
	for list, items := range spec.ForEach {
		switch list.Str {
		case "containers", "initContainers":
			for i, item := range items.Array() {
				field := fmt.Sprintf("%s.%s[%d]", c.spec, list.Str, i)
				c.containers = append(c.containers, readContainer(field, pods.Home(e.Namespace), item))
			}
		case "volumes":
			c.readVolumes(items)
		}
	}
	return c
}

// text copies a value, so that it won't keep the whole spec in memory.
func text(value gjson.Result) string { return strings.Clone(value.Str) }

func texts(list gjson.Result) []string {
	var all []string
	for _, value := range list.Array() {
		all = append(all, text(value))
	}
	return all
}

func readContainer(field, namespace string, written gjson.Result) container {
	c := container{field: field}
	for name, value := range written.ForEach {
		switch name.Str {
		case "command":
			c.command = texts(value)
		case "args":
			c.args = texts(value)
		case "env":
			for _, item := range value.Array() {
				c.env = append(c.env, readVariable(namespace, item))
			}
		case "envFrom":
			for i, item := range value.Array() {
				c.envFrom = append(c.envFrom, mount{
					field:     fmt.Sprintf("%s.envFrom[%d].configMapRef", field, i),
					configMap: text(item.Get("configMapRef.name")), prefix: text(item.Get("prefix")),
				})
			}
		}
	}
	return c
}

func readVariable(namespace string, item gjson.Result) variable {
	v := variable{name: text(item.Get("name")), value: strings.Clone(item.Get("value").String())}
	if from := item.Get("valueFrom"); from.Exists() {
		v.configMap, v.key = text(from.Get("configMapKeyRef.name")), text(from.Get("configMapKeyRef.key"))
		if from.Get("fieldRef.fieldPath").Str == "metadata.namespace" {
			v.value = namespace
		}
	}
	return v
}

func (c *caller) readVolumes(volumes gjson.Result) {
	add := func(field string, source gjson.Result) {
		if source.Exists() {
			use := mount{field: field, configMap: text(source.Get("name")), keys: texts(source.Get("items.#.key"))}
			c.volumes = append(c.volumes, use)
		}
	}
	for i, volume := range volumes.Array() {
		field := fmt.Sprintf("%s.volumes[%d]", c.spec, i)
		add(field+".configMap", volume.Get("configMap"))
		for j, source := range volume.Get("projected.sources").Array() {
			add(fmt.Sprintf("%s.projected.sources[%d].configMap", field, j), source.Get("configMap"))
		}
	}
}
