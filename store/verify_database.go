package store

import (
	"bytes"
	"context"
	"database/sql"
	"errors"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"cmt/snapshot"
	"cmt/store/internal/block"
)

// A verifier checks a database, in one transaction so that it sees no write.
type verifier struct {
	Verification
	tx querier
	// steps holds, by snapshot number, how the content differs from that before.
	steps map[int64]*tally
	// misleading holds the damaged snapshots whose readers might not notice.
	misleading map[int64]error
	// lastMisleading is the latest such damage found.
	lastMisleading error
}

func newVerifier(tx querier) *verifier {
	return &verifier{tx: tx, steps: map[int64]*tally{}, misleading: map[int64]error{}}
}

// A tally sums up the objects and files of a snapshot, or a change to them.
type tally struct {
	sum     checksum
	objects int
	// Damage is misleading unless a checksum shows it to whoever reads that part.
	damaged, misleading int
}

// A span is the snapshots that have a version or a file.
type span struct {
	added   int64
	removed sql.NullInt64
}

func (v *verifier) count(in span, part tally) {
	for sign, number := range map[int]sql.NullInt64{+1: {Int64: in.added, Valid: true}, -1: in.removed} {
		if !number.Valid {
			continue
		}
		if v.steps[number.Int64] == nil {
			v.steps[number.Int64] = new(tally)
		}
		v.steps[number.Int64].add(sign, part)
	}
}

func (t *tally) add(sign int, part tally) {
	t.sum.toggle(part.sum[:])
	t.objects += sign * part.objects
	t.damaged += sign * part.damaged
	t.misleading += sign * part.misleading
}

// failed records err if it is damage, and returns any other error.
func (v *verifier) failed(part *tally, err error) error {
	damage, ok := errors.AsType[damageError](err)
	if !ok {
		return err
	}
	v.problem(damage.how.Error())
	part.damaged = 1
	if !errors.Is(damage.how, block.ErrChecksum) {
		part.misleading, v.lastMisleading = 1, err
	}
	return nil
}

func verifyDatabase(ctx context.Context, path string) (Verification, error) {
	db, err := openForReading(ctx, path)
	if err != nil {
		return Verification{}, err
	}
	defer db.Close()
	tx, err := db.BeginTx(ctx, nil)
	if err != nil {
		return Verification{}, db.explain(err)
	}
	defer tx.Rollback()
	v := newVerifier(tx)
	err = v.run(ctx)
	return v.Verification, db.explain(err)
}

func (v *verifier) run(ctx context.Context) error {
	for _, check := range []func(context.Context) error{v.structure, v.objects, v.files, v.snapshots} {
		if err := check(ctx); err != nil {
			return err
		}
	}
	return nil
}

// structure checks SQLite's own trees. A fault there puts every snapshot in doubt.
func (v *verifier) structure(ctx context.Context) error {
	faults, err := column[string](ctx, v.tx, stmt("PRAGMA integrity_check(1)"))
	if err != nil || slices.Equal(faults, []string{"ok"}) {
		return err
	}
	fault := strings.Join(faults, "\n")
	var all tally
	err = v.failed(&all, damaged("SQLite finds a fault: %s", fault[strings.LastIndex(fault, "\n")+1:])) // under a heading
	v.count(span{}, all)
	return err
}

// An indexRow is all that the tables say of one version, in comparable form.
type indexRow struct {
	objectType
	namespace, name, uid, labels, owners, hash string
	created                                    time.Time
	// Those below are empty for anything but a pod.
	node, phase, ip, state, demand string
	lastRestart                    time.Time
}

// objects derives each row of the index again from its object.
func (v *verifier) objects(ctx context.Context) error {
	withPods, err := derivedIsCurrent(ctx, v.tx)
	if err != nil {
		return err
	}
	podColumns, podTables := "'', '', '', '', '', NULL", ""
	if withPods {
		podColumns = `ifnull(p.node, ''), ifnull(p.phase, ''), ifnull(p.ip, ''), ifnull(s.value, ''), ifnull(d.value, ''), p.last_restart`
		podTables = "LEFT JOIN pod p ON p.id = v.id LEFT JOIN pod_state s ON s.id = p.state LEFT JOIN pod_demand d ON d.id = p.demand"
	}
	query := stmt(`SELECT v.id, v.added, v.removed, ifnull(k.api_version, ''), ifnull(k.kind, ''), ifnull(n.value, '?'),
		v.name, v.uid, ifnull(l.value, ''), ifnull(o.value, ''), v.hash, v.created, ` + podColumns + ` FROM version v
		LEFT JOIN kind k ON k.id = v.kind LEFT JOIN namespace n ON n.id = v.namespace
		LEFT JOIN labelset l ON l.id = v.labelset AND l.kind = v.kind
		LEFT JOIN ownerset o ON o.id = v.ownerset AND o.kind = v.kind ` + podTables + " ORDER BY v.id")

	var id int64
	var in span
	var row indexRow
	var created, lastRestart sql.NullInt64
	var blocks inflater
	return query.each(ctx, v.tx, func() error {
		row.created, row.lastRestart = fromUnix(created), fromUnix(lastRestart)
		part := tally{objects: 1}
		part.sum.toggle([]byte(row.hash))
		body, err := blocks.object(ctx, v.tx, id, snapshot.Whole)
		if err == nil {
			err = checkRow(row, body, withPods)
		}
		err = v.failed(&part, err)
		v.count(in, part)
		return err
	}, &id, &in.added, &in.removed, &row.apiVersion, &row.kind, &row.namespace, &row.name, &row.uid, &row.labels, &row.owners,
		&row.hash, &created, &row.node, &row.phase, &row.ip, &row.state, &row.demand, &lastRestart)
}

