# The logs tell what the three had in common. Each alone would be a container that keeps crashing.
# log a/one/main/previous.log F0301 11:00:00.000000       1 server.go:217] leaderelection lost
# want warning restart-storm: 3 workloads .*lost their leader elections
apiVersion: v1
kind: List
items:
- {apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: n1, namespace: kube-node-lease}, spec: {renewTime: '2026-03-01T12:00:00.000000Z'}}
- {apiVersion: v1, kind: Node, metadata: {name: n1}, status: {conditions: [{type: Ready, status: 'True'}]}}
- apiVersion: v1
  kind: Pod
  metadata: {name: one, namespace: a, creationTimestamp: '2026-02-25T00:00:00Z'}
  spec: {nodeName: n1, containers: [{name: main, image: app}]}
  status:
    phase: Running
    conditions: [{type: Ready, status: 'True'}]
    containerStatuses:
    - name: main
      ready: true
      restartCount: 40
      state: {running: {startedAt: '2026-03-01T11:00:00Z'}}
      lastState: {terminated: {exitCode: 1, reason: Error, startedAt: '2026-03-01T09:00:00Z', finishedAt: '2026-03-01T11:00:00Z'}}
- apiVersion: v1
  kind: Pod
  metadata: {name: two, namespace: b, creationTimestamp: '2026-02-25T00:00:00Z'}
  spec: {nodeName: n1, containers: [{name: main, image: app}]}
  status:
    phase: Running
    conditions: [{type: Ready, status: 'True'}]
    containerStatuses:
    - name: main
      ready: true
      restartCount: 40
      state: {running: {startedAt: '2026-03-01T11:00:01Z'}}
      lastState: {terminated: {exitCode: 1, reason: Error, startedAt: '2026-03-01T09:00:00Z', finishedAt: '2026-03-01T11:00:01Z'}}
- apiVersion: v1
  kind: Pod
  metadata: {name: three, namespace: c, creationTimestamp: '2026-02-25T00:00:00Z'}
  spec: {nodeName: n1, containers: [{name: main, image: app}]}
  status:
    phase: Running
    conditions: [{type: Ready, status: 'True'}]
    containerStatuses:
    - name: main
      ready: true
      restartCount: 40
      state: {running: {startedAt: '2026-03-01T11:00:02Z'}}
      lastState: {terminated: {exitCode: 1, reason: Error, startedAt: '2026-03-01T09:00:00Z', finishedAt: '2026-03-01T11:00:02Z'}}
