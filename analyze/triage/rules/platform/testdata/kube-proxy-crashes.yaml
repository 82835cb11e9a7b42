# kube-proxy explains the timeout on its own node only.
# want (critical|warning) crash-loop: [^"]* -> Pod Pod$
# want critical crash-loop: .*i/o timeout.* ->$
# log shop/a/app/previous.log error: Get "https://10.96.0.1:443/api": dial tcp 10.96.0.1:443: i/o timeout
# log mail/b/app/previous.log error: Get "https://10.96.0.1:443/api": dial tcp 10.96.0.1:443: i/o timeout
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
- {apiVersion: v1, kind: Pod, metadata: {name: kube-proxy-a, namespace: kube-system, creationTimestamp: "2026-01-01T11:00:00Z", ownerReferences: [{apiVersion: apps/v1, kind: DaemonSet, name: kube-proxy, controller: true}]},
  spec: {nodeName: n1, containers: [{name: app, image: "app:1"}]},
  status: {phase: Running, containerStatuses: [{name: app, restartCount: 9, state: {waiting: {reason: CrashLoopBackOff}}, lastState: {terminated: {exitCode: 1, reason: Error}}}]}}
- {apiVersion: v1, kind: Pod, metadata: {name: kube-proxy-b, namespace: kube-system, creationTimestamp: "2026-01-01T11:00:00Z", ownerReferences: [{apiVersion: apps/v1, kind: DaemonSet, name: kube-proxy, controller: true}]},
  spec: {nodeName: n2, containers: [{name: app, image: "app:1"}]},
  status: {phase: Running, conditions: [{type: Ready, status: "True"}], containerStatuses: [{name: app, ready: true, state: {running: {}}}]}}
- {apiVersion: v1, kind: Pod, metadata: {name: a, namespace: shop, creationTimestamp: "2026-01-01T11:00:00Z"},
  spec: {nodeName: n1, containers: [{name: app, image: "app:1"}]},
  status: {phase: Running, containerStatuses: [{name: app, restartCount: 9, state: {waiting: {reason: CrashLoopBackOff}}, lastState: {terminated: {exitCode: 1, reason: Error}}}]}}
- {apiVersion: v1, kind: Pod, metadata: {name: b, namespace: mail, creationTimestamp: "2026-01-01T11:00:00Z"},
  spec: {nodeName: n2, containers: [{name: app, image: "app:1"}]},
  status: {phase: Running, containerStatuses: [{name: app, restartCount: 9, state: {waiting: {reason: CrashLoopBackOff}}, lastState: {terminated: {exitCode: 1, reason: Error}}}]}}
- {apiVersion: v1, kind: Service, metadata: {name: kubernetes, namespace: default}, spec: {clusterIP: 10.96.0.1, ports: [{port: 443}]}}
