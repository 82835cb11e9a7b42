package calls

import (
	"context"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"cmt/analyze/pods"
	"cmt/snapshot"
)

// A configMap holds the values that may be variables, and the calls in every value.
type configMap struct {
	values map[string]string
	calls  []Call
}

// readConfigMaps reads, once each, those that callers use.
func (f *finder) readConfigMaps(ctx context.Context) error {
	f.configMaps = map[key]*configMap{}
	for _, c := range f.callers {
		want := func(name string) { f.configMaps[configMapKey(c.Namespace, name)] = &configMap{} }
		for _, volume := range c.volumes {
			want(volume.configMap)
		}
		for _, container := range c.containers {
			for _, source := range container.envFrom {
				want(source.configMap)
			}
			for _, v := range container.env {
				want(v.configMap)
			}
		}
	}
	entries, err := f.reader.List(ctx, snapshot.Query{Kind: snapshot.ConfigMapKind, Namespaces: f.within})
	if err != nil {
		return err
	}
	used := slices.DeleteFunc(snapshot.Pointers(entries), func(e *snapshot.Entry) bool {
		return f.configMaps[keyOf(e.Ref)] == nil
	})
	return snapshot.ScanEach(ctx, f.reader, used, func(_ int, o snapshot.Borrowed) {
		f.readConfigMap(f.configMaps[keyOf(o.Ref)], o)
	})
}

func configMapKey(namespace, name string) key {
	return key{snapshot.ConfigMapKind.Kind, namespace, name}
}

func (f *finder) readConfigMap(cm *configMap, o snapshot.Borrowed) {
	const longestVariable = 2048
	data := o.Get("data").Map()
	cm.values = map[string]string{}
	for name, value := range data {
		if len(value.Str) <= longestVariable && !strings.Contains(strings.TrimSpace(value.Str), "\n") {
			cm.values[strings.Clone(name)] = strings.Clone(value.String())
		}
	}
	for _, name := range slices.Sorted(maps.Keys(data)) {
		_, short := cm.values[name]
		s := setting{namespace: pods.Home(o.Namespace), name: name, text: data[name].Str, siblings: cm.values}
		s.file = !short
		for _, call := range f.callsIn(s) {
			call.ConfigMap, call.Key = o.Name, strings.Clone(name)
			cm.calls = append(cm.calls, call)
		}
	}
}

func (f *finder) addSettings(c *caller) {
	for _, container := range c.containers {
		f.addContainer(c, container)
	}
	for _, volume := range c.volumes {
		for _, call := range f.configMaps[configMapKey(c.Namespace, volume.configMap)].calls {
			if len(volume.keys) == 0 || slices.Contains(volume.keys, call.Key) {
				call.Field = volume.field
				c.add(call)
			}
		}
	}
}

// environment works out a container's variables as the kubelet does, and where each is set.
func (f *finder) environment(c *caller, container container) (values map[string]string, origins map[string]Call) {
	values, origins = map[string]string{}, map[string]Call{}
	for _, source := range container.envFrom {
		for name, value := range f.configMaps[configMapKey(c.Namespace, source.configMap)].values {
			values[source.prefix+name] = value
			origins[source.prefix+name] = Call{Field: source.field, ConfigMap: source.configMap, Key: name}
		}
	}
	for i, v := range container.env {
		field := container.field + ".env[" + strconv.Itoa(i) + "]"
		if v.configMap == "" {
			values[v.name], origins[v.name] = f.expand(c, v.value, values), Call{Field: field + ".value"}
			continue
		}
		values[v.name] = f.configMaps[configMapKey(c.Namespace, v.configMap)].values[v.key]
		origins[v.name] = Call{Field: field + ".valueFrom.configMapKeyRef", ConfigMap: v.configMap, Key: v.key}
	}
	return values, origins
}

func (f *finder) addContainer(c *caller, container container) {
	home := pods.Home(c.Namespace)
	values, origins := f.environment(c, container)
	for _, name := range slices.Sorted(maps.Keys(values)) {
		for _, call := range f.callsIn(setting{namespace: home, name: name, text: values[name], siblings: values}) {
			origin := origins[name]
			call.Variable, call.Field, call.ConfigMap, call.Key = name, origin.Field, origin.ConfigMap, origin.Key
			c.add(call)
		}
	}
	line := slices.Concat(container.command, container.args)
	for i, word := range line {
		s := setting{namespace: home, text: f.expand(c, word, values), program: i == 0}
		if i > 0 && !strings.ContainsAny(line[i-1], "= ") {
			s.name = line[i-1]
		}
		s.next = " " + f.expand(c, strings.Join(line[i+1:min(i+3, len(line))], " "), values)
		for _, call := range f.callsIn(s) {
			call.Field = fmt.Sprintf("%s.command[%d]", container.field, i)
			if i >= len(container.command) {
				call.Field = fmt.Sprintf("%s.args[%d]", container.field, i-len(container.command))
			}
			c.add(call)
		}
	}
}

var reference = regexp.MustCompile(`\$\([\w.-]+\)`)

// expand fills in each $(NAME) that is known, which includes the variable that Kubernetes sets for a Service.
func (f *finder) expand(c *caller, text string, values map[string]string) string {
	// Values that name each other twice would double at each step.
	const longestFilled = 512
	if !strings.Contains(text, "$(") {
		return text
	}
	return reference.ReplaceAllStringFunc(text, func(written string) string {
		name := written[2 : len(written)-1]
		if value := values[name]; value != "" && len(value) <= longestFilled {
			return value
		}
		stem, isHost := strings.CutSuffix(name, "_SERVICE_HOST")
		service := strings.ReplaceAll(strings.ToLower(stem), "_", "-")
		if isHost && f.services.Service(pods.Home(c.Namespace), service) != nil {
			return service + "." + pods.Home(c.Namespace) + ".svc"
		}
		return written
	})
}
