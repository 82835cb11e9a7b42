package snapshot_test

import (
	"testing"

	"github.com/tidwall/gjson"

	"cmt/snapshot"
)

func TestReadinessIn(t *testing.T) {
	for conditions, want := range map[string]snapshot.Readiness{
		`[{"type": "DiskPressure", "status": "False"}, {"type": "Ready", "status": "True"}]`: snapshot.NodeReady,
		`[{"type": "Ready", "status": "Unknown"}]`:                                           snapshot.NodeUnreachable,
		`[{"type": "ready", "status": false}]`:                                               snapshot.NodeNotReady,
		`{"Ready": {"status": "False"}}`:                                                     snapshot.NodeNotReady,
		`[{"type": "DiskPressure", "status": "True"}]`:                                       snapshot.NodeUnreported,
		``: snapshot.NodeUnreported,
	} {
		if got := snapshot.ReadinessIn(gjson.Parse(conditions)); got != want {
			t.Errorf("%s gives %d, want %d", conditions, got, want)
		}
	}
}
