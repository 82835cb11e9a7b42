package diff

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"runtime"
	"slices"

	"github.com/tidwall/gjson"
	"golang.org/x/sync/errgroup"

	"cmt/analyze/diff/fields"
	"cmt/analyze/health"
	"cmt/snapshot"
	"cmt/snapshot/redact"
)

// compareBodies finds what changed in the objects that both sides have.
func (c *comparison) compareBodies(ctx context.Context) error {
	var comparing errgroup.Group
	comparing.SetLimit(runtime.GOMAXPROCS(0))
	err := c.eachBody(ctx, c.where((*pair).onBothSides), snapshot.Lean, func(p *pair, before, after snapshot.Object) {
		comparing.Go(func() error { return c.compareObject(ctx, p, before, after) })
	})
	return errors.Join(err, comparing.Wait())
}

// compareObject changes nothing but p.
func (c *comparison) compareObject(ctx context.Context, p *pair, before, after snapshot.Object) (err error) {
	if bytes.Equal(before.JSON, after.JSON) {
		return nil
	}
	a, b := comparableParts(before, after)
	quiet := quietFields{kind: p.key.kind, object: b, foreign: c.foreign}
	changes := fields.Compare(a, b, fields.Options{Literal: c.All, Skip: func(path fields.Path) bool {
		return c.ignores(path) || !c.All && quiet.has(path)
	}})
	if !c.All {
		changes = slices.DeleteFunc(changes, func(f fields.Change) bool { return isTick(f) || c.foreign && isLocal(f) })
	}
	if p.isPartial() {
		changes = slices.DeleteFunc(changes, printsAlike)
	}
	p.Fields = c.setAsideIncomparable(p, changes, before, after)
	fields.SortByWeight(p.Fields)
	p.Recreated = p.hasNewUID() && !c.foreign && !c.ignores(fields.PathOf("metadata", "uid"))

	if p.Health, err = c.healthChange(ctx, before, after); err != nil {
		return err
	}
	if p.Health != nil && !c.All {
		p.Fields = append(p.Fields, c.symptoms(a, b)...)
	}
	if p.key.kind == snapshot.SecretKind {
		c.withhold(p.Fields)
	}
	if len(p.Fields) > 0 || p.Recreated || p.Health != nil {
		p.Action = Modified
		p.targets = append(targetsOf(p.key.kind, b), targetsOf(p.key.kind, a)...)
	}
	return nil
}

func (c *comparison) healthChange(ctx context.Context, before, after snapshot.Object) (*HealthChange, error) {
	if c.ignores(fields.PathOf("health")) || c.ignores(fields.PathOf("status")) {
		return nil, nil
	}
	was, errBefore := c.before.Health.Of(ctx, before)
	is, errAfter := c.after.Health.Of(ctx, after)
	if err := cmp.Or(errBefore, errAfter); err != nil || was.Health == is.Health {
		return nil, err
	}
	if isManifest(before, was) || isManifest(after, is) {
		return nil, nil
	}
	if (before.Partial() || after.Partial()) &&
		(was.Health == health.Unknown || is.Health == health.Unknown || !showsNewStatus(before, after)) {
		return nil, nil // Only what is shown differs.
	}
	if c.foreign {
		if then, err := c.before.Health.Of(ctx, after); err != nil || then.Health == was.Health {
			return nil, err // Only the clocks, or a Service's pods, differ.
		}
	}
	return &HealthChange{Before: was.Health, After: is.Health, Message: is.Message}, nil
}

func isManifest(o snapshot.Object, v health.Verdict) bool {
	return v.Health == health.Unknown && !o.Get("status").Exists()
}

// symptoms returns the changes of phase and conditions behind a change of health.
func (c *comparison) symptoms(a, b gjson.Result) []fields.Change {
	telling := func(path fields.Path) bool {
		return path.Under("status") && (len(path) == 1 || len(path) == 2 && path.Back(0) == "phase" ||
			path.Under("status", "conditions") && (len(path) < 4 || path.Back(0) == "status"))
	}
	changes := fields.Compare(a, b, fields.Options{Skip: func(path fields.Path) bool { return len(path) > 0 && (!telling(path) || c.ignores(path)) }})
	fields.SortByWeight(changes)
	return slices.DeleteFunc(changes, func(f fields.Change) bool { return f.Path[len(f.Path)-1].Item })
}

// setAsideIncomparable returns the changes that are sure, and notes the others.
func (c *comparison) setAsideIncomparable(p *pair, changes []fields.Change, before, after snapshot.Object) []fields.Change {
	return slices.DeleteFunc(changes, func(f fields.Change) bool {
		why := c.doubt(p, f, before, after)
		if why == "" {
			return false
		}
		if p.uncompared == nil {
			p.uncompared = &Uncompared{Object: p.Object, Reason: "not comparable: " + why}
		}
		p.uncompared.Fields = append(p.uncompared.Fields, f.Path)
		return true
	})
}

// doubt says why a difference may lie in the sources, and not in the cluster.
func (c *comparison) doubt(p *pair, f fields.Change, before, after snapshot.Object) string {
	m, n := c.before.Manifest(), c.after.Manifest()
	otherKeys := m.Redaction != nil && n.Redaction != nil && m.Redaction.KeyID != n.Redaction.KeyID
	oneSided := f.Before == nil || f.After == nil
	switch {
	case otherKeys && (f.Incomparable || isHiddenNumber(f.Before) && isHiddenNumber(f.After)):
		return "redacted under different keys"
	case f.Incomparable:
		return "redacted or masked in different ways"
	case oneSided && p.key.kind == snapshot.SecretKind && f.Path.Under("data") && m.Origin != n.Origin && before.Get("data").Exists() != after.Get("data").Exists():
		return "one source holds no data of Secrets"
	case oneSided && before.APIVersion != after.APIVersion && !c.All && !f.Path.Under("metadata") && !f.Path.Under("spec", "template"):
		return "read as " + before.APIVersion + " and as " + after.APIVersion
	}
	return ""
}

func isHiddenNumber(v fields.Value) bool {
	return gjson.ParseBytes(v).Type == gjson.Number && redact.Hidden(string(v))
}

// withhold takes a Secret's values out of its changes. Unless redaction has
// been over them, its annotations may hold copies.
func (c *comparison) withhold(changes []fields.Change) {
	raw := c.before.Manifest().Redaction == nil || c.after.Manifest().Redaction == nil
	for i := range changes {
		f := &changes[i]
		if f.Path.Under("type") || f.Path.Under("immutable") || f.Path.Under("metadata") && (!raw || !f.Path.Under("metadata", "annotations")) {
			continue
		}
		f.Lines = nil
		for _, value := range []*fields.Value{&f.Before, &f.After} {
			if *value != nil {
				*value = fields.Withheld()
			}
		}
	}
}

// describeAdded says who made each new object, and whether it is in trouble.
func (c *comparison) describeAdded(ctx context.Context) error {
	added := c.where(func(p *pair) bool { return p.stands() && p.Action == Added })
	var judging error
	err := c.eachBody(ctx, added, snapshot.Whole, func(p *pair, _, after snapshot.Object) {
		p.creditCreator(after)
		p.creditTemplateEditors(after)
		v, err := c.after.Health.Of(ctx, after)
		judging = cmp.Or(judging, err)
		if v.Health != health.Healthy && v.Health != health.Unknown {
			p.Health = &HealthChange{After: v.Health, Message: v.Message}
		}
	})
	return cmp.Or(err, judging)
}
