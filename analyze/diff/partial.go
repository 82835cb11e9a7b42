package diff

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	corev1 "k8s.io/api/core/v1"

	"cmt/analyze/diff/fields"
	"cmt/snapshot"
	"cmt/snapshot/pod"
)

// isPartial reports whether either side has the object only as text.
func (p *pair) isPartial() bool {
	return p.before != nil && p.before.Partial || p.after != nil && p.after.Partial
}

// comparableParts returns as much of two objects as both show.
func comparableParts(before, after snapshot.Object) (a, b gjson.Result) {
	a, b = before.Value(), after.Value()
	if !before.Partial() && !after.Partial() {
		return a, b
	}
	shown := common(before.Shown(), after.Shown())
	return gjson.Parse(project(a, shown, "")), gjson.Parse(project(b, shown, ""))
}

// common returns the fields that are in both sets.
func common(a, b snapshot.Fields) snapshot.Fields {
	_, keysOnlyA := a[snapshot.KeysOnly]
	_, keysOnlyB := b[snapshot.KeysOnly]
	switch {
	case a == nil:
		return b
	case b == nil, keysOnlyA && keysOnlyB:
		return a
	}
	both := snapshot.Fields{}
	for key := range a {
		if _, shared := b[key]; shared {
			both[key] = common(a[key], b[key])
		}
	}
	return both
}

// project gives the shown part of the value under a key as JSON, without the differences that describe hides.
func project(v gjson.Result, shown snapshot.Fields, key string) string {
	var parts []string
	switch {
	case v.IsArray():
		for _, item := range v.ForEach {
			parts = append(parts, project(item, shown, key))
		}
		if slices.Contains([]string{"volumeMounts", "tolerations", "taints", "accessModes", "values"}, key) {
			slices.Sort(parts)
		}
		return "[" + strings.Join(parts, ",") + "]"
	case v.IsObject():
		_, keysOnly := shown[snapshot.KeysOnly]
		for name, member := range v.ForEach {
			switch below, found := shown[name.Str]; {
			case keysOnly:
				parts = append(parts, name.Raw+":true")
			case (found || shown == nil) && !isUnprinted(name.Str, member):
				parts = append(parts, name.Raw+":"+project(member, below, name.Str))
			}
		}
		slices.Sort(parts)
		return "{" + strings.Join(parts, ",") + "}"
	case v.Type == gjson.String:
		return string(gjson.AppendJSONString(nil, strings.TrimSpace(v.Str)))
	}
	return v.Raw
}

func isUnprinted(key string, v gjson.Result) bool {
	return key == corev1.LastAppliedConfigAnnotation || key == "operator" && v.Str == string(corev1.TolerationOpEqual)
}

// printsAlike reports whether a change is between a zero value and none, which text doesn't tell apart.
func printsAlike(f fields.Change) bool {
	isZero := func(v fields.Value) bool {
		return slices.Contains([]string{"", "0", `"0"`, "false", `""`, "{}", "[]"}, string(v))
	}
	return isZero(f.Before) && isZero(f.After)
}

// showsNewStatus reports whether something that both objects show of their status differs.
func showsNewStatus(before, after snapshot.Object) bool {
	if before.GroupKind() == snapshot.PodKind {
		if was, is := pod.State(before), pod.State(after); was.Status != is.Status ||
			was.ReadyContainers != is.ReadyContainers {
			return true
		}
	}
	was, listedBefore := before.Column("STATUS")
	if is, listedAfter := after.Column("STATUS"); listedBefore && listedAfter && was != is {
		return true
	}
	a, b := comparableParts(before, after)
	changes := fields.Compare(a.Get("status"), b.Get("status"), fields.Options{})
	return len(slices.DeleteFunc(changes, printsAlike)) > 0
}
