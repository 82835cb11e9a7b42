package bundle

import (
	"strings"
	"time"

	"cmt/snapshot"
)

// veleroDebug is what `velero debug` writes: Velero's own objects, pods and logs.
type veleroDebug struct{}

const kubecaptureDir = "kubecapture"

func (veleroDebug) name() string { return "velero-debug" }

func (veleroDebug) marks(_ *folder, p parts) bool {
	return p.under(kubecaptureDir, "*", "*") && strings.Contains(p[1], "_v")
}

func (veleroDebug) plan(p *plan, root *folder) error {
	for at, f := range root.all() {
		switch {
		case at.is(kubecaptureDir, "core_v1", "*", "*", "*", "*.log"):
			p.log(f, snapshot.Log{Namespace: at[2], Pod: at[3], Container: at[4]})
		case at.is(kubecaptureDir, "*", "*.json"), at.is(kubecaptureDir, "*", "*", "*.json"):
			group, version, _ := strings.Cut(at[1], "_")
			namespace := strings.Join(at[2:len(at)-1], "")
			p.objects(f, listOf(typeAt(group, version, withoutStamp(at.stem())), namespace))
		}
	}
	p.then(func(r *reading) { r.clock.recordPacked(root.members, false) })
	return nil
}

// withoutStamp takes the time off "pods-202211290815.5097". It is in the
// collector's own zone, and so of no use.
func withoutStamp(name string) string {
	const layout = "200601021504"
	if i := strings.LastIndexByte(name, '-'); i > 0 {
		minute, _, _ := strings.Cut(name[i+1:], ".")
		if _, err := time.Parse(layout, minute); err == nil {
			return name[:i]
		}
	}
	return name
}
