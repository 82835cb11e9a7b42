// Package health gives any object one verdict and the reason for it. Built-in
// kinds have exact rules. Custom resources are read by the conventions that
// operators share, with a [Table] of exceptions.
//
// A verdict rests on the object alone, and for a Service on its pods too. What
// only triage can see comes in as [Faults].
package health

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tidwall/gjson"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/duration"

	"cmt/snapshot"
)

// Status is how an object is doing.
type Status string

// The statuses. Their spelling is part of the JSON output.
const (
	// Healthy is doing what was asked of it, or has nothing to do.
	Healthy Status = "Healthy"
	// Progressing is on its way, and nothing says that it won't arrive.
	Progressing Status = "Progressing"
	// Suspended was stopped on purpose.
	Suspended Status = "Suspended"
	// Degraded has failed, in whole or in part, or is long overdue.
	Degraded Status = "Degraded"
	// Unknown says nothing of itself that can be judged.
	Unknown Status = "Unknown"
)

// Statuses lists the statuses, the one that most needs attention first.
func Statuses() []Status { return []Status{Degraded, Progressing, Suspended, Unknown, Healthy} }

// ParseStatus reads the name of a status, in any letter case.
func ParseStatus(text string) (Status, error) {
	for _, s := range Statuses() {
		if strings.EqualFold(strings.TrimSpace(text), string(s)) {
			return s, nil
		}
	}
	return "", fmt.Errorf("%q is not Healthy, Progressing, Suspended, Degraded or Unknown", text)
}

// ParseStatuses is [ParseStatus] for several, with commas.
func ParseStatuses(text string) ([]Status, error) {
	var statuses []Status
	for name := range strings.SplitSeq(text, ",") {
		status, err := ParseStatus(name)
		if err != nil {
			return nil, err
		}
		statuses = append(statuses, status)
	}
	return statuses, nil
}

// A Verdict is a status with its reason.
type Verdict struct {
	Health  Status `json:"health"`
	Message string `json:"message"`
}

func (s Status) because(format string, args ...any) Verdict {
	return Verdict{Health: s, Message: fmt.Sprintf(format, args...)}
}

// How long a state may last before it counts as a fault.
const (
	// briefOutage is for something that worked and has stopped.
	briefOutage = 30 * time.Second
	// startupTimeout is for something that is starting, or being deleted.
	startupTimeout = 5 * time.Minute
	// operatorTimeout is for what an operator builds, which may be a whole cluster.
	operatorTimeout = 2 * time.Hour
)

// An Evaluator gives verdicts on the objects of one snapshot. It is safe for
// concurrent use.
type Evaluator struct {
	reader snapshot.Reader
	table  Table
	// methods caches a *method for each kind.
	methods sync.Map
	// trueClock caches [snapshot.HasTrueClock].
	trueClock  atomic.Pointer[bool]
	neighbours atomic.Pointer[neighbours]
}

// NewEvaluator returns the evaluator of a snapshot. If the time of the capture is
// unknown, nothing is found overdue. With the zero Table only the general rules apply.
func NewEvaluator(r snapshot.Reader, table Table) *Evaluator {
	return &Evaluator{reader: r, table: table}
}

// Of judges one object, whatever its shape. An error is one in reading the snapshot.
func (e *Evaluator) Of(ctx context.Context, o snapshot.Object) (Verdict, error) {
	item, err := e.judge(ctx, o)
	return item.Verdict, err
}

// OfCustom is Of for a custom resource, whose verdict needs nothing else of the snapshot.
func (e *Evaluator) OfCustom(o snapshot.Object) Verdict { return e.judgeAlone(o).Verdict }

// IsConfigured reports whether the user's table has an entry for one of the kinds, or with none, for any.
func (e *Evaluator) IsConfigured(kinds ...schema.GroupKind) bool {
	own := Table{entries: e.table.entries[:e.table.added]}
	return len(kinds) == 0 && len(own.entries) > 0 ||
		slices.ContainsFunc(kinds, func(kind schema.GroupKind) bool { return len(own.entriesFor(kind)) > 0 })
}

// DegradedByTable reports whether it is the table that makes an object Degraded.
func (e *Evaluator) DegradedByTable(o snapshot.Object) bool {
	item := e.judgeAlone(o)
	return item.Health == Degraded &&
		(item.byTable || NewEvaluator(e.reader, DefaultTable()).judgeAlone(o).Health != Degraded)
}

func (e *Evaluator) judge(ctx context.Context, o snapshot.Object) (item Item, err error) {
	item = e.judgeAlone(o)
	switch kind := o.GroupKind(); {
	case item.byTable:
	case kind == snapshot.ServiceKind && item.Health == Healthy:
		item.Verdict, err = e.byPods(ctx, o, item.Verdict)
	case kind == snapshot.PodKind && item.Health == Progressing:
		item.Verdict, err = e.ifYoung(ctx, item.Verdict)
	}
	return item, err
}

