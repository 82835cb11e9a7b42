# It happened once, hours ago, and on one node of two.
# want info restart-storm: 3 workloads .*their node n1 stalled
apiVersion: v1
kind: List
items:
- {apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: n1, namespace: kube-node-lease}, spec: {renewTime: '2026-03-01T12:00:00.000000Z'}}
- {apiVersion: v1, kind: Node, metadata: {name: n1}, status: {conditions: [{type: Ready, status: 'True'}]}}
- {apiVersion: v1, kind: Node, metadata: {name: n2}, status: {conditions: [{type: Ready, status: 'True'}]}}
- apiVersion: v1
  kind: Pod
  metadata: {name: steady, namespace: a, creationTimestamp: '2026-01-01T00:00:00Z'}
  spec: {nodeName: n1, containers: [{name: main, image: app}]}
  status:
    phase: Running
    conditions: [{type: Ready, status: 'True'}]
    containerStatuses:
    - name: main
      ready: true
      restartCount: 0
      state: {running: {startedAt: '2026-01-01T00:00:00Z'}}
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
      state: {running: {startedAt: '2026-03-01T05:00:00Z'}}
      lastState: {terminated: {exitCode: 1, reason: Error, startedAt: '2026-01-01T00:00:00Z', finishedAt: '2026-03-01T05:00:00Z'}}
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
      state: {running: {startedAt: '2026-03-01T05:00:01Z'}}
      lastState: {terminated: {exitCode: 1, reason: Error, startedAt: '2026-01-01T00:00:00Z', finishedAt: '2026-03-01T05:00:01Z'}}
- apiVersion: v1
  kind: Pod
  metadata: {name: three, namespace: c, creationTimestamp: '2026-01-01T00:00:00Z'}
  spec: {nodeName: n1, containers: [{name: main, image: app}]}
  status:
    phase: Running
    conditions: [{type: Ready, status: 'True'}]
    containerStatuses:
    - name: main
      ready: true
      restartCount: 1
      state: {running: {startedAt: '2026-03-01T05:00:02Z'}}
      lastState: {terminated: {exitCode: 1, reason: Error, startedAt: '2026-01-01T00:00:00Z', finishedAt: '2026-03-01T05:00:02Z'}}
