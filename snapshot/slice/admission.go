package slice

import (
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/tidwall/gjson"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"

	"cmt/snapshot"
	"cmt/snapshot/catalog"
)

// findResources adds pods in any case: a webhook may be why there are none.
func (c *choice) findResources(coverage snapshot.Coverage) {
	c.resources = sets.New(schema.GroupResource{Resource: "pods"})
	for kind := range c.uses.kinds {
		plural := coverage.Of(kind).Resource
		if plural == "" {
			plural = catalog.Guess(kind.WithVersion(""), true).Plural
		}
		c.resources.Insert(schema.GroupResource{Group: kind.Group, Resource: plural})
	}
}

// usesWebhook reports whether the slice serves a webhook, has heard from it, or
// has objects that it is asked about.
func (c *choice) usesWebhook(hook gjson.Result) bool {
	name := hook.Get("name").Str
	return c.names.own.Has(hook.Get("clientConfig.service.namespace").Str) || name != "" && c.names.isKnown(name) ||
		c.isSelectedBy(hook) && slices.ContainsFunc(hook.Get("rules").Array(), c.matchesRule)
}

func isPolicyBinding(kind schema.GroupKind) bool {
	return kind.Group == snapshot.AdmissionGroup && strings.HasSuffix(kind.Kind, "PolicyBinding")
}

// policyOf returns the key of the admission policy that a binding puts in force.
func policyOf(binding snapshot.Object) key {
	kind := schema.GroupKind{Group: snapshot.AdmissionGroup, Kind: strings.TrimSuffix(binding.Kind, "Binding")}
	return key{kind: kind, name: binding.Get("spec.policyName").Str}
}

func (c *choice) usesPolicyBinding(binding snapshot.Object) bool {
	matches := func(match gjson.Result) bool {
		rules := match.Get("resourceRules").Array()
		return c.isSelectedBy(match) && (len(rules) == 0 || slices.ContainsFunc(rules, c.matchesRule))
	}
	return matches(binding.Get("spec.matchResources")) &&
		matches(c.held[policyOf(binding)].Get("spec.matchConstraints"))
}

// isSelectedBy tries the namespaceSelector and the objectSelector in holder. The
// latter is taken to match if each label that it demands occurs in the slice.
func (c *choice) isSelectedBy(holder gjson.Result) bool {
	objects := selectorAt(holder, "objectSelector")
	for label, value := range objects.MatchLabels {
		if !c.names.isKnown(label) || !c.names.isKnown(value) {
			return false
		}
	}
	for _, demand := range objects.MatchExpressions {
		in := demand.Operator == metav1.LabelSelectorOpIn
		if (in || demand.Operator == metav1.LabelSelectorOpExists) && !c.names.isKnown(demand.Key) ||
			in && !slices.ContainsFunc(demand.Values, c.names.isKnown) {
			return false
		}
	}
	namespaces, err := metav1.LabelSelectorAsSelector(selectorAt(holder, "namespaceSelector"))
	return err == nil &&
		slices.ContainsFunc(c.namespaceLabels, func(set labels.Set) bool { return namespaces.Matches(set) })
}

func selectorAt(holder gjson.Result, field string) *metav1.LabelSelector {
	var selector metav1.LabelSelector
	_ = json.Unmarshal([]byte(holder.Get(field).Raw), &selector, snapshot.Tolerant) // None selects all.
	return &selector
}

func (c *choice) matchesRule(rule gjson.Result) bool {
	lists := func(field, wanted string) bool {
		return slices.ContainsFunc(rule.Get(field).Array(), func(v gjson.Result) bool {
			name, _, _ := strings.Cut(v.Str, "/")
			return name == "*" || name == wanted
		})
	}
	for r := range c.resources {
		if rule.Get("scope").Str != "Cluster" && lists("apiGroups", r.Group) && lists("resources", r.Resource) {
			return true
		}
	}
	return false
}
