package graph

import (
	"strings"

	"github.com/tidwall/gjson"

	"cmt/snapshot"
)

// suffixes gives the kind that a field of a custom resource names, by how its
// key ends once "Ref", "Name" and a plural's s are taken off.
var suffixes = []struct {
	suffix string
	to     kind
	as     Type
	// plain says that the word alone, with a string, is also a reference.
	plain bool
}{
	{"pullsecret", snapshot.SecretKind, PullsWith, true},
	{"secretkey", snapshot.SecretKind, Reads, false},
	{"secret", snapshot.SecretKind, Uses, false},
	{"configmapkey", snapshot.ConfigMapKind, Reads, false},
	{"configmap", snapshot.ConfigMapKind, Uses, true},
	{"serviceaccount", snapshot.ServiceAccountKind, RunsAs, false},
	{"persistentvolumeclaim", snapshot.PVCKind, Mounts, false},
	{"storageclass", snapshot.StorageClassKind, HasClass, true},
	{"priorityclass", snapshot.PriorityClassKind, HasClass, false},
	{"ingressclass", snapshot.IngressClassKind, HasClass, false},
}

var (
	// unruled is the step at a field that is no reference, though it may hold some.
	unruled = &step{}
	// settled is the step at a field that has been read.
	settled = &step{rules: []rule{{}}}
)

// guess reads a field of a custom resource if it looks like a reference, and
// returns the step from which to go on.
func (s *scanner) guess(key string, value gjson.Result) *step {
	if value.IsObject() && value.Get("containers").IsArray() {
		return s.podSpec
	}
	r, found := s.guessRule(key, value)
	if !found {
		return unruled
	}
	before := len(s.found)
	s.apply(r, value, true)
	if len(s.found) == before {
		return unruled
	}
	if !plausibleName(s.found[before].name) {
		s.found = s.found[:before]
	}
	return settled
}

func (s *scanner) guessRule(key string, value gjson.Result) (rule, bool) {
	stem := strings.ToLower(key)
	if !strings.HasSuffix(stem, "ss") {
		stem = strings.TrimSuffix(stem, "s")
	}
	stem, isRef := cutAnySuffix(stem, "ref", "reference")
	stem, isName := cutAnySuffix(stem, "name")
	group := s.object.GroupKind().Group

	if written := value.Get("kind").Str; value.IsObject() && written != "" {
		_, known := s.kinds.byName(written, group)
		grouped := value.Get("apiVersion").Str+value.Get("apiGroup").Str+value.Get("group").Str != ""
		// A bare kind and name may as well say what to make.
		return rule{as: Uses, ifPresent: !grouped && !isRef}, known || grouped && isRef
	}
	for _, c := range suffixes {
		// A string under "secret" may well be the secret itself.
		if strings.HasSuffix(stem, c.suffix) && (value.IsObject() || isRef || isName || c.plain) {
			return rule{as: c.as, to: c.to, name: nameKey(value)}, true
		}
	}
	if isRef {
		related, found := s.kinds.related(stem, group)
		return rule{as: Uses, to: related}, found
	}
	return rule{}, false
}

func cutAnySuffix(s string, endings ...string) (string, bool) {
	for _, ending := range endings {
		if stem, found := strings.CutSuffix(s, ending); found {
			return stem, true
		}
	}
	return s, false
}

// nameKey allows for the two volume sources that don't call their name "name".
func nameKey(value gjson.Result) string {
	for _, key := range []string{"secretName", "claimName"} {
		if value.Get(key).Exists() {
			return key
		}
	}
	return ""
}

// plausibleName rules out patterns, templates, paths and redacted values.
func plausibleName(name string) bool { return !strings.ContainsAny(name, " \n*{}$/<>[]()") }
