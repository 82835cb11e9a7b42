package redact

import (
	"errors"
	"strings"

	"cmt/snapshot"
	"cmt/snapshot/jsonpath"
)

// An order is what a path asks for. Where two name one field, the greater wins.
type order uint8

const (
	noOrder order = iota
	keepAll
	removeAll
)

// A pathRule is a path, or the part of it that is still to be followed.
type pathRule struct {
	kind  string
	steps []string
	order order
}

// pathKeys returns the keys that a path follows. A path passes through lists,
// so "[*]" adds nothing.
func pathKeys(path string) ([]string, error) {
	steps, err := jsonpath.ParseSteps(path)
	if err != nil {
		return nil, err
	}
	var keys []string
	for _, step := range steps {
		switch {
		case !step.Item:
			keys = append(keys, step.Name)
		case step.Name != "*":
			return nil, errors.New("a rule holds for all items of a list; write [*]")
		}
	}
	if len(keys) == 0 {
		return nil, errors.New("the path names no field")
	}
	return keys, nil
}

// builtinPaths are credentials that neither their name nor their shape gives away, and the
// values of Helm releases, which controllers keep outside Helm's own Secret.
var builtinPaths = []pathRule{
	{"Route", []string{"spec", "tls", "key"}, removeAll},
	{"OAuthClient", []string{"secret"}, removeAll},
	{"OAuthClient", []string{"additionalSecrets"}, removeAll},
	{"BuildConfig", []string{"spec", "triggers", "*", "secret"}, removeAll},
	{"Build", []string{"spec", "triggeredBy", "*", "secret"}, removeAll},

	{"HelmRelease", []string{"spec", "values"}, removeAll},
	{"App.catalog.cattle.io", []string{"spec", "values"}, removeAll},
	{"App.catalog.cattle.io", []string{"spec", "chart", "values"}, removeAll},
	{"App.catalog.cattle.io", []string{"spec", "info", "notes"}, removeAll}, // Values are rendered into them.
	{"HelmChart.helm.cattle.io", []string{"spec", "set"}, removeAll},
	{"HelmChart.helm.cattle.io", []string{"spec", "values"}, removeAll},
	{"HelmChart.helm.cattle.io", []string{"spec", "valuesContent"}, removeAll},
	{"HelmChartConfig.helm.cattle.io", []string{"spec", "values"}, removeAll},
	{"HelmChartConfig.helm.cattle.io", []string{"spec", "valuesContent"}, removeAll},
	{"ManagedChart.management.cattle.io", []string{"spec", "values"}, removeAll},
	{"Bundle.fleet.cattle.io", []string{"spec", "helm", "values"}, removeAll},
	{"Bundle.fleet.cattle.io", []string{"spec", "targets", "helm", "values"}, removeAll},
	{"BundleDeployment.fleet.cattle.io", []string{"spec", "*", "helm", "values"}, removeAll},
}

// appendPathsFor appends those of all that start at an object of the given type.
func appendPathsFor(paths, all []pathRule, apiVersion, kind string) []pathRule {
	for _, p := range all {
		name, group, qualified := strings.Cut(p.kind, ".")
		if p.kind == "" || strings.EqualFold(name, kind) &&
			(!qualified || snapshot.Ref{APIVersion: apiVersion, Kind: kind}.GroupKind().Group == group) {
			paths = append(paths, p)
		}
	}
	return paths
}

// follow steps into the field key. It returns the paths that lead further, and
// the order of any that ends there.
func follow(paths []pathRule, key string) (further []pathRule, order order) {
	for _, p := range paths {
		switch {
		case p.steps[0] != key && p.steps[0] != "*":
		case len(p.steps) == 1:
			order = max(order, p.order)
		default:
			p.steps = p.steps[1:]
			further = append(further, p)
		}
	}
	return further, order
}
