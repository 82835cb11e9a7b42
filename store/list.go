package store

import (
	"context"
	"database/sql"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"golang.org/x/sync/errgroup"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"

	"cmt/snapshot"
)

// List implements [snapshot.Reader].
func (s *Snapshot) List(ctx context.Context, q snapshot.Query) ([]snapshot.Entry, error) {
	entries, err := s.list(ctx, q)
	if err == nil {
		err = s.checkCount(q, len(entries))
	}
	slices.SortFunc(entries, func(a, b snapshot.Entry) int { return snapshot.CompareRefs(a.Ref, b.Ref) })
	return entries, s.vouch(ctx, err)
}

func (s *Snapshot) list(ctx context.Context, q snapshot.Query) ([]snapshot.Entry, error) {
	query, err := s.selecting(ctx, entryColumns+" FROM version v", q)
	if err != nil {
		return nil, err
	}
	rows, err := s.scan(ctx, query, s.room(q), nil)
	if err != nil {
		return nil, err
	}
	return s.entries(ctx, rows)
}

// selecting returns a SELECT of the versions that q means. Label and owner
// sets are matched here, once each, and SQL then finds the objects with them.
func (s *Snapshot) selecting(ctx context.Context, columnsAndTables string, q snapshot.Query) (statement, error) {
	kinds := idList(s.typeIDs(snapshot.Canonical(q.Kind)))
	query := stmt("SELECT "+columnsAndTables+" WHERE "+inSnapshot, s.Number)
	if q.Name != "" {
		query.and("v.name = ?", q.Name)
	}

	matchers := map[string]func(string) bool{}
	if q.Labels != nil && !q.Labels.Empty() {
		matchers["labelset"] = func(set string) bool { return q.Labels.Matches(rawLabels(set)) }
	}
	if len(q.Owners) > 0 {
		matchers["ownerset"] = ownedByAny(sets.New(q.Owners...))
	}
	for table, matches := range matchers {
		candidates := stmt("SELECT id, value FROM "+table+" WHERE kind"+inList, kinds)
		if value := requiredValue(q.Labels); value != "" && table == "labelset" {
			// SQLite passes over a row sooner than it hands it on. An escape could hide the value.
			candidates.and(`(instr(value, ?) OR instr(value, '\'))`, value)
		}
		ids, err := s.matching(ctx, candidates, matches)
		if err != nil {
			return statement{}, err
		}
		query.and("v."+table+inList, ids)
	}

	if len(q.Namespaces) > 0 {
		ids, err := s.matching(ctx, stmt("SELECT id, value FROM namespace"), sets.New(q.Namespaces...).Has)
		if err != nil {
			return statement{}, err
		}
		query.and("v.namespace"+inList, ids)
	}
	// A set implies its kind, and makes the better index.
	if len(matchers) == 0 {
		query.and("v.kind"+inList, kinds)
	}
	return query, nil
}

// requiredValue returns a label value without which selector can't match, or "".
func requiredValue(selector labels.Selector) string {
	if selector == nil {
		return ""
	}
	requirements, _ := selector.Requirements()
	for _, r := range requirements {
		if value, required := selector.RequiresExactMatch(r.Key()); required {
			return value
		}
	}
	return ""
}

// typeIDs returns the rows of table kind for all versions of a canonical kind.
func (s *Snapshot) typeIDs(kind schema.GroupKind) []int64 {
	var ids []int64
	for id, t := range s.types {
		if t.ref().GroupKind() == kind {
			ids = append(ids, id)
		}
	}
	return ids
}

// matching returns the [idList] of a dictionary's values that match.
func (s *Snapshot) matching(ctx context.Context, values statement, matches func(string) bool) (string, error) {
	var ids []int64
	var id int64
	var value string
	err := values.each(ctx, s.db, func() error {
		if matches(value) {
			ids = append(ids, id)
		}
		return nil
	}, &id, &value)
	return idList(ids), err
}

// rawLabels lets a selector read labels from their JSON, without making a map.
type rawLabels string

func (r rawLabels) Lookup(label string) (value string, exists bool) {
	for k, v := range gjson.Parse(string(r)).ForEach {
		if k.Str == label {
			value, exists = v.String(), true
		}
	}
	return value, exists
}

func (r rawLabels) Has(label string) bool {
	_, exists := r.Lookup(label)
	return exists
}

func (r rawLabels) Get(label string) string {
	value, _ := r.Lookup(label)
	return value
}

