package scheduling_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"

	"cmt/analyze/scheduling"
	"cmt/fixtures/build"
)

// The arguments of these builders are members of a YAML flow mapping.

// node has 1 CPU and room for 10 pods, unless status says otherwise.
func node(name, labels, spec, status string) string {
	if !strings.Contains(status, "allocatable") {
		status = "allocatable: {cpu: 1, memory: 1Gi, pods: 10}, " + status
	}
	return fmt.Sprintf("{apiVersion: v1, kind: Node, metadata: {name: %s, labels: {kubernetes.io/hostname: %[1]s, %s}}, spec: {%s}, status: {%s}}", name, labels, spec, status)
}

func running(name, node, metadata, spec, status string) string {
	return fmt.Sprintf("{apiVersion: v1, kind: Pod, metadata: {name: %s, namespace: demo, %s}, spec: {nodeName: %s, %s}, status: {%s}}", name, metadata, node, spec, status)
}

func claim(name, annotations, spec, phase string) string {
	return fmt.Sprintf(`{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: %s, namespace: demo, annotations: {%s}},
  spec: {resources: {requests: {storage: 5Gi}}, %s}, status: {phase: %s}}`, name, annotations, spec, phase)
}

func class(name, rest string) string {
	return fmt.Sprintf("{apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: %s}, volumeBindingMode: WaitForFirstConsumer, %s}", name, rest)
}

func localVolume(name, host, phase string) string {
	return fmt.Sprintf(`{apiVersion: v1, kind: PersistentVolume, metadata: {name: %s}, status: {phase: %s}, spec: {storageClassName: local, capacity: {storage: 5Gi},
  nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: kubernetes.io/hostname, operator: In, values: [%s]}]}]}}}}`, name, phase, host)
}

func cpu(amount string) string {
	return "containers: [{name: c, resources: {requests: {cpu: " + amount + "}}}]"
}

const mountsData = "volumes: [{name: v, persistentVolumeClaim: {claimName: data}}]"

const (
	dead         = "conditions: [{type: Ready, status: Unknown}]"
	controlPlane = "taints: [{key: node-role.kubernetes.io/control-plane, effect: NoSchedule}]"
	port80       = "containers: [{name: c, ports: [{containerPort: 80, hostPort: 80}]}]"
	ownedByWeb   = "labels: {app: web}, ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: web, uid: u, controller: true}]"
	apart        = "affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: web}}}]}}"
)

// load makes a cluster of objects, whose kinds count as complete.
func load(t *testing.T, objects ...string) *scheduling.Scheduler {
	t.Helper()
	text := "apiVersion: v1\nkind: List\nitems:\n- {apiVersion: v1, kind: Namespace, metadata: {name: demo}}\n- " +
		strings.Join(append(objects, running("unscheduled", "''", "", "", "")), "\n- ")
	cluster, err := scheduling.Load(t.Context(), build.FromYAML(t, strings.ReplaceAll(text, "\n  ", " ")))
	if err != nil {
		t.Fatal(err)
	}
	return cluster
}

func pending(t *testing.T, spec string) *corev1.Pod {
	t.Helper()
	pod := &corev1.Pod{}
	if err := yaml.UnmarshalStrict([]byte("{metadata: {name: new, namespace: demo, "+ownedByWeb+"}, spec: {"+spec+"}}"), pod); err != nil {
		t.Fatal(err)
	}
	return pod
}

