# A DaemonSet runs on amd64 and not on arm64. The log of one of the two failing pods was captured.
# want warning log-wrong-architecture: container app is not built for arm64, the architecture of node n2: .* -> Pod Pod
# log demo/detector-b/app/current.log exec /detector: exec format error
apiVersion: v1
kind: List
items:
- {apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: n1, namespace: kube-node-lease}, spec: {renewTime: '2026-03-02T12:00:00.000000Z'}}
- {apiVersion: v1, kind: Node, metadata: {name: n1, labels: {kubernetes.io/arch: amd64}}, status: {conditions: [{type: Ready, status: 'True'}]}}
- {apiVersion: v1, kind: Node, metadata: {name: n2, labels: {kubernetes.io/arch: arm64}}, status: {conditions: [{type: Ready, status: 'True'}]}}
- {apiVersion: v1, kind: Node, metadata: {name: n3, labels: {kubernetes.io/arch: arm64}}, status: {conditions: [{type: Ready, status: 'True'}]}}
- apiVersion: v1
  kind: Pod
  metadata: {name: detector-a, namespace: demo, creationTimestamp: '2026-03-02T10:00:00Z', ownerReferences: [{apiVersion: apps/v1, kind: DaemonSet, name: detector, uid: d, controller: true}]}
  spec: {nodeName: n1, containers: [{name: app, image: app}]}
  status:
    phase: Running
    conditions: [{type: Ready, status: 'True', lastTransitionTime: '2026-03-02T10:00:00Z'}]
    containerStatuses:
    - {name: app, ready: true, started: true, restartCount: 0, state: {running: {startedAt: '2026-03-02T10:00:00Z'}}}
- apiVersion: v1
  kind: Pod
  metadata: {name: detector-b, namespace: demo, creationTimestamp: '2026-03-02T10:00:00Z', ownerReferences: [{apiVersion: apps/v1, kind: DaemonSet, name: detector, uid: d, controller: true}]}
  spec: {nodeName: n2, containers: [{name: app, image: app}]}
  status:
    phase: Running
    conditions: [{type: Ready, status: 'False', lastTransitionTime: '2026-03-02T10:00:00Z'}]
    containerStatuses:
    - {name: app, ready: false, restartCount: 5, state: {waiting: {reason: CrashLoopBackOff}}, lastState: {terminated: {exitCode: 1, reason: Error, startedAt: '2026-03-02T11:56:30Z', finishedAt: '2026-03-02T11:58:30Z'}}}
- apiVersion: v1
  kind: Pod
  metadata: {name: detector-c, namespace: demo, creationTimestamp: '2026-03-02T10:00:00Z', ownerReferences: [{apiVersion: apps/v1, kind: DaemonSet, name: detector, uid: d, controller: true}]}
  spec: {nodeName: n3, containers: [{name: app, image: app}]}
  status:
    phase: Running
    conditions: [{type: Ready, status: 'False', lastTransitionTime: '2026-03-02T10:00:00Z'}]
    containerStatuses:
    - {name: app, ready: false, restartCount: 5, state: {waiting: {reason: CrashLoopBackOff}}, lastState: {terminated: {exitCode: 1, reason: Error, startedAt: '2026-03-02T11:56:30Z', finishedAt: '2026-03-02T11:58:30Z'}}}