func ownedByAny(owners sets.Set[types.UID]) func(string) bool {
	return func(set string) bool {
		for _, owner := range gjson.Parse(set).ForEach {
			if owners.Has(types.UID(owner.Get("uid").Str)) {
				return true
			}
		}
		return false
	}
}

const entryColumns = "v.id, v.kind, v.namespace, v.name, v.uid, v.created, v.labelset, v.ownerset"

// A versionRow holds entryColumns.
type versionRow struct {
	id, kind, namespace, labelset, ownerset int64
	name                                    string
	uid                                     []byte
	created                                 sql.NullInt64
}

// selectsAll reports whether q asks for every object of its kind.
func selectsAll(q snapshot.Query) bool {
	return q.Name == "" && len(q.Namespaces) == 0 && len(q.Owners) == 0 && (q.Labels == nil || q.Labels.Empty())
}

// room says how many results of q to make room for.
func (s *Snapshot) room(q snapshot.Query) int {
	const believed = 1 << 20 // of a manifest, which a stranger may have written
	if !selectsAll(q) {
		return 0
	}
	return max(0, min(s.manifest.Count(snapshot.Canonical(q.Kind)), believed))
}

// scan runs a statement that selects entryColumns. Any further columns go to
// more, and visit is then called for each row.
func (s *Snapshot) scan(ctx context.Context, query statement, room int, visit func(), more ...any) ([]versionRow, error) {
	rows := make([]versionRow, 0, room)
	var r versionRow
	dest := append([]any{&r.id, &r.kind, &r.namespace, &r.name, &r.uid, &r.created, &r.labelset, &r.ownerset}, more...)
	err := query.each(ctx, s.db, func() error {
		rows = append(rows, r)
		if visit != nil {
			visit()
		}
		return nil
	}, dest...)
	return rows, err
}

// entries resolves the ids in rows, keeping their order.
func (s *Snapshot) entries(ctx context.Context, rows []versionRow) ([]snapshot.Entry, error) {
	entries := make([]snapshot.Entry, len(rows))
	return entries, s.resolve(ctx, rows, func(i int) *snapshot.Entry { return &entries[i] })
}

// resolve fills in the entry of each row.
func (s *Snapshot) resolve(ctx context.Context, rows []versionRow, entry func(int) *snapshot.Entry) error {
	var parts errgroup.Group
	parts.Go(func() error {
		sets, err := lookUp(ctx, s.db, "labelset", rows, func(r *versionRow) int64 { return r.labelset }, parseLabels)
		for i := range rows {
			entry(i).Labels = sets[rows[i].labelset]
		}
		return err
	})
	parts.Go(func() error {
		sets, err := lookUp(ctx, s.db, "ownerset", rows, func(r *versionRow) int64 { return r.ownerset }, parseOwners)
		for i := range rows {
			entry(i).Owners = sets[rows[i].ownerset]
		}
		return err
	})
	parts.Go(func() error {
		namespaces, err := lookUp(ctx, s.db, "namespace", rows, func(r *versionRow) int64 { return r.namespace }, verbatim)
		for i, r := range rows {
			e := entry(i)
			e.Ref, e.ID, e.UID, e.Created = s.types[r.kind].ref(), r.id, unpackUID(r.uid), fromUnix(r.created)
			e.Namespace, e.Name = namespaces[r.namespace], r.name
		}
		return err
	})
	return parts.Wait()
}

func verbatim(text string) (string, error) { return text, nil }

func parseLabels(text string) (labels.Set, error) {
	set := make(labels.Set, strings.Count(text, ":"))
	for key, value := range gjson.Parse(text).ForEach {
		set[key.Str] = value.String()
	}
	return set, nil
}

func parseOwners(text string) ([]metav1.OwnerReference, error) {
	var owners []metav1.OwnerReference
	for _, fields := range gjson.Parse(text).ForEach {
		var owner metav1.OwnerReference
		for key, value := range fields.ForEach {
			switch isBool := value.IsBool(); {
			case key.Str == "apiVersion":
				owner.APIVersion = value.Str
			case key.Str == "kind":
				owner.Kind = value.Str
			case key.Str == "name":
				owner.Name = value.Str
			case key.Str == "uid":
				owner.UID = types.UID(value.Str)
			case key.Str == "controller" && isBool:
				owner.Controller = new(value.Bool())
			case key.Str == "blockOwnerDeletion" && isBool:
				owner.BlockOwnerDeletion = new(value.Bool())
			}
		}
		owners = append(owners, owner)
	}
	return owners, nil
}
