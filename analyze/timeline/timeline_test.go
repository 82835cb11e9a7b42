package timeline

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"cmt/analyze/cluster"
	"cmt/fixtures/build"
	"cmt/snapshot"
)

var noon = time.Date(2026, 1, 2, 12, 0, 0, 0, time.UTC)

// lines gives the timeline of some objects, in which "T" and a time stand for that time on the day of noon.
func lines(t *testing.T, opts Options, objects []string, files ...snapshot.File) []string {
	t.Helper()
	text := strings.ReplaceAll(strings.Join(objects, "\n---\n"), " T1", " 2026-01-02T1")
	r := build.Edit(t, build.FromYAML(t, text), func(m *snapshot.Manifest) {
		m.CapturedAt = noon
		m.Coverage = snapshot.Coverage{{Kind: "Pod", State: snapshot.Complete}}
	}, files...)
	timeline, err := Of(t.Context(), cluster.New(r, cluster.Options{}), opts)
	if err != nil {
		t.Fatal(err)
	}
	var all []string
	for _, e := range timeline.Entries {
		all = append(all, fmt.Sprintf("%s %s %s x%d %s", e.Time.Format(time.TimeOnly), e.Type, e.Object.Name, e.Count, e.Message))
	}
	return all
}

func expect(t *testing.T, got []string, want ...string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("got:\n%s\nwant:\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

func pod(name, node, status string) string {
	return fmt.Sprintf(`{apiVersion: v1, kind: Pod, metadata: {name: %s, namespace: shop, creationTimestamp: T10:00:00Z},
  spec: {nodeName: %s, containers: [{name: app}]}, status: {phase: Running, containerStatuses: [{name: app, %s}]}}`,
		name, node, status)
}

func warning(name, pod, message, first, last string, count int) string {
	return fmt.Sprintf(`{apiVersion: v1, kind: Event, metadata: {name: %s, namespace: shop}, type: Warning, reason: Unhealthy,
  involvedObject: {kind: Pod, namespace: shop, name: %s}, message: %q, firstTimestamp: %s, lastTimestamp: %s, count: %d}`,
		name, pod, message, first, last, count)
}

const web = `{apiVersion: apps/v1, kind: Deployment, metadata: {name: web, namespace: shop, uid: w, creationTimestamp: T10:00:00Z},
  spec: {template: {spec: {containers: [{name: app, envFrom: [{configMapRef: {name: settings}}]}]}}}}`

func replicaSet(revision int, image, created string) string {
	return fmt.Sprintf(`{apiVersion: apps/v1, kind: ReplicaSet, metadata: {name: web-%d, namespace: shop, creationTimestamp: %s,
  annotations: {deployment.kubernetes.io/revision: "%[1]d"},
  ownerReferences: [{apiVersion: apps/v1, kind: Deployment, name: web, uid: w, controller: true}]},
  spec: {template: {spec: {containers: [{name: app, image: "%[3]s"}]}}}}`, revision, created, image)
}

func editedConfigMap(name string) string {
	return fmt.Sprintf(`{apiVersion: v1, kind: ConfigMap, metadata: {name: %s, namespace: shop, creationTimestamp: T10:00:00Z,
  managedFields: [{manager: kubectl-edit, time: T11:20:00Z, fieldsV1: {"f:data": {"f:mode": {}}}},
    {manager: operator, subresource: status, time: T11:25:00Z, fieldsV1: {"f:status": {}}}]}}`, name)
}

var lastHour = Options{Since: noon.Add(-time.Hour)}

func TestContainersOfANodeEndTogether(t *testing.T) {
	const rebooted = `restartCount: 1, state: {running: {startedAt: T11:51:0%dZ}},
  lastState: {terminated: {exitCode: 255, reason: Unknown, finishedAt: T11:50:0%dZ}}`
	var objects []string
	for i := range 6 {
		objects = append(objects, pod(fmt.Sprint("p", i), "n1", fmt.Sprintf(rebooted, i, i%2)))
	}
	objects = append(objects, pod("apart", "n2", `state: {terminated: {exitCode: 137, reason: OOMKilled, finishedAt: T11:50:02Z}}`))
	expect(t, lines(t, lastHour, objects),
		"11:50:00 restart n1 x6 all 6 containers on n1 ended within a second: Unknown: exit code 255",
		"11:50:02 restart apart x1 container app ended: OOMKilled: exit code 137",
		"11:51:00 restart n1 x6 all 6 containers on n1 restarted within 5s")

	objects = append(objects, pod("survivor", "n1", `state: {running: {startedAt: T10:00:01Z}}`))
	expect(t, lines(t, lastHour, objects)[:1],
		"11:50:00 restart n1 x6 6 containers on n1 ended within a second: Unknown: exit code 255")
}

func TestRepeatsAndGoneReplicasFold(t *testing.T) {
	expect(t, lines(t, lastHour, []string{
		web,
		warning("a", "web-5d9c7b8f6-bcdfg", "no answer from 10.0.0.1", "T11:10:00Z", "T11:15:00Z", 4),
		warning("b", "web-5d9c7b8f6-hjklm", "no answer from 10.0.0.27", "T11:12:00Z", "T11:14:00Z", 3),
		warning("c", "web-5d9c7b8f6-hjklm", "no answer from 10.0.0.27", "T11:50:00Z", "T11:50:00Z", 1),
		warning("d", "over", "long ago", "T10:10:00Z", "T10:20:00Z", 2),
		warning("e", "lasting", "still", "T10:10:00Z", "T11:59:00Z", 90),
	}),
		"11:10:00 event web x7 2 pods: Unhealthy: no answer from 10.0.0.1",
		"11:50:00 event web-5d9c7b8f6-hjklm x1 Unhealthy: no answer from 10.0.0.27",
		"11:59:00 event lasting x90 Unhealthy: still")
}

func TestAnObjectBringsWhatItOwnsAndReliesOn(t *testing.T) {
	opts := lastHour
	opts.Objects = []snapshot.Ref{{APIVersion: "apps/v1", Kind: "Deployment", Namespace: "shop", Name: "web"}}
	expect(t, lines(t, opts, []string{
		web, replicaSet(1, "web:1", "T10:00:00Z"), replicaSet(2, "web:2", "T11:30:00Z"),
		editedConfigMap("settings"), editedConfigMap("unrelated"),
		warning("a", "web-2-bcdfg", "refused", "T11:31:00Z", "T11:31:00Z", 1),
		warning("b", "db-0", "refused", "T11:31:00Z", "T11:31:00Z", 1),
	}),
		"11:20:00 change settings x1 edited by kubectl-edit, which owns data.mode",
		"11:30:00 rollout web x1 rollout of revision 2: image went from 1 to 2",
		"11:31:00 event web-2-bcdfg x1 Unhealthy: refused")
}

func TestConditionsDeletionsAndErrors(t *testing.T) {
	log := snapshot.File{Name: snapshot.Log{Namespace: "shop", Pod: "p", Container: "app"}.FileName(), Data: []byte(
		"2026-01-02T10:30:00Z ERROR an old complaint\n2026-01-02T11:35:00Z ERROR an old complaint\n" +
			"2026-01-02T11:36:00Z INFO fine\n2026-01-02T11:41:00Z ERROR disk is full\n2026-01-02T11:42:00Z ERROR disk is full\n")}
	expect(t, lines(t, lastHour, []string{
		pod("p", "n1", "state: {running: {startedAt: T10:00:01Z}}"),
		`{apiVersion: v1, kind: Node, metadata: {name: n1, creationTimestamp: T10:00:00Z}, status: {conditions: [
  {type: PIDPressure, status: "False", lastTransitionTime: T11:40:00Z},
  {type: DiskPressure, status: "True", reason: Full, lastTransitionTime: T11:40:00Z}]}}`,
		`{apiVersion: v1, kind: Pod, metadata: {name: going, namespace: shop, deletionTimestamp: T11:45:30Z,
  deletionGracePeriodSeconds: 30, finalizers: [example.com/hold]}}`,
	}, log),
		"11:40:00 condition n1 x1 DiskPressure=True: Full (also PIDPressure=False)",
		"11:41:00 log p x2 disk is full",
		"11:45:00 deleted going x1 deletion began; it waits for example.com/hold")
}

func TestTopKeepsTroubleAndChangesInOrder(t *testing.T) {
	timeline := &Timeline{End: noon}
	for i, w := range []weight{deliberate, routine, grave, routine, routine} {
		timeline.Entries = append(timeline.Entries, Entry{
			Time: noon.Add(time.Duration(i-5) * time.Minute), Message: fmt.Sprint(i), Count: 1, weight: w,
			Occurrences: []*Occurrence{{Subject: new(Subject)}},
		})
	}
	top := timeline.Top(2)
	expect(t, []string{top[0].Message, top[1].Message}, "0", "2")
}

func TestHousekeepingIsNoEdit(t *testing.T) {
	const written = `{apiVersion: v1, kind: %s, metadata: {name: %s, creationTimestamp: T10:00:00Z,
  managedFields: [{manager: kube-controller-manager, time: T11:20:00Z, fieldsV1: {"f:spec": {"f:%s": {}}}}]}}`
	expect(t, lines(t, lastHour, []string{
		fmt.Sprintf(written, "PersistentVolume", "ssd", "claimRef"), fmt.Sprintf(written, "Node", "n1", "taints"),
	}), "11:20:00 change n1 x1 edited by kube-controller-manager, which owns spec.taints")
}
