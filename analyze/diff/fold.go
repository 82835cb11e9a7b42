package diff

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"cmt/analyze/diff/fields"
	"cmt/analyze/health"
	"cmt/snapshot"
	"cmt/snapshot/helm"
	"cmt/snapshot/workload"
)

// fold counts what controllers did under the object for which they did it.
func (c *comparison) fold(ctx context.Context) error {
	if c.All {
		return nil
	}
	causes := map[*pair]*pair{}
	changed := c.where(func(p *pair) bool { return p.Action != "" })
	c.claims = map[string]*pair{}
	for _, p := range changed {
		if p.key.kind == snapshot.PVCKind {
			c.claims[string(p.latest().UID)] = p
		}
	}
	for _, p := range changed {
		var err error
		if causes[p], err = c.causeOf(ctx, p); err != nil {
			return err
		}
	}
	for _, p := range changed {
		switch cause := causes[p]; {
		case c.names(p.key.kind) && (cause == nil || !c.selects(cause.latest())):
		case c.foreign && (isClusterOwn(p) || cause != nil && isControllerMade(p.key.kind)):
			p.folded = true
		case p.key.kind == snapshot.SecretKind && strings.HasPrefix(p.Object.Name, helm.RecordPrefix):
			p.folded = p.Action != Added // A new revision supersedes one, and drops another.
		case p.Action != Modified && p.latest().Labels.Has("kube-aggregator.kubernetes.io/automanaged"):
			p.folded = true // It comes and goes with a CustomResourceDefinition.
		case cause != nil && (c.foreign || !p.isTamperedWith(cause)):
			p.folded = true
			cause.Consequences = count(cause.Consequences, p.Change)
			cause.holdsSelected = cause.holdsSelected || c.selectsEither(p)
		}
	}
	c.sortPairs()
	return nil
}

// isTamperedWith reports whether someone other than its owner's controller has
// edited an object. No built-in one changes a pod's image or labels in place.
func (p *pair) isTamperedWith(owner *pair) bool {
	inPlace := func(f fields.Change) bool {
		return f.IsImage() || f.Path.Under("metadata", "labels") && f.By != "kube-controller-manager"
	}
	return !p.Recreated && (slices.ContainsFunc(p.By, IsByHand) ||
		p.key.kind == snapshot.PodKind && !owner.isDeliberate() && slices.ContainsFunc(p.Fields, inPlace))
}

// causeOf returns the object under which a change is to be counted, or nil.
func (c *comparison) causeOf(ctx context.Context, p *pair) (*pair, error) {
	pod := c.podBehind(p)
	cause, err := c.topOwner(ctx, cmp.Or(pod, p))
	cause = cmp.Or(cause, pod)
	if cause != nil && cause.Action == "" && p.Health != nil && (p.Health.Before == health.Degraded || p.Health.After == health.Degraded) {
		return nil, nil // Nothing else would tell of it.
	}
	return cause, err
}

// topOwner returns the topmost owner that accounts for a change. Plumbing is its
// owner's business in any case; anything else only if that owner has changed
// too and will be shown, and never its health.
func (c *comparison) topOwner(ctx context.Context, p *pair) (top *pair, _ error) {
	const deepest = 8
	routine := true
	for at, depth := p, 0; at.Health == nil || isControllerMade(at.key.kind); depth++ {
		owner, err := c.ownerOf(ctx, at)
		if err != nil || depth == deepest { // Owners may go round in a circle.
			return nil, err
		}
		if owner == nil || !isControllerMade(at.key.kind) && c.selectsEither(at) && !c.selectsEither(owner) {
			break
		}
		if routine = routine && isControllerMade(at.key.kind); routine || owner.isDeliberate() {
			top = owner
		}
		at = owner
	}
	return top, nil
}

// podBehind returns a pod that accounts for a change of endpoints, unless their
// Service does.
func (c *comparison) podBehind(endpoints *pair) *pair {
	edited := func(k key) bool { return c.byKey[k] != nil && c.byKey[k].isDeliberate() }
	if len(endpoints.targets) == 0 || slices.ContainsFunc(c.ownerKeys(endpoints), edited) {
		return nil
	}
	for _, name := range endpoints.targets {
		if pod := c.byKey[key{scope{snapshot.PodKind, endpoints.Object.Namespace}, name}]; pod != nil && pod.Action != "" {
			return pod
		}
	}
	return nil
}

