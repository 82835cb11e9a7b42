// Package helm reads the records that Helm keeps of its releases: a Secret or a
// ConfigMap for each revision. The labels say all but which chart it was.
package helm

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/duration"

	"cmt/snapshot"
)

// RecordPrefix begins the name of each record, since Helm 3.
const RecordPrefix = "sh.helm.release.v1."

// A Status is the state of a revision, as Helm 3 spells it.
type Status string

// The statuses.
const (
	Deployed        Status = "deployed"
	Superseded      Status = "superseded"
	Failed          Status = "failed"
	PendingInstall  Status = "pending-install"
	PendingUpgrade  Status = "pending-upgrade"
	PendingRollback Status = "pending-rollback"
	Uninstalling    Status = "uninstalling"
	Uninstalled     Status = "uninstalled"
)

// ParseStatus also takes Helm 2's spelling.
func ParseStatus(text string) Status {
	switch text {
	case "DELETED":
		return Uninstalled
	case "DELETING":
		return Uninstalling
	}
	return Status(strings.ReplaceAll(strings.ToLower(text), "_", "-"))
}

// UnderWay reports whether an operation has begun, and has not recorded its end.
func (s Status) UnderWay() bool {
	return s == PendingInstall || s == PendingUpgrade || s == PendingRollback || s == Uninstalling
}

// A Release is the newest revision under one name.
type Release struct {
	// Namespace is that of the record, which for Helm 2 is Tiller's.
	Namespace, Name string
	Revision        int
	// Status is empty if the source does not show it.
	Status Status
	// Updated is when it took that status.
	Updated time.Time
	// LastGood is the newest earlier revision that is still deployed, or 0.
	LastGood int
	// Tiller says that Helm 2 made it.
	Tiller bool
	// Record is the object that holds the revision, for [ChartOf]. Without one, the Chart is set.
	Record *snapshot.Entry
	Chart  Chart
}

// Releases finds the releases among Secrets and ConfigMaps, adds those that were
// [Collected] and are not among them, and sorts them by namespace and name.
func Releases(entries []*snapshot.Entry, collected []Release) []Release {
	var revisions []Release
	for _, e := range entries {
		if r, isRecord := revisionOf(e); isRecord {
			revisions = append(revisions, r)
		}
	}
	return newest(append(revisions, collected...))
}

func newest(revisions []Release) []Release {
	byName := func(a, b Release) int {
		return cmp.Or(cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Name, b.Name))
	}
	slices.SortStableFunc(revisions, func(a, b Release) int {
		return cmp.Or(byName(a, b), cmp.Compare(b.Revision, a.Revision))
	})
	var releases []Release
	for _, r := range revisions {
		last := len(releases) - 1
		switch {
		case last < 0 || byName(releases[last], r) != 0:
			releases = append(releases, r)
		case r.Status == Deployed && r.Revision < releases[last].Revision:
			releases[last].LastGood = max(releases[last].LastGood, r.Revision)
		}
	}
	return releases
}

func revisionOf(e *snapshot.Entry) (r Release, isRecord bool) {
	var revision, modified string
	switch l := e.Labels; {
	case l.Get("owner") == "helm":
		r.Name, r.Status = l.Get("name"), ParseStatus(l.Get("status"))
		revision, modified = l.Get("version"), l.Get("modifiedAt")
	case l.Get("OWNER") == "TILLER":
		r.Name, r.Status, r.Tiller = l.Get("NAME"), ParseStatus(l.Get("STATUS")), true
		revision, modified = l.Get("VERSION"), l.Get("MODIFIED_AT")
	case e.LabelsUnknown && strings.HasPrefix(e.Name, RecordPrefix): // a row of kubectl's table
		name := strings.TrimPrefix(e.Name, RecordPrefix)
		if at := strings.LastIndex(name, ".v"); at > 0 {
			r.Name, revision = name[:at], name[at+len(".v"):]
		}
	default:
		return r, false
	}
	r.Namespace, r.Record, r.Updated = e.Namespace, e, e.Created
	if seconds, err := strconv.ParseInt(modified, 10, 64); err == nil {
		r.Updated = snapshot.MaxTime(r.Updated, time.Unix(seconds, 0).UTC())
	}
	r.Revision, _ = strconv.Atoi(revision)
	return r, r.Name != "" && r.Revision > 0
}

// patience is three times as long as Helm waits by default: hooks are each given that time anew.
const patience = 15 * time.Minute

// Stuck reports whether an operation has been under way for so long that its client must be gone.
func (r Release) Stuck(clock snapshot.Clock) bool {
	return r.Status.UnderWay() && clock.Beyond(r.Updated, patience)
}

// State says how the release stands, and reads after its name.
func (r Release) State(clock snapshot.Clock) string {
	switch {
	case r.Stuck(clock):
		return fmt.Sprintf("has been stuck in %s for %s, at revision %d", r.Status,
			duration.HumanDuration(clock.Now.Sub(r.Updated)), r.Revision)
	case r.Status == Failed && r.LastGood > 0:
		return fmt.Sprintf("failed at revision %d; the last to succeed was %d", r.Revision, r.LastGood)
	case r.Status == Failed:
		return fmt.Sprintf("failed at revision %d", r.Revision)
	}
	return fmt.Sprintf("is %s", r.Status)
}
