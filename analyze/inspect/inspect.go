// Package inspect answers the questions that kubectl asks of an object before
// it exposes, attaches to or autoscales it, whatever the object's kind.
package inspect

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"cmt/analyze/pods"
	"cmt/snapshot"
	"cmt/snapshot/workload"
)

// An Inspection is what there is to say of one object, and the JSON of
// "cmt inspect".
type Inspection struct {
	Object snapshot.Ref      `json:"object"`
	Labels map[string]string `json:"labels"`
	// Selector is in the syntax of -l. It is nil if the object selects no
	// pods, and empty if it selects all of its namespace.
	Selector *string `json:"selector"`
	// SelectorMap is nil where no plain map says the same.
	SelectorMap map[string]string `json:"selectorMap,omitzero"`
	Ports       []Port            `json:"ports"`
	// Protocols is as in "tcp:80,udp:53", and NodePorts likewise.
	Protocols string `json:"protocols"`
	NodePorts string `json:"nodePorts,omitempty"`
	// PodTemplate is that of TemplateFrom: the object, or the workload behind it.
	PodTemplate  jsontext.Value `json:"podTemplate,omitzero"`
	TemplateFrom *snapshot.Ref  `json:"templateFrom,omitzero"`
	AttachPod    *snapshot.Ref  `json:"attachPod,omitzero"`
	Expose       Verdict        `json:"expose"`
	Autoscale    Verdict        `json:"autoscale"`
	Notes        []string       `json:"notes"`
}

// Object inspects one object.
func Object(ctx context.Context, r snapshot.Reader, entry snapshot.Entry) (*Inspection, error) {
	o, err := snapshot.LoadOne(ctx, r, entry, snapshot.Lean)
	if err != nil {
		return nil, err
	}
	in := &Inspection{Object: o.Ref, Labels: entry.Labels.Set()}
	if err := in.setSelector(o); err != nil {
		return nil, err
	}
	in.setPorts(o)
	in.Expose = in.canExpose(o)
	if in.Autoscale, err = canAutoscale(ctx, r, o); err != nil {
		return nil, err
	}
	if template := podTemplate(o); template != nil {
		in.PodTemplate, in.TemplateFrom = template, &o.Ref
	}
	if kind := o.GroupKind(); !pods.CanHave(kind) || kind == snapshot.NodeKind || kind == snapshot.NamespaceKind {
		return in, nil
	}
	return in, in.followPods(ctx, r, entry)
}

func (in *Inspection) setSelector(o snapshot.Object) error {
	if !pods.CanHave(o.GroupKind()) {
		return nil // It may have a selector, but not one of pods.
	}
	selector := pods.SelectorOf(o)
	if o.GroupKind() == snapshot.PodKind && len(in.Labels) > 0 {
		// kubectl expose takes a pod's labels for the selector.
		selector = &metav1.LabelSelector{MatchLabels: maps.Clone(in.Labels)}
	}
	if selector == nil {
		return nil
	}
	matcher, err := pods.Matcher(selector)
	if err != nil {
		return fmt.Errorf("the selector of %s: %w", o.Ref, err)
	}
	in.Selector = new(matcher.String())
	if plain, err := metav1.LabelSelectorAsMap(selector); err == nil {
		in.SelectorMap = plain
	}
	return nil
}

// podTemplate returns the template from which an object makes pods, or for a
// pod, its labels and spec.
func podTemplate(o snapshot.Object) jsontext.Value {
	if o.GroupKind() == snapshot.PodKind {
		return jsontext.Value(o.Get(`{"metadata":{"labels":metadata.labels,"annotations":metadata.annotations},spec}`).Raw)
	}
	if template := workload.Template(o); template.Get("spec.containers").Exists() {
		return jsontext.Value(template.Raw)
	}
	return nil
}

func (in *Inspection) followPods(ctx context.Context, r snapshot.Reader, entry snapshot.Entry) error {
	own, err := pods.Of(ctx, r, entry)
	if err != nil {
		return err
	}
	attach, err := pods.ForAttach(ctx, r, own)
	if err != nil {
		return err
	}
	if attach != nil {
		in.AttachPod = &attach.Ref
	}
	if listing := r.Manifest().Coverage.Of(snapshot.PodKind, entry.Namespace); listing.State != snapshot.Complete {
		in.Notes = append(in.Notes, fmt.Sprintf("Pods may be missing (%s).", listing.Why()))
	}
	if entry.GroupKind() != snapshot.ServiceKind {
		return nil
	}
	return in.findBackend(ctx, r, entry, own, attach)
}