func checkRow(got indexRow, body []byte, withPods bool) error {
	o, err := snapshot.NewObject(body, schema.GroupVersionKind{})
	if err != nil || !jsontext.Value(body).IsValid(snapshot.Tolerant) {
		return damaged("what is stored for the %.80s %.80q is not an object", got.kind, got.name)
	}
	row, _ := newPackedRow(o)
	want := indexRow{
		objectType: typeOf(o.Ref), namespace: o.Namespace, name: o.Name, uid: string(packUID(row.uid)),
		labels: row.labels, owners: row.owners, hash: string(row.hash[:]), created: fromUnix(row.created),
	}
	if withPods && o.GroupKind() == snapshot.PodKind {
		p := new(podRows).of(o)
		want.node, want.phase, want.ip, want.lastRestart = p.Node, string(p.Phase), p.IP, fromUnix(toUnix(p.LastRestart))
		want.state, want.demand = p.state, p.demand
	}
	if got != want {
		return damaged("the index is wrong about %s", o.Ref)
	}
	return nil
}

func (v *verifier) files(ctx context.Context) error {
	var name string
	var in span
	var hash []byte
	var content block.Sealed
	query := stmt(`SELECT name, added, removed, hash, ifnull(checksum, -1) & 0xffffffff, data
		FROM file LEFT JOIN content ON content.id = file.content`)
	return query.each(ctx, v.tx, func() error {
		var part tally
		part.sum.toggleFile(name, hash)
		data, err := content.Open()
		if sum := digestOf(data); err == nil && !bytes.Equal(sum[:], hash) {
			err = errors.New("hash does not match")
		}
		if err != nil {
			err = v.failed(&part, damaged("%s: %w", name, err))
		}
		v.count(in, part)
		return err
	}, &name, &in.added, &in.removed, &hash, &content.Checksum, &content.Data)
}

// snapshots holds what each snapshot has against what its manifest says.
func (v *verifier) snapshots(ctx context.Context) error {
	all, err := readHistory(ctx, v.tx)
	if err != nil {
		return err
	}
	if len(all) == 0 {
		return damaged("it holds no snapshot")
	}
	var running tally
	steps := slices.Sorted(maps.Keys(v.steps))
	for _, moment := range all {
		for ; len(steps) > 0 && steps[0] <= moment.Number; steps = steps[1:] {
			running.add(+1, *v.steps[steps[0]])
		}
		found := running
		if err := v.failed(&found, v.checkManifest(ctx, moment, found)); err != nil {
			return err
		}
		if found.misleading != 0 {
			v.misleading[moment.Number] = v.lastMisleading
		}
		if found.damaged != 0 {
			v.Damaged = append(v.Damaged, moment.Number)
		} else {
			v.Whole = append(v.Whole, moment.Number)
		}
	}
	return nil
}

func (v *verifier) checkManifest(ctx context.Context, moment snapshot.Moment, found tally) error {
	m, err := readManifest(ctx, v.tx, moment.Number)
	if damage, ok := errors.AsType[damageError](err); ok {
		return damaged("@%d: %w", moment.Number, damage.how)
	}
	switch {
	case errors.Is(err, snapshot.ErrPruned):
		return damaged("@%d is listed, and can't be found", moment.Number)
	case err != nil:
		return err
	case moment.Name != m.Name || !moment.CapturedAt.Equal(m.CapturedAt):
		return damaged("the index is wrong about the name or time of @%d", moment.Number)
	case found.objects != m.Objects():
		return damaged("@%d has %d objects, and was written with %d", moment.Number, found.objects, m.Objects())
	case m.Checksum != found.sum.text(m):
		return damaged("the objects and files of @%d do not match the checksum in its manifest", moment.Number)
	}
	return nil
}
