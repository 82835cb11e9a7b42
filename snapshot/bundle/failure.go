package bundle

import (
	"cmp"
	"strings"

	"cmt/snapshot"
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
	{[]string{"unauthorized", "provide credentials", "must be logged in"}, snapshot.Forbidden, "the credentials were refused"},
	{[]string{"could not find the requested resource", "doesn't have a resource type", "no matches for"}, snapshot.NotTaken, "the server did not serve it"},
	{[]string{"timeout", "timed out", "deadline exceeded"}, snapshot.Failed, "the request timed out"},
	{[]string{"connection", "no such host", "no route to host", "unable to connect"}, snapshot.Failed, "the connection failed"},
	{[]string{"unable to handle the request", "unavailable"}, snapshot.Failed, "the API was unavailable"},
	{[]string{"conversion webhook"}, snapshot.Failed, "its conversion webhook failed"},
	{[]string{"waiting to start"}, snapshot.Failed, "the container had not started"},
	{[]string{"unable to retrieve container logs"}, snapshot.Failed, "the node no longer had it"},
	{[]string{"not found", "notfound"}, snapshot.Failed, "it was not found"},
}

// judgeFailure returns the verdict on a list whose query failed with message.
// Its reason is empty if the cause is none that we know.
func judgeFailure(message string) verdict {
	message = strings.ToLower(message)
	for _, cause := range causes {
		for _, sign := range cause.signs {
			if strings.Contains(message, sign) {
				return verdict{state: cause.state, reason: cause.reason}
			}
		}
	}
	return verdict{state: snapshot.Failed}
}

// failed reports that what went wrong, and why if the collector's message tells.
func (r *reading) failed(file string, line int, what, message string) {
	if reason := judgeFailure(message).reason; reason != "" {
		what += ": " + reason
	}
	r.remark(file, line, what)
}

// listFailed records that the collector could not list t, as told in a file.
func (r *reading) listFailed(file string, line int, t catalog.Type, namespace, message string) {
	t = r.types.complete(t)
	what := "a resource"
	if isName(t.Plural) && isName(t.String()) {
		what = t.String()
		v := judgeFailure(message)
		v.reason = cmp.Or(v.reason, "see "+file)
		r.cover(t, namespace, v)
	}
	if isName(namespace) {
		what += " in namespace " + namespace
	}
	r.failed(file, line, "could not list "+what, message)
}

// collectorFailed records an error that is about no list in particular.
func (r *reading) collectorFailed(file string, line int, message string) {
	r.failed(file, line, "the collector reports an error", message)
}

// forbiddenList picks the list out of the API server's words for a refusal:
// cannot list resource "pods" in API group "" in the namespace "shop".
func forbiddenList(message string) (t catalog.Type, namespace string, found bool) {
	quotedAfter := func(words string) string {
		_, rest, _ := strings.Cut(message, words+` "`)
		quoted, _, _ := strings.Cut(rest, `"`)
		return quoted
	}
	plural := quotedAfter("cannot list resource")
	return typeAt(quotedAfter("in API group"), "", plural), quotedAfter("in the namespace"), plural != ""
}

// scanErrorLog reports the errors in a collector's free text, and records the
// lists that it was refused.
func (r *reading) scanErrorLog(file, text string) {
	number, reported := 0, 0
	for line := range strings.Lines(text) {
		number++
		if t, namespace, found := forbiddenList(line); found {
			r.listFailed(file, number, t, namespace, line)
		} else if reported < mostProblems && (strings.Contains(line, "error: ") || strings.Contains(line, "Error from server")) {
			r.collectorFailed(file, number, line)
			reported++
		}
	}
}