func (e *Evaluator) judgeAlone(o snapshot.Object) Item {
	s, how := newSubject(o, e.reader.Manifest()), e.methodFor(o.GroupKind())
	if v, deleted := s.deletion(); deleted {
		return Item{Object: o.Ref, Verdict: v}
	}
	if v, found := how.entries.verdict(s); found {
		return Item{Object: o.Ref, Verdict: v, byTable: true}
	}
	s.meanings = how.meanings
	if o.Partial() {
		return Item{Object: o.Ref, Verdict: e.judgePartial(s, how.rule)}
	}
	return Item{Object: o.Ref, Verdict: how.rule(s)}
}

// ifYoung returns the verdict on a starting pod, unless it may have been stuck for any time.
func (e *Evaluator) ifYoung(ctx context.Context, v Verdict) (Verdict, error) {
	if e.trueClock.Load() == nil {
		trueClock, err := snapshot.HasTrueClock(ctx, e.reader)
		if err != nil {
			return Verdict{}, err
		}
		e.trueClock.Store(&trueClock)
	}
	if *e.trueClock.Load() {
		return v, nil
	}
	return Unknown.because("for an unknown time: %s", v.Message), nil
}

// A method is how the objects of one kind are judged.
type method struct {
	entries  entries
	meanings map[string]meaning
	rule     rule
}

func (e *Evaluator) methodFor(kind schema.GroupKind) *method {
	known, found := e.methods.Load(kind)
	if !found {
		entries := e.table.entriesFor(kind)
		known, _ = e.methods.LoadOrStore(kind, &method{entries: entries, meanings: entries.meanings(), rule: ruleFor(kind)})
	}
	return known.(*method)
}

// A subject is an object that is being judged.
type subject struct {
	snapshot.Object
	meta, spec, status gjson.Result
	conditions         snapshot.Conditions
	// meanings overrides what the names of condition types suggest.
	meanings map[string]meaning
	clock    snapshot.Clock
	skew     time.Duration
}

func newSubject(o snapshot.Object, m *snapshot.Manifest) *subject {
	s := &subject{Object: o, clock: snapshot.Clock{Now: m.CapturedAt}, skew: m.ClockSkew()}
	cursor := o.Skim()
	for key := range cursor.Members() {
		switch key {
		case "metadata":
			s.meta = cursor.Value()
		case "spec":
			s.spec = cursor.Value()
		case "status":
			s.status = cursor.Value()
		}
	}
	s.conditions = snapshot.ReadConditions(s.status.Get("conditions"))
	return s
}

// hasStatus tells an object that a controller has seen from a manifest.
func (s *subject) hasStatus() bool { return !isEmpty(s.status) || s.Partial() && !s.Omits("status") }

var noStatus = Verdict{Health: Unknown, Message: "reports no status"}

func (s *subject) created() time.Time { return s.meta.Get("creationTimestamp").Time() }

// outdated is the verdict on a status that its controller has yet to renew.
func (s *subject) outdated() (Verdict, bool) {
	behind := s.Outdated(snapshot.Condition{Generation: s.status.Get("observedGeneration").String()})
	return Progressing.because("the status %s", behind), behind != ""
}

// waiting is the verdict on a state that should pass: Progressing at first,
// and Degraded once it has lasted for longer than limit.
func (s *subject) waiting(since time.Time, limit time.Duration, message string) Verdict {
	if s.clock.Beyond(since, limit) {
		return Degraded.because("for %s: %s", duration.HumanDuration(s.clock.Now.Sub(since)), message)
	}
	return Verdict{Progressing, message}
}

// deletion judges an object that is being deleted. A pod's deletionTimestamp
// is the end of its grace period, so a slow shutdown is not overdue; nor is a
// teardown whose conditions are still changing.
func (s *subject) deletion() (Verdict, bool) {
	due := s.meta.Get("deletionTimestamp").Time()
	if due.IsZero() {
		return Verdict{}, false
	}
	parts := []string{"being deleted"}
	if finalizers := texts(s.meta.Get("finalizers")); len(finalizers) > 0 {
		parts[0] += ", held by " + strings.Join(finalizers, ", ")
	}
	for _, c := range s.conditions {
		if due = latest(due, c.Since); c.IsTrue() && s.GroupKind() == snapshot.NamespaceKind {
			parts = append(parts, c.Explanation())
		}
	}
	return s.waiting(due, startupTimeout, strings.Join(parts, "; ")), true
}

// isEmpty reports whether v is null or empty, or has only such members, as
// {"loadBalancer": {}} has.
func isEmpty(v gjson.Result) bool {
	if v.Type != gjson.JSON {
		return v.String() == ""
	}
	for _, member := range v.ForEach {
		if strings.Trim(member.Raw, `{}[]" `) != "" && member.Type != gjson.Null {
			return false
		}
	}
	return true
}

// texts returns the strings of a list.
func texts(list gjson.Result) []string {
	var all []string
	for _, element := range list.Array() {
		if element.Str != "" {
			all = append(all, element.Str)
		}
	}
	return all
}

// firstText returns the first of an object's named members that holds text.
func firstText(object gjson.Result, keys ...string) string {
	for _, key := range keys {
		if text := strings.TrimSpace(object.Get(key).Str); text != "" {
			return text
		}
	}
	return ""
}