func targetsOf(kind schema.GroupKind, object gjson.Result) (pods []string) {
	paths := map[schema.GroupKind][]string{
		snapshot.EndpointSliceKind: {"endpoints.#.targetRef.name"},
		snapshot.EndpointsKind:     {"subsets.#.addresses.#.targetRef.name|@flatten", "subsets.#.notReadyAddresses.#.targetRef.name|@flatten"},
	}
	for _, path := range paths[kind] {
		for _, name := range object.Get(path).Array() {
			pods = append(pods, name.Str)
		}
	}
	return pods
}

// ownerOf returns the object on whose behalf a controller keeps p's. One that
// could not be compared doesn't count, as a change would be lost under it.
func (c *comparison) ownerOf(ctx context.Context, p *pair) (*pair, error) {
	for _, k := range c.ownerKeys(p) {
		owner, err := c.lookUp(ctx, k)
		if err != nil {
			return nil, err
		}
		if owner == nil || owner.isOutOfSight() {
			continue
		}
		if p.key.kind == snapshot.EndpointsKind && len(p.targets) == 0 {
			if manual, err := c.hasManualEndpoints(ctx, owner); manual || err != nil {
				return nil, err
			}
		}
		return owner, nil
	}
	return nil, nil
}

// hasManualEndpoints reports whether a Service leaves its endpoints to people.
func (c *comparison) hasManualEndpoints(ctx context.Context, service *pair) (bool, error) {
	holder := c.after
	if service.after == nil {
		holder = c.before
	}
	body, err := snapshot.LoadOne(ctx, holder, *service.latest(), snapshot.Lean)
	return !body.Get("spec.selector").Exists() && (body.Namespace != "default" || body.Name != "kubernetes"), err
}

// ownerKeys returns where an object's owner may be, the likeliest first.
func (c *comparison) ownerKeys(p *pair) []key {
	e := p.latest()
	beside := func(kind schema.GroupKind, name string) key { return key{scope{kind, e.Namespace}, name} }
	for _, owner := range e.Owners {
		kind := snapshot.Ref{APIVersion: owner.APIVersion, Kind: owner.Kind}.GroupKind()
		// A static pod is what someone wrote on its node.
		if kind == snapshot.NodeKind || (owner.Controller == nil || !*owner.Controller) && !isControllerMade(p.key.kind) {
			continue
		}
		keys := []key{beside(kind, owner.Name), {scope{kind: kind}, owner.Name}}
		// Some sources lack the ReplicaSets and Jobs in between.
		if manager, found := workload.ManagerByName(kind, owner.Name); found {
			keys = append(keys, beside(manager.GroupKind(), manager.Name))
		}
		return keys
	}
	switch kind := p.key.kind; {
	case kind == snapshot.EndpointsKind:
		return []key{beside(snapshot.ServiceKind, e.Name)}
	case kind == snapshot.EndpointSliceKind && e.Namespace == "default" && e.Name == "kubernetes":
		return []key{beside(snapshot.ServiceKind, e.Name)}
	case p.Action == Modified:
		return nil
	case kind == snapshot.PVKind && c.claims[strings.TrimPrefix(e.Name, "pvc-")] != nil:
		return []key{c.claims[strings.TrimPrefix(e.Name, "pvc-")].key}
	case kind == snapshot.SecretKind && accountOf(e.Name) != "":
		return []key{beside(snapshot.ServiceAccountKind, accountOf(e.Name))}
	case kind == snapshot.ServiceAccountKind && e.Name == "default", kind == snapshot.ConfigMapKind && isClusterOwn(p):
		return []key{{scope{kind: snapshot.NamespaceKind}, e.Namespace}}
	}
	return nil
}

// lookUp returns the pair of any object, changed or not, or nil if neither side
// has it.
func (c *comparison) lookUp(ctx context.Context, k key) (*pair, error) {
	if p, known := c.byKey[k]; known {
		return p, nil
	}
	entry, err := c.after.find(ctx, k)
	if entry == nil {
		return nil, err
	}
	// Had it changed in a way that matters, it would have a pair already.
	p := c.pairFor(entry.Ref)
	p.before, p.after = entry, entry
	return p, nil
}
