package view

import (
	"cmp"
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/labels"

	"cmt/analyze/inspect"
	"cmt/report/term"
	"cmt/snapshot/jsonpath"
)

const none = "<none>"

// Inspection prints what there is to say of one object.
func Inspection(s term.Screen, in *inspect.Inspection) error {
	table := term.Table{Wrap: true}
	add := func(label, value string) {
		if value != "" {
			table.AddCells(term.Cell{Text: label, Color: term.Dim}, term.Cell{Text: value})
		}
	}
	add("Object", in.Object.String())
	labelText := labels.Set(in.Labels).String()
	if s.Width > 0 {
		labelText = strings.ReplaceAll(labelText, ",", ", ") // so that it can be wrapped
	}
	add("Labels", cmp.Or(labelText, none))
	switch {
	case in.Selector == nil:
		add("Selector", none)
	case *in.Selector == "":
		add("Selector", "<every pod of the namespace>")
	default:
		add("Selector", *in.Selector)
		add("As a map", cmp.Or(labels.Set(in.SelectorMap).String(), "<no map says the same>"))
	}
	add("Ports", cmp.Or(in.Protocols, none))
	add("Node ports", in.NodePorts)
	if in.AttachPod != nil {
		add("Attach picks", "pod/"+in.AttachPod.Name)
	}
	add("Can be exposed", verdict(in.Expose))
	add("Can be autoscaled", verdict(in.Autoscale))
	for _, note := range in.Notes {
		add("Note", note)
	}
	table.Print(s)
	if in.PodTemplate == nil {
		return nil
	}

	template, err := term.YAML(jsonpath.Decode(in.PodTemplate))
	if err != nil {
		return fmt.Errorf("the pod template of %s: %w", in.TemplateFrom, err)
	}
	fmt.Fprintln(s)
	s.Paragraph(term.Bold, "Pod template of "+in.TemplateFrom.String())
	for line := range strings.Lines(string(template)) {
		fmt.Fprint(s, "  "+line)
	}
	return nil
}

func verdict(v inspect.Verdict) string {
	switch {
	case v.Possible == nil:
		return "unknown: " + v.Reason
	case !*v.Possible:
		return "no: " + v.Reason
	case v.Reason != "":
		return "yes, " + v.Reason
	}
	return "yes"
}
