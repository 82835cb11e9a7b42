package checks

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"cmt/analyze/cluster"
	"cmt/analyze/listing"
	"cmt/snapshot"
	"cmt/snapshot/catalog"
)

// missing gives a result for each named object that was not found.
func (e entry) missing(found *listing.Result) []Result {
	var results []Result
	for _, miss := range found.Misses {
		r := Result{Outcome: passIf(e.deleted), Message: "does not exist"}
		if !miss.Absent() {
			r = Result{Outcome: Unknown, Message: "was not captured, and may have existed: " + miss.Coverage.Why()}
		}
		if len(miss.Elsewhere) > 0 {
			r.Message += "; there is one in " + miss.Elsewhere[0]
		}
		results = append(results, e.about(listing.RefTo(miss.Type, miss.Name, e.namespaces), r))
	}
	return results
}

// couldOverturn reports whether the objects that a gap hides must be reckoned
// with. They need not be where the source never set out to hold more than it
// does: loose documents, or some namespaces when the entry asks for none.
func (e entry) couldOverturn(m *snapshot.Manifest, gap listing.Gap, results []Result) bool {
	if decided := results[e.match.decider(results)].Outcome; e.match == matchAny {
		return decided != Pass
	} else if decided == Fail {
		return false
	}
	switch gap.Coverage.State {
	case snapshot.NotTaken:
		return gap.NotCaptured && !gap.InCategory
	case snapshot.Partial:
		return len(e.namespaces) > 0 || slices.ContainsFunc(m.Coverage, func(l snapshot.Listing) bool {
			return l.Group == gap.Coverage.Group && l.Kind == gap.Coverage.Kind && (l.Missed() || l.State == snapshot.Filtered)
		})
	default:
		return true
	}
}

// A noTypeError is an item that is no type of the cluster, and more likely a
// slip than a type that is yet to be installed.
type noTypeError struct{ error }

// withoutType decides an entry whose type the snapshot doesn't know.
func (e entry) withoutType(
	ctx context.Context, c *cluster.Cluster, args []string, unknown *catalog.UnknownTypeError,
) (Result, error) {
	r := Result{Object: e.ref(ctx, c, args), Outcome: Fail, Message: unknown.Error()}
	certain := !unknown.MayExist
	switch qualified := strings.Contains(unknown.Name, "."); {
	case strings.ContainsAny(unknown.Name, "_ "), !qualified && (certain || unknown.Suggestion != ""):
		return r, noTypeError{fmt.Errorf("%w (an alias can map another name to a type)", unknown)}
	case !certain:
		r.Outcome, r.Message = Unknown, unknown.Name+" were not captured: the source knows no such type"
	case e.deleted && unknown.Suggestion == "":
		r.Outcome = Pass
	}
	return r, nil
}

// ref names what an entry is about without looking for it, as well as it can.
func (e entry) ref(ctx context.Context, c *cluster.Cluster, args []string) snapshot.Ref {
	typeName, name, _ := strings.Cut(args[0], "/")
	if len(args) > 1 && name == "" {
		name = args[1]
	}
	t := catalog.Type{Kind: typeName, Namespaced: true}
	if types, err := catalog.Load(ctx, c); err == nil {
		if resolved, _ := types.Resolve(typeName); len(resolved) == 1 {
			t = resolved[0]
		}
	}
	return listing.RefTo(t, name, e.namespaces)
}
