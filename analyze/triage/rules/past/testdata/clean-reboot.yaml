# A node that shuts down in good order leaves no mark, but no pod on it has run since before.
# want info node-rebooted: node n1 rebooted 3h ago
apiVersion: v1
kind: List
items:
- {apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: n1, namespace: kube-node-lease}, spec: {renewTime: '2026-03-01T12:00:00.000000Z'}}
- {apiVersion: v1, kind: Node, metadata: {name: n1}, status: {conditions: [{type: Ready, status: 'True'}]}}
- apiVersion: v1
  kind: Pod
  metadata: {name: proxy-x, namespace: kube-system, creationTimestamp: '2026-01-01T00:00:00Z', ownerReferences: [{apiVersion: apps/v1, kind: DaemonSet, name: proxy, uid: u-proxy, controller: true}]}
  spec: {nodeName: n1, containers: [{name: main, image: app}]}
  status:
    phase: Running
    conditions: [{type: Ready, status: 'True'}]
    containerStatuses:
    - name: main
      ready: true
      restartCount: 1
      state: {running: {startedAt: '2026-03-01T09:00:00Z'}}
      lastState: {terminated: {exitCode: 2, reason: Error, startedAt: '2026-01-01T00:00:00Z', finishedAt: '2026-03-01T09:00:00Z'}}
- apiVersion: v1
  kind: Pod
  metadata: {name: one, namespace: a, creationTimestamp: '2026-01-01T00:00:00Z'}
  spec: {nodeName: n1, containers: [{name: main, image: app}]}
  status:
    phase: Running
    conditions: [{type: Ready, status: 'True'}]
    containerStatuses:
    - name: main
      ready: true
      restartCount: 1
      state: {running: {startedAt: '2026-03-01T09:00:01Z'}}
      lastState: {terminated: {exitCode: 0, reason: Completed, startedAt: '2026-01-01T00:00:00Z', finishedAt: '2026-03-01T09:00:01Z'}}
- apiVersion: v1
  kind: Pod
  metadata: {name: two, namespace: b, creationTimestamp: '2026-01-01T00:00:00Z'}
  spec: {nodeName: n1, containers: [{name: main, image: app}]}
  status:
    phase: Running
    conditions: [{type: Ready, status: 'True'}]
    containerStatuses:
    - name: main
      ready: true
      restartCount: 1
      state: {running: {startedAt: '2026-03-01T09:00:30Z'}}
      lastState: {terminated: {exitCode: 137, reason: Error, startedAt: '2026-01-01T00:00:00Z', finishedAt: '2026-03-01T09:00:30Z'}}