func TestExplain(t *testing.T) {
	n1, n2 := node("n1", "zone: a", "", ""), node("n2", "zone: b", "", "")
	master := node("master", "", controlPlane, "allocatable: {cpu: 64, pods: 10}")
	var many []string
	for i := range 9 {
		name := fmt.Sprint("n", i+5)
		many = append(many, node(name, "", "", ""), running("on-"+name, name, "", cpu(fmt.Sprint(900-i*10, "m")), ""))
	}
	tests := []struct {
		name    string
		objects []string
		spec    string
		// want is "fits NODES", or "CONSTRAINT BLOCKED: SUMMARY".
		want  string
		nodes []string
	}{
		{
			"each node has its own reason",
			[]string{
				node("n1", "disk: ssd", "", ""), node("n2", "disk: ssd", "taints: [{key: reserved, effect: NoSchedule}]", ""),
				node("n3", "disk: hdd", controlPlane, ""), running("hog", "n1", "", cpu("600m"), ""), running("done", "n1", "", cpu("1"), "phase: Succeeded"),
			},
			"nodeSelector: {disk: ssd}, " + cpu("500m"), "resources []: 100m CPU short on n1, the only node that it may use",
			[]string{"n1: 100m CPU short (400m free; held by demo/hog)", "n2: taint reserved", "n3: label disk is hdd, not ssd"},
		},
		{
			"many nodes are grouped", many, cpu("200m"),
			"resources []: asks for 200m CPU; 20m CPU short on n13, the freest of the 9 nodes that it may use",
			[]string{"n5, n6, n7 and 6 more: 20m to 100m CPU short"},
		},
		{"too large", []string{n1, master}, cpu("12"), "resources []: asks for 12 CPU; the largest node that it may use has 1", nil},
		{"too large for a dead node too", []string{node("n1", "", "", dead)}, cpu("12"), "resources []: asks for 12 CPU; the largest node that it may use has 1", nil},
		{"a limit is a request", []string{n1}, "containers: [{name: c, resources: {limits: {memory: 2Gi}}}]", "resources []: asks for 2Gi memory; the largest node that it may use has 1Gi", nil},
		{"zero fits an overcommitted node", []string{n1, running("hog", "n1", "", cpu("2"), "")}, cpu("0"), "fits [n1]", nil},
		{
			"a pod that shrinks still holds what it had",
			[]string{n1, running("hog", "n1", "", cpu("100m"),
				"conditions: [{type: PodResizeInProgress, status: 'True'}], containerStatuses: [{name: c, resources: {requests: {cpu: 900m}}}]")},
			cpu("500m"), "resources []: 400m CPU short on n1, the only node that it may use", nil,
		},
		{
			"one replica is in mid-resize, on a kubelet before 1.33",
			[]string{n1, running("a", "n1", ownedByWeb, cpu("100m"), ""),
				running("b", "n1", ownedByWeb, cpu("100m"), "resize: InProgress, containerStatuses: [{name: c, resources: {requests: {cpu: 800m}}}]")},
			cpu("300m"), "resources []: 200m CPU short on n1, the only node that it may use", nil,
		},
		{
			"a resize that can't be had holds nothing",
			[]string{n1, running("hog", "n1", "", cpu("9"),
				"conditions: [{type: PodResizePending, status: 'True', reason: Infeasible}], containerStatuses: [{name: c, resources: {requests: {cpu: 100m}}}]")},
			cpu("500m"), "fits [n1]", nil,
		},
		{
			"pod count", []string{node("n1", "", "", "allocatable: {pods: 1}"), running("a", "n1", "", "", "")}, "",
			"pod-count []: too many pods: the limit of 1 is reached on n1, the only node that it may use", nil,
		},
		{"no such value", []string{n1, master}, "nodeSelector: {zone: c}", "selector []: no node has zone=c, as its node selector requires (there is: zone=a)", nil},
		{"no such key", []string{n1}, "nodeSelector: {example.com/Zone: a}", "selector []: no node has example.com/Zone=a, as its node selector requires (there is: zone=a)", nil},
		{
			"a device says which nodes are meant",
			[]string{n1, node("gpu-1", "", "taints: [{key: accelerator, effect: NoSchedule}]", "allocatable: {example.com/gpu: 1}")},
			"containers: [{name: c, resources: {limits: {example.com/gpu: 1}}}]",
			"taint []: does not tolerate the taint accelerator on gpu-1, the only node with example.com/gpu",
			[]string{"gpu-1: taint accelerator", "n1: no example.com/gpu"},
		},
		{
			"the control plane's taint is not to blame", []string{master, node("n1", "", "taints: [{key: team, value: a, effect: NoExecute}]", "")},
			"tolerations: [{key: team, value: b}]",
			"taint []: does not tolerate the taint team=a on n1, nor the taints of the other nodes (it tolerates team=b)", nil,
		},
		{
			"pressure", []string{master, node("n1", "", "taints: [{key: node.kubernetes.io/disk-pressure, effect: NoSchedule}]", "")}, "",
			"taint [n1]: node n1 has the taint node.kubernetes.io/disk-pressure; it does not tolerate the taints of the other nodes", nil,
		},
		{
			"a dead node with no taint", []string{n1, node("edge", "pool: edge", "", dead)}, "nodeSelector: {pool: edge}",
			"not-ready [edge]: node edge is not ready; no other node has pool=edge", nil,
		},
		{
			"its predecessor on a dead node is no obstacle",
			[]string{
				n1, node("n2", "", "", dead), running("a", "n1", ownedByWeb, apart, ""),
				running("b", "n2", ownedByWeb+", deletionTimestamp: '2026-01-01T00:00:00Z'", apart, ""),
			},
			apart, "not-ready [n2]: node n2 is not ready; pod anti-affinity: a pod with app=web is already on n1, the only other node that it may use",
			[]string{"n1: anti-affinity: demo/a is here", "n2: not ready; anti-affinity: demo/b is here"},
		},
		{
			"a control plane that is cordoned in place of a taint",
			[]string{node("m", "kubernetes.io/role: master", "unschedulable: true", ""), node("n1", "", "taints: [{key: db, effect: NoSchedule}]", "")},
			"", "taint []: does not tolerate the taint db on n1; control plane node m is cordoned", nil,
		},
		{"a cordon with no taint", []string{node("n1", "", "unschedulable: true", "")}, "", "cordon [n1]: node n1 is cordoned; there is no other node", nil},
		{
			"host network takes its ports",
			[]string{n1, n2, running("a", "n1", "", port80, ""), running("b", "n2", "", "hostNetwork: true, containers: [{name: c, ports: [{containerPort: 80}]}]", "")},
			port80, "host-port []: host port 80 is taken on both nodes that it may use, as by pod demo/a on n1",
			[]string{"n1: host port 80 is taken by demo/a", "n2: host port 80 is taken by demo/b"},
		},
		{
			"spread toward a full zone", []string{n1, n2, running("a", "n1", ownedByWeb, "", ""), running("hog", "n2", "", cpu("1"), "")},
			cpu("100m") + ", topologySpreadConstraints: [{topologyKey: zone, maxSkew: 1, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {app: web}}}]",
			"resources []: 100m CPU short on n2, the only node left by its topology spread", nil,
		},
		{"gates", []string{n1}, "schedulingGates: [{name: example.com/quota}]", "gate []: held back by the scheduling gate example.com/quota", nil},
		{"a missing claim", []string{n1, claim("other", "", "", "Pending")}, mountsData, "volume []: PersistentVolumeClaim data is missing", nil},
		{"a lost claim", []string{n1, claim("data", "", "volumeName: pv", "Lost")}, mountsData, "volume []: claim data has lost its volume pv", nil},
		{
			"a volume on a node that is gone", []string{n1, claim("data", "", "volumeName: pv", "Bound"), localVolume("pv", "n9", "Bound")}, mountsData,
			"volume []: volume pv of claim data needs kubernetes.io/hostname=n9 by its node affinity, and no node has that", nil,
		},
		{
			"a volume on a dead node", []string{n1, node("n2", "", "", dead), claim("data", "", "volumeName: pv", "Bound"), localVolume("pv", "n2", "Bound")}, mountsData,
			"not-ready [n2]: node n2 is not ready; volume pv of claim data needs kubernetes.io/hostname=n2 by its node affinity, which rules out n1, the only other node that it may use", nil,
		},
		{
			"reported capacity",
			[]string{
				n1, n2, claim("data", "", "storageClassName: lvm", "Pending"), class("lvm", "provisioner: lvm"),
				"{apiVersion: storage.k8s.io/v1, kind: CSIDriver, metadata: {name: lvm}, spec: {storageCapacity: true}}",
				"{apiVersion: storage.k8s.io/v1, kind: CSIStorageCapacity, metadata: {name: a, namespace: demo}, storageClassName: lvm, capacity: 4Gi, nodeTopology: {matchLabels: {zone: a}}}",
				"{apiVersion: storage.k8s.io/v1, kind: CSIStorageCapacity, metadata: {name: b, namespace: demo}, storageClassName: lvm, capacity: 5Gi, nodeTopology: {matchLabels: {zone: b}}}",
			},
			mountsData, "fits [n2]", nil,
		},
		{
			"a volume in the making",
			[]string{n1, n2, claim("data", "volume.kubernetes.io/selected-node: n2", "storageClassName: lvm", "Pending"), class("lvm", "provisioner: lvm")},
			mountsData, "fits [n2]", nil,
		},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			e, err := load(t, tt.objects...).Explain(t.Context(), build.Pod(t, pending(t, tt.spec)))
			if err != nil {
				t.Fatal(err)
			}
			got := fmt.Sprintf("%s %v: %s", e.Constraint, e.Blocked, e.Summary)
			if len(e.Fits) > 0 {
				got = fmt.Sprint("fits ", e.Fits)
			}
			if got != tt.want || len(e.Unknown) > 0 {
				t.Errorf("got  %s\nwant %s\nunknown: %q", got, tt.want, e.Unknown)
			}
			var nodes []string
			for _, m := range e.Nodes {
				nodes = append(nodes, m.String())
			}
			if diff := cmp.Diff(tt.nodes, nodes); tt.nodes != nil && diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestWhatIsNotKnownIsNoObstacle(t *testing.T) {
	for spec, want := range map[string]string{
		mountsData:               "claims may be missing",
		"schedulerName: volcano": "scheduler volcano",
		"resourceClaims: [{name: gpu, resourceClaimName: gpu}]": "ResourceClaims",
	} {
		e, err := load(t, node("n1", "", "", "")).Explain(t.Context(), build.Pod(t, pending(t, spec)))
		if err != nil || len(e.Fits) != 1 || len(e.Unknown) != 1 || !strings.Contains(e.Unknown[0], want) {
			t.Errorf("%s: %+v, %v; want a fit, and a doubt about %q", spec, e, err, want)
		}
	}
}

func TestNoNodesNeedsProof(t *testing.T) {
	for source, want := range map[string]scheduling.Constraint{
		"{apiVersion: v1, kind: NodeList, items: []}": scheduling.NoNodes,
		running("a", "n1", "", "", ""):                "",
	} {
		cluster, err := scheduling.Load(t.Context(), build.FromYAML(t, "---\n"+source))
		if err != nil {
			t.Fatal(err)
		}
		if e, err := cluster.Explain(t.Context(), build.Pod(t, pending(t, ""))); err != nil || e.Constraint != want || (want == "") != (len(e.Unknown) > 0) {
			t.Errorf("%s: %+v, %v", source, e, err)
		}
	}
}

func TestPlacedPodsTakeRoom(t *testing.T) {
	const ephemeral = "volumes: [{name: v, ephemeral: {volumeClaimTemplate: {spec: {storageClassName: local, resources: {requests: {storage: 1Gi}}}}}}]"
	for spec, last := range map[string]scheduling.Constraint{
		cpu("600m"): scheduling.Resources, port80: scheduling.HostPort, apart: scheduling.PodAntiAffinity, ephemeral: scheduling.Volume,
	} {
		cluster := load(t, node("n1", "", "", ""), node("n2", "", "", ""), class("local", "provisioner: kubernetes.io/no-provisioner"),
			localVolume("a", "n1", "Available"), localVolume("b", "n2", "Available"))
		var got []string
		for i := range 3 {
			pod := pending(t, spec)
			pod.Name = fmt.Sprint("new-", i)
			name, e, err := cluster.Place(t.Context(), pod)
			if err != nil {
				t.Fatal(err)
			}
			got = append(got, name+string(e.Constraint))
		}
		if want := []string{"n1", "n2", string(last)}; !slices.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", spec, got, want)
		}
	}
}

// A scheduler remembers its verdicts, and reads ports and claims only for a pod that has some.
func TestEarlierQuestionsChangeNoAnswer(t *testing.T) {
	token := func(suffix string) string { return "volumes: [{name: kube-api-access-" + suffix + "}], " }
	cluster := load(t, node("n1", "", "", ""),
		running("web", "n1", "", port80, ""), running("db", "n1", "", mountsData, ""), running("shy", "n1", "", apart, ""),
		claim("data", "", "accessModes: [ReadWriteOncePod], volumeName: pv", "Bound"), localVolume("pv", "n1", "Bound"))
	for _, tt := range []struct {
		app, spec string
		want      scheduling.Constraint
	}{
		{"api", token("aaaaa") + cpu("1"), ""},
		{"api", token("bbbbb") + cpu("1"), ""},
		{"api", token("ccccc") + cpu("2"), scheduling.Resources},
		{"web", token("ddddd") + cpu("1"), scheduling.PodAntiAffinity},
		{"api", port80, scheduling.HostPort},
		{"api", mountsData, scheduling.Volume},
	} {
		pod := pending(t, tt.spec)
		pod.Labels["app"] = tt.app
		if e, err := cluster.Explain(t.Context(), build.Pod(t, pod)); err != nil || e.Constraint != tt.want {
			t.Errorf("app=%s, %s: got %+v, %v; want the constraint %q", tt.app, tt.spec, e, err, tt.want)
		}
	}
}