// findBackend sets the template of a Service to that of the workload behind it.
func (in *Inspection) findBackend(ctx context.Context, r snapshot.Reader, service snapshot.Entry, own []snapshot.Pod, best *snapshot.Pod) error {
	workloads, err := pods.NewWorkloads(ctx, r, []string{service.Namespace})
	if err != nil {
		return err
	}
	var backends []snapshot.Ref
	for _, p := range own {
		if backend := workloads.Of(p.Entry); !slices.Contains(backends, backend) {
			backends = append(backends, backend)
		}
	}
	if len(backends) > 1 {
		in.Notes = append(in.Notes, fmt.Sprintf("The Service's pods belong to %d workloads; the template is of one of them.", len(backends)))
	}
	if best == nil {
		return in.findIdleBackend(ctx, r, service.Namespace)
	}
	// The pod stands in for a workload that is not in the snapshot.
	for _, ref := range []snapshot.Ref{workloads.Of(best.Entry), best.Ref} {
		q := snapshot.Query{Kind: ref.GroupKind(), Namespaces: []string{ref.Namespace}, Name: ref.Name}
		for o, err := range snapshot.Objects(ctx, r, q, snapshot.Lean) {
			if template := podTemplate(o); err != nil || template != nil {
				in.PodTemplate, in.TemplateFrom = template, &o.Ref
				return err
			}
		}
	}
	return nil
}

// findIdleBackend looks for a workload with no pods, whose template the
// Service's selector matches.
func (in *Inspection) findIdleBackend(ctx context.Context, r snapshot.Reader, namespace string) error {
	if len(in.SelectorMap) == 0 {
		return nil
	}
	for _, kind := range []schema.GroupKind{
		snapshot.DeploymentKind, snapshot.StatefulSetKind, snapshot.DaemonSetKind, snapshot.ReplicationControllerKind, snapshot.ReplicaSetKind,
	} {
		for o, err := range snapshot.Objects(ctx, r, snapshot.Query{Kind: kind, Namespaces: []string{namespace}}, snapshot.Lean) {
			if err != nil {
				return err
			}
			if labels.SelectorFromValidatedSet(in.SelectorMap).Matches(pods.TemplateLabels(o)) {
				in.PodTemplate, in.TemplateFrom = podTemplate(o), &o.Ref
				return nil
			}
		}
	}
	return nil
}

// A Port is one port of a Service or of a container.
type Port struct {
	Name      string `json:"name,omitempty"`
	Protocol  string `json:"protocol"`
	Port      int64  `json:"port"`
	Container string `json:"container,omitempty"`
	HostPort  int64  `json:"hostPort,omitzero"`
	// TargetPort is a number or the name of a container's port.
	TargetPort string `json:"targetPort,omitempty"`
	NodePort   int64  `json:"nodePort,omitzero"`
}

func (in *Inspection) setPorts(o snapshot.Object) {
	if o.GroupKind() == snapshot.ServiceKind {
		for _, p := range o.Get("spec.ports").Array() {
			port := newPort(p, "port")
			port.TargetPort, port.NodePort = cmp.Or(p.Get("targetPort").String(), p.Get("port").String()), p.Get("nodePort").Int()
			in.Ports = append(in.Ports, port)
		}
	}
	spec := gjson.GetBytes(podTemplate(o), "spec")
	sidecars := spec.Get(`initContainers.#(restartPolicy=="Always")#`).Array()
	for _, container := range slices.Concat(spec.Get("containers").Array(), sidecars) {
		for _, p := range container.Get("ports").Array() {
			port := newPort(p, "containerPort")
			port.Container, port.HostPort = container.Get("name").Str, p.Get("hostPort").Int()
			in.Ports = append(in.Ports, port)
		}
	}
	in.Protocols = protocols(in.Ports, func(p Port) int64 { return p.Port })
	in.NodePorts = protocols(in.Ports, func(p Port) int64 { return p.NodePort })
}

func newPort(p gjson.Result, numberField string) Port {
	return Port{Name: p.Get("name").Str, Protocol: cmp.Or(p.Get("protocol").Str, "TCP"), Port: p.Get(numberField).Int()}
}

func protocols(ports []Port, number func(Port) int64) string {
	var list []string
	for _, p := range ports {
		if text := fmt.Sprintf("%s:%d", strings.ToLower(p.Protocol), number(p)); number(p) != 0 && !slices.Contains(list, text) {
			list = append(list, text)
		}
	}
	return strings.Join(list, ",")
}
