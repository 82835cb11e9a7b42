package skim_test

import (
	"testing"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/ohler55/ojg/jp"
	"github.com/ohler55/ojg/oj"

	"cmt/fixtures/build"
	"cmt/snapshot"
	"cmt/snapshot/jsonpath"
	"cmt/snapshot/pod"
)

// BenchmarkPods is the reason for this package. It reads every pod of the
// database in $CMT_BENCH_SOURCE, from the file to the answer, with skim and with
// the libraries that could take its place.
func BenchmarkPods(b *testing.B) {
	r := build.Large(b)
	run := func(name string, answer func(snapshot.Object) bool) {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				for o, err := range snapshot.Objects(b.Context(), r, snapshot.Query{Kind: snapshot.PodKind}, snapshot.Lean) {
					if err != nil || !answer(o) {
						b.Fatalf("no answer for %s: %v", o.Ref, err)
					}
				}
			}
		})
	}

	// Every import does this. The library only reads the fields, and derives nothing.
	var pods pod.Sequence
	run("facts/skim", func(o snapshot.Object) bool { return pods.Facts(o).Phase != "" })
	run("facts/json", func(o snapshot.Object) bool { return snapshot.Decode[slimPod](o).Status.Phase != "" })

	const images = "$.spec.containers[*].image"
	path, err := jsonpath.Parse(images)
	if err != nil {
		b.Fatal(err)
	}
	expression := jp.MustParseString(images)
	run("jsonpath/skim", func(o snapshot.Object) bool { return len(path.Find(o.JSON)) > 0 })
	run("jsonpath/ojg", func(o snapshot.Object) bool { return len(expression.Get(oj.MustParse(o.JSON))) > 0 })
}

// slimPod has most of the fields that [pod.Facts] reads.
type slimPod struct {
	Metadata struct {
		DeletionTimestamp string `json:"deletionTimestamp"`
	} `json:"metadata"`
	Spec struct {
		NodeName       string      `json:"nodeName"`
		InitContainers []container `json:"initContainers"`
		Containers     []container `json:"containers"`
	} `json:"spec"`
	Status struct {
		Phase      string `json:"phase"`
		PodIP      string `json:"podIP"`
		Conditions []struct {
			Type   string `json:"type"`
			Status string `json:"status"`
		} `json:"conditions"`
		InitContainerStatuses []containerStatus `json:"initContainerStatuses"`
		ContainerStatuses     []containerStatus `json:"containerStatuses"`
	} `json:"status"`
}

type container struct {
	Name      string         `json:"name"`
	Resources jsontext.Value `json:"resources"`
}

type containerStatus struct {
	Name         string         `json:"name"`
	Ready        bool           `json:"ready"`
	RestartCount int            `json:"restartCount"`
	State        jsontext.Value `json:"state"`
	LastState    jsontext.Value `json:"lastState"`
}
