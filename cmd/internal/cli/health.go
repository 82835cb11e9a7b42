package cli

import (
	"cmt/analyze/health"
	"cmt/snapshot"
)

// judge returns the judge of a snapshot, with the user's exceptions if there are any.
func (a *app) judge(m *snapshot.Manifest) (*health.Judge, error) {
	return health.NewJudge(m.CapturedAt, health.DefaultTable()), nil
}
