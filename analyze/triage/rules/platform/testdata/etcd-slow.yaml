# Two slow members of etcd are one cause of lost elections, and of no other crash.
# want critical log-etcd-slow: .* -> Pod Pod Pod
# want critical crash-loop: .*bad flag
# log kube-system/etcd-n1/app/current.log {"level":"warn","ts":"2026-01-01T11:55:00Z","msg":"slow fdatasync","took":"2s"}
# log kube-system/etcd-n1/app/current.log {"level":"warn","ts":"2026-01-01T11:56:00Z","msg":"slow fdatasync","took":"2s"}
# log kube-system/etcd-n1/app/current.log {"level":"warn","ts":"2026-01-01T11:57:00Z","msg":"slow fdatasync","took":"2s"}
# log kube-system/etcd-n1/app/current.log {"level":"warn","ts":"2026-01-01T11:58:00Z","msg":"slow fdatasync","took":"2s"}
# log kube-system/etcd-n1/app/current.log {"level":"warn","ts":"2026-01-01T11:59:00Z","msg":"slow fdatasync","took":"2s"}
# log kube-system/etcd-n2/app/current.log {"level":"warn","ts":"2026-01-01T11:55:00Z","msg":"slow fdatasync","took":"2s"}
# log kube-system/etcd-n2/app/current.log {"level":"warn","ts":"2026-01-01T11:56:00Z","msg":"slow fdatasync","took":"2s"}
# log kube-system/etcd-n2/app/current.log {"level":"warn","ts":"2026-01-01T11:57:00Z","msg":"slow fdatasync","took":"2s"}
# log kube-system/etcd-n2/app/current.log {"level":"warn","ts":"2026-01-01T11:58:00Z","msg":"slow fdatasync","took":"2s"}
# log kube-system/etcd-n2/app/current.log {"level":"warn","ts":"2026-01-01T11:59:00Z","msg":"slow fdatasync","took":"2s"}
# log kube-system/kube-controller-manager-n1/app/previous.log F0101 11:58:00.000000       1 controllermanager.go:293] leaderelection lost
# log ops/operator/app/previous.log error: leader election lost
# log kube-system/kube-scheduler-n1/app/previous.log error: bad flag
apiVersion: v1
kind: List
items:
- {apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: n1, namespace: kube-node-lease},
  spec: {renewTime: "2026-01-01T12:00:00Z"}}
- {apiVersion: v1, kind: Node, metadata: {name: n1, creationTimestamp: "2026-01-01T01:00:00Z"},
  status: {allocatable: {cpu: "4", memory: 8Gi, pods: "110"}, nodeInfo: {containerRuntimeVersion: "containerd://1.7.23"},
    conditions: [{type: Ready, status: "True", lastTransitionTime: "2026-01-01T01:00:00Z"}]}}
- {apiVersion: v1, kind: Node, metadata: {name: n2, creationTimestamp: "2026-01-01T01:00:00Z"},
  status: {allocatable: {cpu: "4", memory: 8Gi, pods: "110"}, nodeInfo: {containerRuntimeVersion: "containerd://1.7.23"},
    conditions: [{type: Ready, status: "True", lastTransitionTime: "2026-01-01T01:00:00Z"}]}}
- {apiVersion: v1, kind: Pod, metadata: {name: etcd-n1, namespace: kube-system, creationTimestamp: "2026-01-01T11:00:00Z"},
  spec: {nodeName: n1, containers: [{name: app, image: "app:1"}]},
  status: {phase: Running, conditions: [{type: Ready, status: "True"}], containerStatuses: [{name: app, ready: true, state: {running: {}}}]}}
- {apiVersion: v1, kind: Pod, metadata: {name: etcd-n2, namespace: kube-system, creationTimestamp: "2026-01-01T11:00:00Z"},
  spec: {nodeName: n2, containers: [{name: app, image: "app:1"}]},
  status: {phase: Running, conditions: [{type: Ready, status: "True"}], containerStatuses: [{name: app, ready: true, state: {running: {}}}]}}
- {apiVersion: v1, kind: Pod, metadata: {name: kube-controller-manager-n1, namespace: kube-system, creationTimestamp: "2026-01-01T11:00:00Z"},
  spec: {nodeName: n1, containers: [{name: app, image: "app:1"}]},
  status: {phase: Running, containerStatuses: [{name: app, restartCount: 9, state: {waiting: {reason: CrashLoopBackOff}}, lastState: {terminated: {exitCode: 1, reason: Error}}}]}}
- {apiVersion: v1, kind: Pod, metadata: {name: kube-scheduler-n1, namespace: kube-system, creationTimestamp: "2026-01-01T11:00:00Z"},
  spec: {nodeName: n1, containers: [{name: app, image: "app:1"}]},
  status: {phase: Running, containerStatuses: [{name: app, restartCount: 9, state: {waiting: {reason: CrashLoopBackOff}}, lastState: {terminated: {exitCode: 1, reason: Error}}}]}}
- {apiVersion: v1, kind: Pod, metadata: {name: operator, namespace: ops, creationTimestamp: "2026-01-01T11:00:00Z"},
  spec: {nodeName: n1, containers: [{name: app, image: "app:1"}]},
  status: {phase: Running, containerStatuses: [{name: app, restartCount: 9, state: {waiting: {reason: CrashLoopBackOff}}, lastState: {terminated: {exitCode: 1, reason: Error}}}]}}
