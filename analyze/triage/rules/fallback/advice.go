package fallback

import (
	"strings"

	"cmt/analyze/triage/rules/internal/facts"
)

// remedies are for the errors that any controller passes on from the API server, or from Go's
// network code. The first that fits is taken.
var remedies = []struct {
	marks  []string
	remedy string
}{
	{[]string{"failed calling webhook"}, "Bring back the webhook that the message names: its controller can't write."},
	{[]string{"denied the request"}, "Change what it applies to meet the admission policy that the message names."},
	{[]string{"exceeded quota"}, "Raise the quota that the message names, or ask for less."},
	{[]string{"is forbidden: user "}, "Grant the account that the message names the permission that it was refused."},
	{
		[]string{"no matches for kind", "ensure crds are installed"},
		"Install the CRD of the kind that the message names, or use a version that the cluster serves.",
	},
	{[]string{"field is immutable"}, "Undo the change of the immutable field, or have that object made anew."},
	{
		[]string{`" is invalid: `},
		"The API server rejects an object that its controller writes. Correct the field that the message names " +
			"in the spec, chart or bundle that it comes from; if none sets it, the controller is at fault.",
	},
	{[]string{"x509: "}, "Renew the certificate of the server that it calls, or give it the right CA and host name."},
	{[]string{"no such host"}, "Correct the host name that the message gives, or the DNS that should know it."},
	{
		[]string{"connection refused", "i/o timeout", "no route to host"},
		"Check that the address in the message is up, and that its controller may reach it.",
	},
	{[]string{`" not found`}, "Create what the message says is not found, or correct the name that refers to it."},
}

// remedyFor returns what to do about a controller's message, or otherwise if it is of no known sort.
func remedyFor(message, otherwise string) string {
	message = strings.ToLower(message)
	for _, r := range remedies {
		if facts.ContainsAny(message, r.marks...) {
			return r.remedy
		}
	}
	return otherwise
}
