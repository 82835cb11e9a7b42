package format

import (
	"strings"
	"time"

	"cmt/snapshot"
	"cmt/snapshot/bundle/internal/apitypes"
	"cmt/snapshot/bundle/internal/ingest"
	"cmt/snapshot/bundle/internal/layout"
)

// veleroDebug is what `velero debug` writes: Velero's own objects, pods and logs.
type veleroDebug struct{}

const kubecaptureDir = "kubecapture"

func (veleroDebug) name() string { return "velero-debug" }

func (veleroDebug) marks(_ *layout.Folder, p layout.Path) bool {
	return p.Under(kubecaptureDir, "*", "*") && strings.Contains(p[1], "_v")
}

func (veleroDebug) plan(p *ingest.Plan, root *layout.Folder) error {
	for at, f := range root.All() {
		switch {
		case at.Is(kubecaptureDir, "core_v1", "*", "*", "*", "*.log"):
			p.Log(f, snapshot.Log{Namespace: at[2], Pod: at[3], Container: at[4]})
		case at.Is(kubecaptureDir, "*", "*.json"), at.Is(kubecaptureDir, "*", "*", "*.json"):
			group, version, _ := strings.Cut(at[1], "_")
			namespace := strings.Join(at[2:len(at)-1], "")
			p.Objects(f, ingest.ListOf(apitypes.At(group, version, withoutStamp(at.Stem())), namespace))
		}
	}
	p.Then(func(r *ingest.Reading) { r.Clock.RecordPacked(root.Members, false) })
	return nil
}

// withoutStamp takes the time off "pods-202211290815.5097". It is in the
// collector's own zone, and so of no use.
func withoutStamp(name string) string {
	const stamp = "200601021504"
	if i := strings.LastIndexByte(name, '-'); i > 0 {
		minute, _, _ := strings.Cut(name[i+1:], ".")
		if _, err := time.Parse(stamp, minute); err == nil {
			return name[:i]
		}
	}
	return name
}
