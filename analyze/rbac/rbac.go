// Package rbac says who may do what, from a snapshot's roles and bindings, as the
// API server's RBAC authorizer would.
package rbac

import (
	"cmp"
	"context"
	"iter"
	"slices"

	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"cmt/snapshot"
)

// An Authorizer holds the roles and bindings of one snapshot. It is safe for concurrent use.
type Authorizer struct {
	coverage snapshot.Coverage
	// bindings has the ClusterRoleBindings first, as the API server visits them.
	bindings []*binding
	roles    []*role

	bindingByKey map[key]*binding
	roleByKey    map[key]*role
	byHolder     map[holder][]*binding
	// opaque holds the bindings that don't show their subjects or role, by their scope.
	opaque map[string][]*binding
}

// A key tells one role, or one binding, from the others.
type key struct{ kind, namespace, name string }

// keyOf puts a manifest without a namespace where kubectl would.
func keyOf(r snapshot.Ref) key {
	if r.Kind == snapshot.RoleKind.Kind || r.Kind == snapshot.RoleBindingKind.Kind {
		return key{r.Kind, cmp.Or(r.Namespace, metav1.NamespaceDefault), r.Name}
	}
	return key{r.Kind, "", r.Name}
}

// A holder is a user or group in a namespace, or with none, in the whole cluster.
type holder struct {
	principal
	scope string
}

type role struct {
	snapshot.Ref
	rules []rbacv1.PolicyRule
	// opaque says that the source does not show the rules.
	opaque  bool
	applied bool
	labels  labels.Set
	// aggregation is nil unless the role collects the rules of others, which are its sources.
	aggregation *rbacv1.AggregationRule
	sources     []*role
}

type binding struct {
	snapshot.Ref
	// scope is the namespace in which it grants, or "" for the whole cluster.
	scope    string
	subjects []Subject
	roleRef  snapshot.Ref
	// role is nil if the snapshot lacks it.
	role   *role
	opaque bool
}

func (b *binding) rules() []rbacv1.PolicyRule {
	if b.role == nil {
		return nil
	}
	return b.role.rules
}

func (b *binding) reaches(namespace string) bool { return b.scope == "" || b.scope == namespace }

// Load reads all roles and bindings.
func Load(ctx context.Context, r snapshot.Reader) (*Authorizer, error) {
	roles, err := readAll(ctx, r, readRole, snapshot.ClusterRoleKind, snapshot.RoleKind)
	if err != nil {
		return nil, err
	}
	bindings, err := readAll(ctx, r, readBinding, snapshot.ClusterRoleBindingKind, snapshot.RoleBindingKind)
	if err != nil {
		return nil, err
	}
	a := &Authorizer{
		roles: roles, roleByKey: make(map[key]*role, len(roles)),
		bindings: bindings, bindingByKey: make(map[key]*binding, len(bindings)),
		byHolder: map[holder][]*binding{}, opaque: map[string][]*binding{},
	}
	for _, l := range r.Manifest().Coverage {
		if l.Group == rbacv1.GroupName {
			a.coverage = append(a.coverage, l)
		}
	}
	for _, role := range roles {
		a.roleByKey[keyOf(role.Ref)] = role
	}
	aggregate(roles)
	for _, b := range bindings {
		a.index(b)
	}
	return a, nil
}

func (a *Authorizer) index(b *binding) {
	a.bindingByKey[keyOf(b.Ref)] = b
	b.role = a.roleByKey[keyOf(b.roleRef)]
	if b.opaque {
		a.opaque[b.scope] = append(a.opaque[b.scope], b)
	}
	for _, s := range b.subjects {
		h := holder{s.principal(), b.scope}
		a.byHolder[h] = append(a.byHolder[h], b)
	}
}

func readAll[T any](
	ctx context.Context, r snapshot.Reader, read func(snapshot.Entry, snapshot.Object) T, kinds ...schema.GroupKind,
) ([]T, error) {
	var entries []snapshot.Entry
	for _, kind := range kinds {
		listed, err := r.List(ctx, snapshot.Query{Kind: kind})
		if err != nil {
			return nil, err
		}
		entries = append(entries, listed...)
	}
	all := make([]T, len(entries))
	err := snapshot.ScanEach(ctx, r, snapshot.Pointers(entries), func(i int, o snapshot.Borrowed) {
		all[i] = read(entries[i], o.Object())
	})
	return all, err
}

func readRole(e snapshot.Entry, o snapshot.Object) *role {
	r := &role{Ref: e.Ref, labels: e.Labels.Set(), applied: e.Applied(), opaque: !o.Shows("rules")}
	if r.opaque {
		return r
	}
	body := snapshot.Decode[struct {
		Rules       []rbacv1.PolicyRule     `json:"rules"`
		Aggregation *rbacv1.AggregationRule `json:"aggregationRule"`
	}](o)
	r.rules = body.Rules
	if r.Kind == snapshot.ClusterRoleKind.Kind {
		r.aggregation = body.Aggregation
	}
	return r
}

func readBinding(e snapshot.Entry, o snapshot.Object) *binding {
	body := snapshot.Decode[struct {
		Subjects []Subject      `json:"subjects"`
		RoleRef  rbacv1.RoleRef `json:"roleRef"`
	}](o)
	shown := o.Shown()
	b := &binding{Ref: e.Ref, scope: keyOf(e.Ref).namespace}
	b.opaque = !shown.Has("subjects.name") || !shown.Has("roleRef.name")
	b.roleRef = snapshot.Ref{APIVersion: e.APIVersion, Kind: body.RoleRef.Kind, Name: body.RoleRef.Name}
	if b.roleRef.Kind == snapshot.RoleKind.Kind {
		b.roleRef.Namespace = b.scope
	}
	if b.opaque {
		return b
	}
	for _, s := range body.Subjects {
		if s.Kind == rbacv1.ServiceAccountKind {
			s.Namespace = cmp.Or(s.Namespace, b.scope)
		} else {
			s.Namespace = ""
		}
		b.subjects = append(b.subjects, s)
	}
	return b
}

// scopesOf returns the scopes whose bindings count in a namespace.
func scopesOf(namespace string) []string { return slices.Compact([]string{"", namespace}) }

// held yields each binding that gives u something in a namespace, once, with the subject that stands for u.
func (a *Authorizer) held(u User, namespace string) iter.Seq2[*binding, Subject] {
	return func(yield func(*binding, Subject) bool) {
		seen := map[*binding]bool{}
		subjects := u.subjects()
		for _, scope := range scopesOf(namespace) {
			for _, s := range subjects {
				for _, b := range a.byHolder[holder{s.principal(), scope}] {
					if !seen[b] && !yield(b, s) {
						return
					}
					seen[b] = true
				}
			}
		}
	}
}

// IsRoleOrBinding reports whether objects of a kind have a say in who may do what.
func IsRoleOrBinding(kind schema.GroupKind) bool {
	return slices.Contains([]schema.GroupKind{
		snapshot.RoleKind, snapshot.ClusterRoleKind, snapshot.RoleBindingKind, snapshot.ClusterRoleBindingKind,
	}, kind)
}
