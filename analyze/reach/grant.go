package reach

import (
	"cmp"
	"context"
	"slices"

	"github.com/tidwall/gjson"

	"cmt/analyze/netpol"
	"cmt/analyze/pods"
	"cmt/snapshot"
)

// NeedsGrant reports whether a Gateway or route may refer into another namespace only if that
// agrees. A mesh's route, which is attached only to Services, needs no grant (GEP-1294).
func NeedsGrant(from snapshot.Object) bool {
	parents := from.Get("spec.parentRefs").Array()
	return len(parents) == 0 || slices.ContainsFunc(parents, func(parent gjson.Result) bool {
		return parent.Get("kind").Str != snapshot.ServiceKind.Kind
	})
}

// Grants reports whether a ReferenceGrant lets one object refer to another, which is of the grant's namespace.
func Grants(grant snapshot.Object, from, to snapshot.Ref) bool {
	isFrom := func(entry gjson.Result) bool {
		return entry.Get("kind").Str == from.Kind && entry.Get("namespace").Str == pods.Home(from.Namespace)
	}
	isTo := func(entry gjson.Result) bool {
		return entry.Get("kind").Str == to.Kind && cmp.Or(entry.Get("name").Str, to.Name) == to.Name
	}
	return slices.ContainsFunc(grant.Get("spec.from").Array(), isFrom) &&
		slices.ContainsFunc(grant.Get("spec.to").Array(), isTo)
}

// checkGrant is for a route of the Gateway API.
func (w *walker) checkGrant(ctx context.Context, route snapshot.Object, service *snapshot.Entry) error {
	if pods.Home(route.Namespace) == pods.Home(service.Namespace) || !NeedsGrant(route) {
		return nil
	}
	q := snapshot.Query{Kind: snapshot.ReferenceGrantKind, Namespaces: pods.In(service.Namespace)}
	for grant, err := range snapshot.Objects(ctx, w.reader, q, snapshot.Lean) {
		if err != nil || Grants(grant, route.Ref, service.Ref) {
			return err
		}
	}
	result := netpol.Unknown
	if w.coverage(snapshot.ReferenceGrantKind, service.Namespace).Proven() {
		result = netpol.Blocked
	}
	w.add(step(Route, result, "no ReferenceGrant in the snapshot lets it lead into namespace %s", service.Namespace))
	return nil
}
