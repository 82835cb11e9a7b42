package redact

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"cmt/snapshot/catalog"
	"cmt/snapshot/spelling"
)

// resolve returns the rules with each TYPE replaced by the kinds that it stands for.
func (u *userRules) resolve(types catalog.Catalog) (*userRules, error) {
	resolved := *u
	resolved.paths = nil
	for _, p := range u.paths {
		for name := range strings.SplitSeq(p.kind, ",") {
			kinds, err := kindsNamed(types, strings.TrimSpace(name), p.kind == "")
			if err != nil {
				return nil, fmt.Errorf("kind %q: %w", p.kind, err)
			}
			for _, kind := range kinds {
				resolved.paths = append(resolved.paths, pathRule{kind, p.steps, p.order})
			}
		}
	}
	return &resolved, nil
}

// kindsNamed returns "Kind" or "Kind.group" for all types that a name fits.
// kubectl would take only the first, but a rule must not miss the one that was meant.
func kindsNamed(types catalog.Catalog, name string, everyKind bool) ([]string, error) {
	if everyKind {
		return []string{""}, nil
	}
	name = dotted(name)
	var kinds []string
	for _, t := range types {
		if _, err := (catalog.Catalog{t}).Resolve(name); err != nil {
			continue
		}
		if kind := t.GroupKind(); strings.Contains(name, ".") {
			kinds = append(kinds, kind.Kind+"."+kind.Group)
		} else {
			kinds = append(kinds, kind.Kind)
		}
	}
	if len(kinds) > 0 {
		return kinds, nil
	}
	_, err := types.Resolve(name)
	unknown, _ := errors.AsType[*catalog.UnknownTypeError](err)
	switch {
	case isOtherCustomType(name, unknown.Suggestion):
		return nil, nil // One file of rules serves many sources.
	case unknown.Suggestion != "":
		return nil, err
	}
	return nil, fmt.Errorf("%w; to name a custom type that a source may lack, add its group: Widget.example.com", err)
}

var version = lazyRegexp(`^v\d\w*\.`)

// isOtherCustomType tells a type that the source lacks from a slip for the nearest one that it has.
func isOtherCustomType(name, nearest string) bool {
	_, group, _ := strings.Cut(name, ".")
	group = version().ReplaceAllString(group, "")
	_, nearGroup, _ := strings.Cut(nearest, ".")
	first, _, isDomain := strings.Cut(group, ".")
	isShortened := strings.HasPrefix(nearGroup, first) && len(group) < len(nearGroup)
	const slip = 3
	return isDomain && !isShortened && (nearGroup == "" || spelling.Distance(group, nearGroup) > slip)
}

// dotted turns "apps/v1/Deployment" into kubectl's "Deployment.v1.apps".
func dotted(name string) string {
	parts := strings.Split(name, "/")
	slices.Reverse(parts)
	return strings.TrimSuffix(strings.Join(parts, "."), ".core")
}
