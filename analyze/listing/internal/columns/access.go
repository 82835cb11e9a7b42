package columns

import (
	"cmp"
	"strings"
	"time"
)

var roleBinding = []Column{
	name(),
	computed("Role", func(r Row) string { return r.text("roleRef.kind") + "/" + r.text("roleRef.name") }),
	age(),
	subjects("User").wide(), subjects("Group").wide(), subjects("ServiceAccount").wide(),
}

func subjects(kind string) Column {
	return computed(kind+"s", func(r Row) string {
		var names []string
		for _, subject := range r.get(`subjects.#(kind=="` + kind + `")#`).Array() {
			name := subject.Get("name").String()
			if kind == "ServiceAccount" {
				name = subject.Get("namespace").String() + "/" + name
			}
			names = append(names, name)
		}
		return strings.Join(names, ", ")
	})
}

var certificateSigningRequest = []Column{
	name(),
	age(),
	textOr("SignerName", "spec.signerName", none),
	text("Requestor", "spec.username"),
	computed("RequestedDuration", func(r Row) measure {
		if seconds := r.get("spec.expirationSeconds"); isSet(seconds) {
			return lasting(time.Duration(seconds.Int()) * time.Second)
		}
		return measure{text: none}
	}),
	computed("Condition", signingState),
}

func signingState(r Row) string {
	state := "Pending"
	for _, decision := range []string{"Approved", "Denied"} {
		if isSet(r.condition(decision)) {
			state = decision
		}
	}
	if isSet(r.condition("Failed")) {
		state += ",Failed"
	}
	if r.text("status.certificate") != "" {
		state += ",Issued"
	}
	return state
}

// podSecurityPolicy gives the table of 1.24, the last release to serve the kind.
func podSecurityPolicy() []Column {
	list := func(heading, path string) Column {
		return computed(heading, func(r Row) string { return commas(each(r.get(path), "")) })
	}
	return []Column{
		name(),
		boolean("Priv", "spec.privileged"),
		list("Caps", "spec.allowedCapabilities"),
		text("SELinux", "spec.seLinux.rule"),
		text("RunAsUser", "spec.runAsUser.rule"),
		text("FsGroup", "spec.fsGroup.rule"),
		text("SupGroup", "spec.supplementalGroups.rule"),
		boolean("ReadOnlyRootFs", "spec.readOnlyRootFilesystem"),
		list("Volumes", "spec.volumes"),
	}
}

var webhookConfiguration = []Column{name(), count("Webhooks", "webhooks"), age()}

var validatingPolicy = admissionPolicy(count("Validations", "spec.validations"))
var mutatingPolicy = admissionPolicy(count("Mutations", "spec.mutations"))

func admissionPolicy(rules Column) []Column {
	paramKind := computed("ParamKind", func(r Row) string {
		if !isSet(r.get("spec.paramKind")) {
			return unset
		}
		return r.text("spec.paramKind.apiVersion") + "/" + r.text("spec.paramKind.kind")
	})
	return []Column{name(), rules, paramKind, age()}
}

func policyBinding() []Column {
	paramRef := computed("ParamRef", func(r Row) string {
		if name := r.text("spec.paramRef.name"); name != "" {
			return cmp.Or(r.text("spec.paramRef.namespace"), "*") + "/" + name
		}
		if selector := labelSelector(r.get("spec.paramRef.selector")); selector != nil {
			return selector.String() // Go syntax, as the server prints it
		}
		return unset
	})
	return []Column{name(), text("PolicyName", "spec.policyName"), paramRef, age()}
}
