// Package describe runs kubectl's own describers on a snapshot, in process and
// with ages that count from the capture.
package describe

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/rest"
	kubectl "k8s.io/kubectl/pkg/describe"

	"cmt/analyze/listing"
	"cmt/report/apiserver"
	"cmt/report/term"
	"cmt/snapshot"
	"cmt/snapshot/catalog"
)

// A Description is what kubectl describe says of one object.
type Description struct {
	Object snapshot.Ref `json:"object"`
	// Text may hold control characters. Its dates are in [time.Local].
	Text string `json:"text"`
	// Warnings say where Text may mislead.
	Warnings []string `json:"warnings"`
}

// A Describer describes the objects of one snapshot, one at a time.
type Describer struct {
	reader   snapshot.Reader
	manifest *snapshot.Manifest
	api      *transport
	config   *rest.Config
	// byKind saves making some fifty clients for each object.
	byKind map[schema.GroupKind]kubectl.ResourceDescriber
}

// New returns a Describer of r's objects.
func New(ctx context.Context, r snapshot.Reader) (*Describer, error) {
	server, err := apiserver.New(ctx, r)
	if err != nil {
		return nil, err
	}
	api := &transport{server: server}
	return &Describer{
		reader: r, manifest: r.Manifest(), api: api, byKind: map[schema.GroupKind]kubectl.ResourceDescriber{},
		config: &rest.Config{Host: "http://snapshot.invalid", Transport: api, QPS: -1, WarningHandler: rest.NoWarnings{}},
	}, nil
}

// Each describes the objects that were found, and returns each of their warnings once.
func Each(
	ctx context.Context, r snapshot.Reader, found *listing.Result, showEvents bool, use func(Description) error,
) (warnings []string, _ error) {
	describer, err := New(ctx, r)
	if err != nil {
		return nil, err
	}
	for _, item := range found.Items {
		t, _ := found.Types.ByKind(item.GroupKind())
		var d Description
		if d, err = describer.Describe(ctx, t, item.Ref, showEvents); err != nil {
			break
		}
		warnings = append(warnings, d.Warnings...)
		if err = use(d); err != nil {
			break
		}
	}
	slices.Sort(warnings)
	return slices.Compact(warnings), err
}

// Print is [Each] that writes the descriptions as kubectl does.
func Print(
	ctx context.Context, w io.Writer, r snapshot.Reader, found *listing.Result, showEvents bool,
) (warnings []string, _ error) {
	separator := ""
	return Each(ctx, r, found, showEvents, func(d Description) error {
		_, err := io.WriteString(w, separator+term.SafeLines(d.Text))
		separator = "\n\n"
		return err
	})
}

// Describe describes an object of type t. One that doesn't fit the describer of
// its kind, being too old or masked by another tool, is shown field by field.
func (d *Describer) Describe(ctx context.Context, t catalog.Type, object snapshot.Ref, showEvents bool) (Description, error) {
	var warnings []string
	events := d.manifest.Coverage.Of(snapshot.EventKind)
	if showEvents && d.manifest.Count(snapshot.EventKind) == 0 && events.Lacking() {
		showEvents, warnings = false, append(warnings, "events were not captured in this snapshot: "+events.Why())
	}
	if t.Plural == "secrets" && d.manifest.Redaction != nil {
		warnings = append(warnings, "the sizes of a Secret's values are those after redaction")
	}
	if d.isPartial(ctx, object) {
		warnings = append(warnings, "this is rebuilt from kubectl's text, and what that did not show looks unset")
	}
	d.api.begin(ctx, t)
	var text string
	var err error
	own := d.describerOf(t.GroupKind())
	if own != nil {
		if text, err = d.run(own, object, showEvents); err != nil {
			warnings = append(warnings, fmt.Sprintf("%s is shown field by field, since kubectl's describer failed: %v", object, err))
		}
	}
	if own == nil || err != nil {
		if text, err = d.fieldByField(ctx, t, object, showEvents); err != nil {
			return Description{}, fmt.Errorf("%s: %w", object, err)
		}
	}
	if kind := t.GroupKind(); kind == snapshot.NamespaceKind || kind == snapshot.LimitRangeKind {
		text = sortLimits(text)
	}
	return Description{Object: object, Text: text, Warnings: append(warnings, d.api.warnings...)}, ctx.Err()
}

