package helm

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"cmt/snapshot"
)

// CollectedFields is a gjson path to what may be kept of the files in which
// troubleshoot.sh lists releases. The rest can hold their values.
const CollectedFields = `#.{releaseName,namespace,chart,chartVersion,appVersion,` +
	`"releaseHistory":releaseHistory.#.{revision,date,status}}`

// Collected returns the releases that a bundle's collector has listed. They have a Chart, and no Record.
func Collected(ctx context.Context, r snapshot.Reader) ([]Release, error) {
	names, err := r.Files(ctx, snapshot.KeptDir)
	if err != nil {
		return nil, err
	}
	var revisions []Release
	for _, name := range names {
		if !strings.HasSuffix(name, ".json") || !slices.Contains(strings.Split(name, "/"), "helm") {
			continue
		}
		data, err := r.ReadFile(ctx, name)
		if err != nil {
			return nil, err
		}
		for _, release := range gjson.ParseBytes(data).Array() {
			revisions = append(revisions, collectedRevisions(release)...)
		}
	}
	return newest(revisions), nil
}

func collectedRevisions(release gjson.Result) []Release {
	r := Release{
		Namespace: release.Get("namespace").Str, Name: release.Get("releaseName").Str,
		Chart: Chart{release.Get("chart").Str, release.Get("chartVersion").Str, release.Get("appVersion").Str},
	}
	var revisions []Release
	for _, past := range release.Get("releaseHistory").Array() {
		r.Revision, r.Status = int(past.Get("revision").Int()), ParseStatus(past.Get("status").Str)
		// It is as Go prints a time, and the name of the zone at its end adds nothing.
		date := past.Get("date").Str
		r.Updated, _ = time.Parse("2006-01-02 15:04:05 -0700", date[:max(0, strings.LastIndex(date, " "))])
		if r.Name != "" {
			revisions = append(revisions, r)
		}
	}
	return revisions
}
