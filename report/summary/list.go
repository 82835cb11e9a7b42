package summary

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strconv"
	"time"

	"cmt/report/term"
	"cmt/snapshot"
	"cmt/snapshot/words"
)

// A List describes each snapshot of a source, and is the JSON of "cmt snapshots".
type List struct {
	Snapshots []Listed `json:"snapshots"`
	// Unredacted numbers those that hold plaintext.
	Unredacted []int64 `json:"unredactedSnapshots,omitempty"`
}

// Listed is one snapshot of a [List].
type Listed struct {
	Snapshot int64  `json:"snapshot"`
	Name     string `json:"name"`
	// CapturedAt is nil if the time is unknown.
	CapturedAt *time.Time `json:"capturedAt"`
	Origin     string     `json:"origin"`
	Cluster    string     `json:"cluster"`
	ClusterID  string     `json:"clusterId"`
	Objects    int        `json:"objects"`
	// MissedLists counts those that were forbidden or failed.
	MissedLists int  `json:"missedLists"`
	Redacted    bool `json:"redacted"`
}

// NewList describes the snapshots of s's source, in the order of their adding.
func NewList(ctx context.Context, s snapshot.Series) (*List, error) {
	snapshots, err := s.History(ctx)
	if err != nil {
		return nil, err
	}
	list := new(List)
	for _, meta := range snapshots {
		other, err := s.At(ctx, meta.Number)
		if errors.Is(err, snapshot.ErrPruned) {
			continue
		} else if err != nil {
			return nil, err
		}
		m := other.Manifest()
		listed := Listed{
			Snapshot: meta.Number, Name: m.Name, Origin: m.Origin, Cluster: ClusterName(m), ClusterID: m.Cluster.ID,
			Objects: m.Objects(), MissedLists: len(m.Coverage.Missed()), Redacted: m.Redaction != nil,
		}
		if !m.CapturedAt.IsZero() {
			listed.CapturedAt = new(m.CapturedAt)
		}
		if !listed.Redacted {
			list.Unredacted = append(list.Unredacted, meta.Number)
		}
		list.Snapshots = append(list.Snapshots, listed)
	}
	return list, nil
}

// Print writes a row for each snapshot, and notes only where one has any.
func (l *List) Print(s term.Screen) {
	table := term.Table{Header: []string{"SNAPSHOT", "NAME", "CAPTURED", "FROM", "OBJECTS"}, Right: []int{4}}
	var clusterID string
	for _, listed := range l.Snapshots {
		var at time.Time
		if listed.CapturedAt != nil {
			at = *listed.CapturedAt
		}
		row := []term.Cell{
			{Text: "@" + strconv.FormatInt(listed.Snapshot, 10)}, {Text: cmp.Or(listed.Name, "-")}, {Text: words.Time(at)},
			{Text: cmp.Or(listed.Cluster, listed.Origin)}, {Text: words.Number(listed.Objects)},
		}
		if notes := listed.notes(clusterID); len(notes) > 0 {
			table.Header = append(table.Header[:len(row)], "NOTES")
			row = append(row, term.Cell{Text: words.Some(notes, len(notes)), Color: term.Yellow})
		}
		clusterID = cmp.Or(listed.ClusterID, clusterID)
		table.AddCells(row...)
	}
	table.Print(s)
}

func (l Listed) notes(earlierClusterID string) []string {
	return slices.DeleteFunc([]string{
		when(l.MissedLists > 0, words.Count(l.MissedLists, "list")+" missed"),
		when(!l.Redacted, "NOT redacted"),
		when(l.ClusterID != "" && earlierClusterID != "" && l.ClusterID != earlierClusterID, "another cluster"),
	}, func(note string) bool { return note == "" })
}
