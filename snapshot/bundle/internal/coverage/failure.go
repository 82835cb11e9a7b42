package coverage

import (
	"strings"

	"cmt/snapshot"
	"cmt/snapshot/bundle/internal/apitypes"
	"cmt/snapshot/catalog"
)

// causes puts the errors of collectors into our own words. Theirs can hold
// anything, a URL with a token included, so they are never repeated.
var causes = []struct {
	signs  []string
	state  snapshot.State
	reason string
}{
	{[]string{"forbidden"}, snapshot.Forbidden, "permission was denied"},
	{[]string{"unauthorized", "provide credentials", "must be logged in"}, snapshot.Forbidden,
		"the credentials were refused"},
	{[]string{"could not find the requested resource", "doesn't have a resource type", "no matches for"},
		snapshot.NotTaken, "the server did not serve it"},
	{[]string{"timeout", "timed out", "deadline exceeded"}, snapshot.Failed, "the request timed out"},
	{[]string{"connection", "no such host", "no route to host", "unable to connect"}, snapshot.Failed,
		"the connection failed"},
	{[]string{"unable to handle the request", "unavailable"}, snapshot.Failed, "the API was unavailable"},
	{[]string{"conversion webhook"}, snapshot.Failed, "its conversion webhook failed"},
	{[]string{"waiting to start"}, snapshot.Failed, "the container had not started"},
	{[]string{"unable to retrieve container logs"}, snapshot.Failed, "the node no longer had it"},
	{[]string{"not found", "notfound"}, snapshot.Failed, "it was not found"},
}

// OfFailure returns the verdict on a list whose query failed with message.
// Its reason is empty if the cause is none that we know.
func OfFailure(message string) Verdict {
	message = strings.ToLower(message)
	for _, cause := range causes {
		for _, sign := range cause.signs {
			if strings.Contains(message, sign) {
				return Verdict{State: cause.state, Reason: cause.reason}
			}
		}
	}
	return Verdict{State: snapshot.Failed}
}

// ForbiddenList picks the list out of the API server's words for a refusal:
// cannot list resource "pods" in API group "" in the namespace "shop".
func ForbiddenList(message string) (t catalog.Type, namespace string, found bool) {
	quotedAfter := func(words string) string {
		_, rest, _ := strings.Cut(message, words+` "`)
		quoted, _, _ := strings.Cut(rest, `"`)
		return quoted
	}
	plural := quotedAfter("cannot list resource")
	return apitypes.At(quotedAfter("in API group"), "", plural), quotedAfter("in the namespace"), plural != ""
}
