package diff_test

import (
	"context"
	"fmt"
	"iter"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"cmt/analyze/cluster"
	"cmt/analyze/diff"
	"cmt/analyze/triage/rules"
	"cmt/fixtures/build"
	"cmt/snapshot"
)

// snapshotOf returns a snapshot of objects, in which the list of each kind that it
// holds is complete, as are those of the given kinds.
func snapshotOf(t *testing.T, objects []string, empty ...schema.GroupKind) snapshot.Reader {
	t.Helper()
	r := build.FromYAML(t, strings.Join(objects, "\n---\n"))
	return build.Edit(t, r, func(m *snapshot.Manifest) {
		for _, kind := range r.Manifest().Kinds {
			empty = append(empty, kind.GroupKind())
		}
		for _, kind := range empty {
			m.Coverage = append(m.Coverage, snapshot.Listing{Group: kind.Group, Kind: kind.Kind, State: snapshot.Complete})
		}
	})
}

// object gives one in namespace shop, or with a name that begins with "/", in
// none. What follows the name goes into its metadata.
func object(apiVersion, kind, name, body string) string {
	if bare, ok := strings.CutPrefix(name, "/"); ok {
		name = bare
	} else {
		name += ", namespace: shop"
	}
	return fmt.Sprintf("apiVersion: %s\nkind: %s\nmetadata: {name: %s}\n%s", apiVersion, kind, name, body)
}

func ownedBy(apiVersion, kind, name string) string {
	return fmt.Sprintf(", ownerReferences: [{apiVersion: %s, kind: %s, name: %s, uid: %[3]s, controller: true}]", apiVersion, kind, name)
}

func deployment(image string, more string) string {
	return object("apps/v1", "Deployment", "web, uid: web"+more, "spec: {template: {spec: {containers: [{name: app, image: "+image+"}]}}}")
}

func replicaSet(name string) string {
	return object("apps/v1", "ReplicaSet", name+", uid: "+name+ownedBy("apps/v1", "Deployment", "web"), "")
}

const (
	running  = `{phase: Running, conditions: [{type: Ready, status: "True"}], containerStatuses: [{name: app, ready: true, state: {running: {}}}]}`
	crashing = `{phase: Running, conditions: [{type: Ready, status: "False"}], containerStatuses: [{name: app, restartCount: 5, state: {waiting: {reason: CrashLoopBackOff}}}]}`
)

func pod(name, set, status string) string {
	return object("v1", "Pod", name+ownedBy("apps/v1", "ReplicaSet", set), "spec: {containers: [{name: app, image: i}]}\nstatus: "+status)
}

func configMap(name, data string) string { return object("v1", "ConfigMap", name, "data: "+data) }

