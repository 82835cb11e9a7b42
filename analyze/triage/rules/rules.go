// Package rules gathers the built-in rules of triage. Each topic is a package
// below it, and docs/writing-rules.md says how to add a rule to one.
package rules

import (
	"slices"

	"cmt/analyze/triage"
	"cmt/analyze/triage/rules/admission"
	"cmt/analyze/triage/rules/call"
	"cmt/analyze/triage/rules/container"
	"cmt/analyze/triage/rules/controlplane"
	"cmt/analyze/triage/rules/deletion"
	"cmt/analyze/triage/rules/extension"
	"cmt/analyze/triage/rules/fallback"
	"cmt/analyze/triage/rules/job"
	"cmt/analyze/triage/rules/kept"
	"cmt/analyze/triage/rules/missing"
	"cmt/analyze/triage/rules/network"
	"cmt/analyze/triage/rules/node"
	"cmt/analyze/triage/rules/pack"
	"cmt/analyze/triage/rules/past"
	"cmt/analyze/triage/rules/platform"
	"cmt/analyze/triage/rules/pod"
	"cmt/analyze/triage/rules/policy"
	"cmt/analyze/triage/rules/release"
	"cmt/analyze/triage/rules/signature"
	"cmt/analyze/triage/rules/storage"
	"cmt/analyze/triage/rules/workload"
)

// All returns the built-in rules and then the user's own, in the order in which they are listed to users.
func All(own ...*pack.Rule) []triage.Rule {
	return slices.Concat(
		node.Rules(), missing.Rules(), container.Rules(), deletion.Rules(), pod.Rules(), extension.Rules(),
		admission.Rules(), workload.Rules(), job.Rules(), release.Rules(), policy.Rules(), network.Rules(), call.Rules(),
		storage.Rules(), controlplane.Rules(), platform.Rules(), past.Rules(), kept.Rules(), fallback.Rules(),
		[]triage.Rule{signature.PortConflict()}, pack.Compile(slices.Concat(signature.Rules(), own)),
	)
}
