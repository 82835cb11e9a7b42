package view

import (
	"cmt/analyze/triage"
	"cmt/snapshot"
)

// A Gist is a finding as every format introduces it.
type Gist struct {
	// Face is the object by which a user knows the finding, and Name is that
	// object as in "deploy/web".
	Face snapshot.Ref
	Name string
	// Replicas is "0/2" for a workload.
	Replicas string
	// Impact names what else is broken, the worst first and without pods.
	Impact []string
}

// GistOf returns the gist of a finding.
func GistOf(f triage.Finding) Gist {
	face := faceOf(f)
	return Gist{Face: face.Object, Name: shortName(face.Object), Replicas: ratio(face.State), Impact: impact(f)}
}