func (d *Describer) isPartial(ctx context.Context, object snapshot.Ref) bool {
	if d.manifest.Partial(object.GroupKind()) == 0 {
		return false
	}
	// An error comes again when the object is described.
	q := snapshot.Query{Kind: object.GroupKind(), Namespaces: []string{object.Namespace}, Name: object.Name}
	entries, _ := d.reader.List(ctx, q)
	return len(entries) > 0 && entries[0].Partial
}

func (d *Describer) fieldByField(ctx context.Context, t catalog.Type, object snapshot.Ref, showEvents bool) (string, error) {
	q := snapshot.Query{Kind: t.GroupKind(), Namespaces: []string{object.Namespace}, Name: object.Name}
	for o, err := range snapshot.Objects(ctx, d.reader, q, snapshot.Lean) {
		if err != nil {
			return "", err
		}
		d.api.generic = o.JSON
	}
	generic, ok := kubectl.GenericDescriberFor(&meta.RESTMapping{Resource: corev1.SchemeGroupVersion.WithResource("objects")}, d.config)
	if !ok {
		return "", fmt.Errorf("%s has no describer", t)
	}
	return d.run(generic, snapshot.Ref{Name: genericName}, showEvents)
}

// describerOf returns nil for a kind that has no describer of its own.
func (d *Describer) describerOf(kind schema.GroupKind) kubectl.ResourceDescriber {
	if _, tried := d.byKind[kind]; !tried {
		d.byKind[kind], _ = kubectl.DescriberFor(kind, d.config)
	}
	return d.byKind[kind]
}

// run repeats a description that took so long that its ages have moved on. The
// transport keeps its answers, so the next attempt is quick.
func (d *Describer) run(describer kubectl.ResourceDescriber, object snapshot.Ref, showEvents bool) (text string, err error) {
	defer func() {
		// Describers rely on the defaults that a server sets, which a manifest may lack.
		if fault := recover(); fault != nil {
			err = fmt.Errorf("a field that it needs is not set (%v)", fault)
		}
	}()
	const attempts = 3
	for range attempts {
		d.api.clock = clock{captured: d.manifest.CapturedAt, now: time.Now().Truncate(time.Microsecond)}
		text, err = describer.Describe(object.Namespace, object.Name, kubectl.DescriberSettings{ShowEvents: showEvents})
		if err != nil || d.api.clock.exact() {
			return text, err
		}
	}
	return text + "Note: ages may be too high by up to " + time.Since(d.api.clock.now).Truncate(time.Second).String() + ".\n", nil
}

// sortLimits orders the rows of each type of limit, which kubectl prints at random.
func sortLimits(text string) string {
	lines := strings.Split(text, "\n")
	heading := slices.IndexFunc(lines, func(line string) bool { return strings.HasSuffix(line, "Max Limit/Request Ratio") })
	if heading < 0 {
		return text
	}
	typeOf := func(line string) string {
		name, _, _ := strings.Cut(strings.TrimSpace(line), " ")
		return name
	}
	for rows := lines[heading+1:]; len(rows) > 0; {
		end := slices.IndexFunc(rows, func(row string) bool { return typeOf(row) != typeOf(rows[0]) })
		if end < 0 {
			break
		}
		slices.Sort(rows[:end])
		rows = rows[end:]
	}
	return strings.Join(lines, "\n")
}

// Template describes the JSON of a pod template, as kubectl rollout history does.
func Template(template string) string {
	var text strings.Builder
	aligned := tabwriter.NewWriter(&text, 0, 8, 2, ' ', 0)
	decoded := snapshot.Decode[corev1.PodTemplateSpec](snapshot.Object{JSON: []byte(template)})
	kubectl.DescribePodTemplate(decoded, kubectl.NewPrefixWriter(aligned))
	_ = aligned.Flush() // A builder can't fail.
	return text.String()
}