func compare(t *testing.T, before, after snapshot.Reader, opts diff.Options) *diff.Report {
	t.Helper()
	opts.Rules = rules.All()
	report, err := diff.Compare(t.Context(), cluster.New(before, cluster.Options{}), cluster.New(after, cluster.Options{}), opts)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func outline(r *diff.Report) (lines []string) {
	tallies := func(tallies []diff.Tally) (text string) {
		for _, t := range tallies {
			text += fmt.Sprintf(" (%s +%d -%d ~%d)", t.Kind, t.Added, t.Removed, t.Modified)
		}
		return text
	}
	for _, c := range r.Changes {
		line := []string{c.Verb(), c.Object.Kind, c.Object.Name}
		for _, f := range c.Fields {
			line = append(line, strings.TrimSuffix(f.Path.String()+" by "+f.By, " by "))
		}
		if c.Health != nil {
			line = append(line, string(c.Health.After))
		}
		lines = append(lines, strings.Join(line, " ")+tallies(c.Consequences))
	}
	for _, a := range r.Routine {
		lines = append(lines, "routine "+a.Object.Kind+" "+a.Object.Name+tallies(a.Consequences))
	}
	for _, u := range r.NotCompared {
		lines = append(lines, "not compared "+u.Object.Kind+" "+u.Object.Name)
	}
	return lines
}

const imagePath = "spec.template.spec.containers[name=app].image"

func TestChanges(t *testing.T) {
	type list = []string
	managed := func(entries ...string) string { return ", managedFields: [" + strings.Join(entries, ", ") + "]" }
	manager := func(name string, hour int, fields string) string {
		return fmt.Sprintf(`{manager: %s, time: "2026-01-01T%02d:00:00Z", fieldsV1: %s}`, name, hour, fields)
	}
	service := func(spec string) string { return object("v1", "Service", "web", "spec: "+spec) }
	endpoints := func(address string) string {
		return object("v1", "Endpoints", "web", "subsets: [{addresses: ["+address+"]}]")
	}
	operated := ownedBy("example.com/v1", "App", "web")
	app := func(size int) string {
		return object("example.com/v1", "App", "web", fmt.Sprintf("spec: {tier: %d}", size))
	}
	namespace := func(name string) string { return object("v1", "Namespace", "/"+name, "") }
	definition := func(plural string) string {
		return object("apiextensions.k8s.io/v1", "CustomResourceDefinition", "/"+plural+".example.com", "")
	}
	for _, test := range []struct {
		name                string
		before, after, want list
		opts                diff.Options
	}{
		{
			name:   "a rollout",
			before: list{deployment("a", ""), replicaSet("web-1"), pod("web-1-a", "web-1", running), service("{selector: {a: b}}"), endpoints("{ip: 10.0.0.1, targetRef: {name: web-1-a}}")},
			after: list{deployment("b", `, annotations: {deployment.kubernetes.io/revision: "2"}`), replicaSet("web-1"), replicaSet("web-2"), pod("web-2-a", "web-2", running),
				service("{selector: {a: b}}"), endpoints("{ip: 10.0.0.2, targetRef: {name: web-2-a}}")},
			want: list{"modified Deployment web " + imagePath + " (Endpoints +0 -0 ~1) (Pod +1 -1 ~0) (ReplicaSet +1 -0 ~0)"},
		},
		{
			name:   "a replaced pod, in a source without ReplicaSets",
			before: list{deployment("a", ""), pod("web-1-a", "web-1", running)},
			after:  list{deployment("a", ""), pod("web-1-b", "web-1", running)},
			want:   list{"routine Deployment web (Pod +1 -1 ~0)"},
		},
		{
			name:   "pods asked for by type",
			before: list{deployment("a", ""), pod("web-1-a", "web-1", running)},
			after:  list{deployment("b", ""), pod("web-1-b", "web-1", running)},
			opts:   diff.Options{Kinds: []schema.GroupKind{snapshot.PodKind}},
			want:   list{"removed Pod web-1-a", "added Pod web-1-b"},
		},
		{
			name:   "pods whose workload only one side has",
			before: list{pod("web-1-a", "web-1", running)},
			after:  list{deployment("a", ""), pod("web-2-a", "web-2", running)},
			want:   list{"removed Pod web-1-a", "added Pod web-2-a", "not compared Deployment web"},
		},
		{
			name:   "a pod fails, and its workload doesn't show it",
			before: list{deployment("a", ""), pod("web-1-a", "web-1", running)},
			after:  list{deployment("a", ""), pod("web-1-a", "web-1", crashing)},
			want:   list{"modified Pod web-1-a status.conditions[type=Ready].status Degraded"},
		},
		{
			name:   "a pod labelled by hand",
			before: list{deployment("a", ""), pod("web-1-a", "web-1", running)},
			after:  list{deployment("a", ""), pod("web-1-a, labels: {debug: x}"+managed(manager("kubectl-label", 1, `{"f:metadata": {"f:labels": {"f:debug": {}}}}`)), "web-1", running)},
			want:   list{"modified Pod web-1-a metadata.labels.debug by kubectl-label"},
		},
		{
			name:   "a pod relabelled, in a source without managedFields",
			before: list{deployment("a", ""), pod("web-1-a", "web-1", running)},
			after:  list{deployment("a", ""), pod("web-1-a, labels: {debug: x}", "web-1", running)},
			want:   list{"modified Pod web-1-a metadata.labels.debug"},
		},
		{
			name:   "endpoints kept by hand",
			before: list{service("{}"), endpoints("{ip: 10.0.0.1}")},
			after:  list{service("{}"), endpoints("{ip: 10.0.0.1, hostname: db}")},
			want:   list{"modified Endpoints web subsets[0].addresses[ip=10.0.0.1].hostname"},
		},
		{
			name:   "an operator follows its resource",
			before: list{app(1), deployment("a", operated)},
			after:  list{app(2), deployment("b", operated)},
			want:   list{"modified App web spec.tier (Deployment +0 -0 ~1)"},
		},
		{
			name:   "an operator follows a resource that is not selected",
			before: list{object("example.com/v1", "App", "/web", "spec: {tier: 1}"), deployment("a", operated), pod("web-1-a", "web-1", running)},
			after:  list{object("example.com/v1", "App", "/web", "spec: {tier: 2}"), deployment("b", operated), pod("web-2-a", "web-2", running)},
			opts:   diff.Options{Namespaces: []string{"shop"}},
			want:   list{"modified Deployment web " + imagePath + " (Pod +1 -1 ~0)"},
		},
		{
			name:   "a label that only the pods have",
			before: list{deployment("a", ""), pod("web-1-a, labels: {tier: front}", "web-1", running), configMap("a", "{k: a}")},
			after:  list{deployment("b", ""), pod("web-2-a, labels: {tier: front}", "web-2", running), configMap("a", "{k: b}")},
			opts:   diff.Options{Labels: labels.SelectorFromSet(labels.Set{"tier": "front"})},
			want:   list{"modified Deployment web " + imagePath + " (Pod +1 -1 ~0)"},
		},
		{
			name: "annotations that tick, and those that someone sets",
			before: list{configMap("a, annotations: {x/checkedAt: '2026-01-01T00:00:00Z', x/heartbeat: '1', x/expires: '2026-01-01T00:00:00Z', "+
				"x/heartbeat-interval: 5s, k8s.v1.cni.cncf.io/networks: a, k8s.v1.cni.cncf.io/network-status: a}", "{}")},
			after: list{configMap("a, annotations: {x/checkedAt: '2026-01-02T00:00:00Z', x/heartbeat: '2', x/expires: '2026-01-02T00:00:00Z', "+
				"x/heartbeat-interval: 9s, k8s.v1.cni.cncf.io/networks: b, k8s.v1.cni.cncf.io/network-status: b}", "{}")},
			want: list{`modified ConfigMap a metadata.annotations["k8s.v1.cni.cncf.io/networks"] metadata.annotations.x/expires metadata.annotations.x/heartbeat-interval`},
		},
		{
			name:   "the endpoints of two clusters, without their Service",
			before: list{namespace("kube-system, uid: staging"), endpoints("{ip: 10.0.0.1}")},
			after:  list{namespace("kube-system, uid: production"), endpoints("{ip: 10.9.0.1}")},
		},
		{
			name:   "the pods of two clusters, without their workload",
			before: list{namespace("kube-system, uid: staging"), pod("web-1-a", "web-1", running), service("{clusterIP: '***HIDDEN***'}")},
			after:  list{namespace("kube-system, uid: production"), pod("web-1-b", "web-1", running), service("{clusterIP: 10.9.0.1}")},
		},
		{
			name:   "a Service that is headless in one of two clusters",
			before: list{namespace("kube-system, uid: staging"), service("{clusterIP: None}")},
			after:  list{namespace("kube-system, uid: production"), service("{clusterIP: 10.9.0.1}")},
			want:   list{"modified Service web spec.clusterIP"},
		},
		{
			name:   "an operator acts by itself",
			before: list{app(1), deployment("a", operated)},
			after:  list{app(1), deployment("b", operated)},
			want:   list{"modified Deployment web " + imagePath},
		},
		{
			name:   "owners in a circle",
			before: list{configMap("a"+ownedBy("v1", "ConfigMap", "b"), "{k: a}"), configMap("b"+ownedBy("v1", "ConfigMap", "a"), "{k: a}")},
			after:  list{configMap("a"+ownedBy("v1", "ConfigMap", "b"), "{k: b}"), configMap("b"+ownedBy("v1", "ConfigMap", "a"), "{k: b}")},
			want:   list{"modified ConfigMap a data.k", "modified ConfigMap b data.k"},
		},
		{
			name:   "recreated as it was",
			before: list{configMap("a, uid: one", "{k: a}")},
			after:  list{configMap("a, uid: two", "{k: a}")},
			want:   list{"recreated ConfigMap a"},
		},
		{
			name:   "a cordon",
			before: list{object("v1", "Node", "/n1", "spec: {}")},
			after:  list{object("v1", "Node", "/n1", "spec: {unschedulable: true, taints: [{key: node.kubernetes.io/unschedulable, effect: NoSchedule}]}")},
			want:   list{"modified Node n1 spec.unschedulable"},
		},
		{
			name:   "heartbeats",
			before: list{object("coordination.k8s.io/v1", "Lease", "a", "spec: {renewTime: a}"), configMap("a, resourceVersion: '1', annotations: {control-plane.alpha.kubernetes.io/leader: a}", "{}")},
			after: list{object("coordination.k8s.io/v1", "Lease", "a", "spec: {renewTime: b}"), configMap("a, resourceVersion: '2', annotations: {control-plane.alpha.kubernetes.io/leader: b}", "{}"),
				object("v1", "Event", "e", ""), object("metrics.k8s.io/v1beta1", "PodMetrics", "p", "")},
		},
		{
			name:   "heartbeats with All",
			before: list{object("coordination.k8s.io/v1", "Lease", "a, resourceVersion: '1'", "spec: {renewTime: a}")},
			after:  list{object("coordination.k8s.io/v1", "Lease", "a, resourceVersion: '2'", "spec: {renewTime: b}")},
			opts:   diff.Options{All: true},
			want:   list{"modified Lease a spec.renewTime metadata.resourceVersion"},
		},
		{
			name:   "each field has its own manager",
			before: list{configMap("a"+managed(manager("helm", 1, `{"f:data": {"f:a": {}, "f:b.c": {}, "f:gone": {}}}`)), "{a: x, b.c: x, gone: x}")},
			after:  list{configMap("a"+managed(manager("helm", 3, `{"f:data": {"f:a": {}}}`), manager("kubectl-edit", 2, `{"f:data": {"f:b.c": {}}}`)), "{a: z, b.c: z}")},
			want:   list{`modified ConfigMap a data.a by helm data["b.c"] by kubectl-edit data.gone by helm`},
		},
		{
			name:   "nobody is blamed for a removal that left no trace",
			before: list{configMap("a"+managed(manager("helm", 1, `{"f:data": {"f:a": {}, "f:gone": {}}}`)), "{a: x, gone: x}")},
			after:  list{configMap("a"+managed(manager("helm", 1, `{"f:data": {"f:a": {}}}`)), "{a: x}")},
			want:   list{"modified ConfigMap a data.gone"},
		},
		{
			name:   "a type that was not there to be listed",
			before: list{definition("others")},
			after:  list{definition("others"), definition("apps"), app(1)},
			want:   list{"added CustomResourceDefinition apps.example.com", "added App web"},
		},
		{
			name:   "a namespace that was not there to be listed",
			before: list{namespace("other")},
			after:  list{namespace("other"), namespace("shop"), configMap("kube-root-ca.crt", "{}"), configMap("a", "{}")},
			want:   list{"added Namespace shop (ConfigMap +1 -0 ~0)", "added ConfigMap a"},
		},
		{
			name:   "two versions of one type",
			before: list{object("autoscaling/v1", "HorizontalPodAutoscaler", "a", "spec: {maxReplicas: 3, targetCPUUtilizationPercentage: 80}")},
			after:  list{object("autoscaling/v2", "HorizontalPodAutoscaler", "a", "spec: {maxReplicas: 4, metrics: [{type: Resource}]}")},
			want:   list{"modified HorizontalPodAutoscaler a spec.maxReplicas", "not compared HorizontalPodAutoscaler a"},
		},
		{
			name: "two clusters",
			before: list{namespace("kube-system, uid: staging"), object("v1", "Node", "/ip-10-0-0-1", ""), deployment("a", ""), pod("web-1-a", "web-1", running),
				configMap("kube-root-ca.crt", "{ca.crt: a}"), configMap("a, uid: one, annotations: {deployed: '2026-01-01T00:00:00Z'}", "{db: 10.0.0.1}"),
				service("{clusterIP: 10.0.0.1, clusterIPs: [10.0.0.1], ports: [{port: 80, nodePort: 30001}]}")},
			after: list{namespace("kube-system, uid: production"), object("v1", "Node", "/ip-10-9-0-1", ""), deployment("b", ""), pod("web-2-a", "web-2", running),
				configMap("kube-root-ca.crt", "{ca.crt: b}"), configMap("a, uid: two, annotations: {deployed: '2026-02-02T00:00:00Z'}", "{db: 10.9.0.1}"),
				service("{clusterIP: 10.9.0.1, clusterIPs: [10.9.0.1], ports: [{port: 80, nodePort: 30002}]}")},
			want: list{"modified ConfigMap a data.db", "modified Deployment web " + imagePath},
		},
		{
			name:   "two clusters that don't say which they are",
			before: list{configMap("a, uid: a1", "{}"), configMap("b, uid: b1", "{}"), configMap("c, uid: c1", "{}")},
			after:  list{configMap("a, uid: a2", "{}"), configMap("b, uid: b2", "{}"), configMap("c, uid: c2", "{}")},
		},
	} {
		t.Run(test.name, func(t *testing.T) {
			before, after := snapshotOf(t, test.before), snapshotOf(t, test.after)
			for _, test.opts.NoFindings = range []bool{false, true} {
				if d := cmp.Diff(test.want, outline(compare(t, before, after, test.opts))); d != "" {
					t.Errorf("NoFindings %t, -want +got:\n%s", test.opts.NoFindings, d)
				}
			}
		})
	}
}

func TestSuspects(t *testing.T) {
	reader := func(key, status string) string {
		return object("v1", "Pod", "app", "spec: {nodeName: n1, containers: [{name: app, image: i, env: [{name: A, valueFrom: {configMapKeyRef: {name: settings, key: "+key+"}}}]}]}\nstatus: "+status)
	}
	const stuck = `{phase: Pending, containerStatuses: [{name: app, state: {waiting: {reason: CreateContainerConfigError}}}]}`
	node := func(label string) string { return object("v1", "Node", "/n1, labels: {a: "+label+"}", "") }
	healthy := []string{reader("mode", running), configMap("settings", "{mode: a}"), configMap("other", "{a: a}"), node("a")}
	for _, test := range []struct {
		name  string
		after []string
		want  string
	}{
		{"it was deleted", []string{reader("mode", stuck)}, "settings was removed"},
		{"its key was", []string{reader("mode", stuck), configMap("settings", "{a: new}")}, "settings data.mode was removed (and 1 more field)"},
		{"it feeds a crash", []string{reader("mode", crashing), configMap("settings", "{mode: b}")}, "settings data.mode went from a to b"},
	} {
		t.Run(test.name, func(t *testing.T) {
			before, after := snapshotOf(t, healthy), snapshotOf(t, append(test.after, configMap("other", "{a: b}"), node("b")))
			var got []string
			for _, f := range compare(t, before, after, diff.Options{}).Findings.New {
				for _, s := range f.Suspects {
					got = append(got, s.Object.Name+" "+s.Summary)
				}
			}
			if d := cmp.Diff([]string{test.want}, got); d != "" {
				t.Errorf("-want +got:\n%s", d)
			}
			if back := compare(t, after, before, diff.Options{}).Findings; len(back.Resolved) != 1 || len(back.New) != 0 {
				t.Errorf("going back gives %+v, want one resolved finding", back)
			}
		})
	}
}

func TestTotals(t *testing.T) {
	asking := func(name, cpu string) string {
		return strings.Replace(pod(name, name, running), "image: i", "resources: {requests: {cpu: "+cpu+"}}", 1)
	}
	node := func(name string) string { return object("v1", "Node", "/"+name, "status: {capacity: {cpu: 4}}") }
	before := []string{node("n1"), asking("a", "1"), asking("b", "500m")}
	for want, after := range map[string][]string{
		"":                              {node("n1"), asking("a", "1"), asking("c", "0.5")},
		"requests 1500m>1250m":          {node("n1"), asking("a", "1"), asking("c", "250m")},
		"capacity 4>8, allocatable 4>8": {node("n1"), node("n2")}, // Pods were not listed.
	} {
		var got []string
		for _, total := range compare(t, snapshotOf(t, before), snapshotOf(t, after), diff.Options{NoFindings: true}).Totals {
			got = append(got, fmt.Sprintf("%s %s>%s", total.Of, new(total.Before["cpu"]), new(total.After["cpu"])))
		}
		if strings.Join(got, ", ") != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestFindingOutOfSightIsNotResolved(t *testing.T) {
	before := []string{object("v1", "Pod", "app", "spec: {containers: [{name: app}]}\nstatus: "+crashing), configMap("a", "{}")}
	unlisted := compare(t, snapshotOf(t, before), snapshotOf(t, before[1:]), diff.Options{})
	if f := unlisted.Findings; len(f.Resolved) != 0 || len(f.NotCompared) != 1 || len(unlisted.Changes) != 0 {
		t.Errorf("with pods not listed: %+v", unlisted)
	}
	if f := compare(t, snapshotOf(t, before), snapshotOf(t, before[1:], snapshot.PodKind), diff.Options{}).Findings; len(f.Resolved) != 1 {
		t.Errorf("with the pod gone: %+v", f)
	}
}

func TestAServiceThatLosesItsFailingPodsHasNotRecovered(t *testing.T) {
	selecting := func(app string) snapshot.Reader {
		return snapshotOf(t, []string{
			object("v1", "Service", "web", "spec: {selector: {app: "+app+"}, ports: [{port: 80}]}"),
			object("v1", "Pod", "web, labels: {app: storefront}", "spec: {containers: [{name: app}]}\nstatus: "+crashing),
		})
	}
	report := compare(t, selecting("storefront"), selecting("storefrnt"), diff.Options{})
	if got, want := outline(report), []string{"modified Service web spec.selector.app Degraded"}; !slices.Equal(got, want) {
		t.Fatalf("got %q, want %q", got, want)
	}
	if got := report.Changes[0].Health.Transition("->"); got != "still Degraded" {
		t.Errorf("its health reads %q", got)
	}
}

// A spy notes the objects that are loaded.
type spy struct {
	snapshot.Series
	loaded map[string]bool
}

func (s spy) Except(ctx context.Context, other snapshot.Reader) ([]snapshot.Entry, error) {
	return s.Series.Except(ctx, other.(spy).Series)
}

func (s spy) Load(ctx context.Context, entries []snapshot.Entry, detail snapshot.Detail) iter.Seq2[snapshot.Object, error] {
	for _, e := range entries {
		s.loaded[e.Name] = true
	}
	return s.Series.Load(ctx, entries, detail)
}

func TestReadsOnlyWhatDiffers(t *testing.T) {
	loaded := map[string]bool{}
	side := func(value string) spy {
		return spy{snapshotOf(t, []string{configMap("same", "{a: a}"), configMap("changed", "{a: "+value+"}")}).(snapshot.Series), loaded}
	}
	compare(t, side("a"), side("b"), diff.Options{NoFindings: true})
	if d := cmp.Diff(map[string]bool{"changed": true}, loaded); d != "" {
		t.Error(d)
	}
}

func TestAWorkloadThatWasAddedAndThenEditedNamesBothAuthors(t *testing.T) {
	const managers = `, managedFields: [
  {manager: helm, time: "2026-01-01T01:00:00Z", fieldsV1: {"f:spec": {"f:template": {"f:metadata": {}}}}},
  {manager: kubectl-label, time: "2026-01-01T02:00:00Z", fieldsV1: {"f:metadata": {"f:labels": {}}}},
  {manager: kubectl-set, time: "2026-01-01T03:00:00Z", fieldsV1: {"f:spec": {"f:template": {"f:spec": {}}}}}]`
	other := configMap("other", "{}")
	before := snapshotOf(t, []string{other}, snapshot.DeploymentKind)
	changes := compare(t, before, snapshotOf(t, []string{other, deployment("b", managers)}), diff.Options{}).Changes
	if len(changes) != 1 || changes[0].Byline() != "by helm (since edited by kubectl-set)" {
		t.Errorf("got %+v, want web added by helm and edited by kubectl-set", changes)
	}
}

func TestTheOldNameOfAFieldIsNoSecondChange(t *testing.T) {
	runningAs := func(fields string) snapshot.Reader {
		return snapshotOf(t, []string{object("apps/v1", "Deployment", "web", "spec: {template: {spec: {"+fields+"}}}")})
	}
	before := runningAs("serviceAccount: a, serviceAccountName: a")
	for after, want := range map[string]string{
		"serviceAccount: b, serviceAccountName: b": "serviceAccountName",
		"serviceAccount: b, serviceAccountName: a": "serviceAccount",
	} {
		got := outline(compare(t, before, runningAs(after), diff.Options{}))
		if d := cmp.Diff([]string{"modified Deployment web spec.template.spec." + want}, got); d != "" {
			t.Errorf("%s: -want +got:\n%s", after, d)
		}
	}
}
