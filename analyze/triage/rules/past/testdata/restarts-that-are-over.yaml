# Three pods crashed together as they started. One crashed for a while and has run since, one was
# OOMKilled once, one has outlived its habit, and one restarted twice in two months.
apiVersion: v1
kind: List
items:
- {apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: n1, namespace: kube-node-lease}, spec: {renewTime: '2026-03-01T12:00:00.000000Z'}}
- {apiVersion: v1, kind: Node, metadata: {name: n1}, status: {conditions: [{type: Ready, status: 'True'}]}}
- apiVersion: v1
  kind: Pod
  metadata: {name: a, namespace: a, creationTimestamp: '2026-03-01T11:30:00Z'}
  spec: {nodeName: n1, containers: [{name: main, image: app}]}
  status:
    phase: Running
    conditions: [{type: Ready, status: 'True'}]
    containerStatuses:
    - name: main
      ready: true
      restartCount: 2
      state: {running: {startedAt: '2026-03-01T11:32:00Z'}}
      lastState: {terminated: {exitCode: 1, reason: Error, startedAt: '2026-03-01T11:31:00Z', finishedAt: '2026-03-01T11:32:00Z'}}
- apiVersion: v1
  kind: Pod
  metadata: {name: b, namespace: b, creationTimestamp: '2026-03-01T11:30:00Z'}
  spec: {nodeName: n1, containers: [{name: main, image: app}]}
  status:
    phase: Running
    conditions: [{type: Ready, status: 'True'}]
    containerStatuses:
    - name: main
      ready: true
      restartCount: 2
      state: {running: {startedAt: '2026-03-01T11:32:00Z'}}
      lastState: {terminated: {exitCode: 1, reason: Error, startedAt: '2026-03-01T11:31:00Z', finishedAt: '2026-03-01T11:32:00Z'}}
- apiVersion: v1
  kind: Pod
  metadata: {name: c, namespace: c, creationTimestamp: '2026-03-01T11:30:00Z'}
  spec: {nodeName: n1, containers: [{name: main, image: app}]}
  status:
    phase: Running
    conditions: [{type: Ready, status: 'True'}]
    containerStatuses:
    - name: main
      ready: true
      restartCount: 2
      state: {running: {startedAt: '2026-03-01T11:32:00Z'}}
      lastState: {terminated: {exitCode: 1, reason: Error, startedAt: '2026-03-01T11:31:00Z', finishedAt: '2026-03-01T11:32:00Z'}}
- apiVersion: v1
  kind: Pod
  metadata: {name: recovered, namespace: d, creationTimestamp: '2026-01-01T00:00:00Z'}
  spec: {nodeName: n1, containers: [{name: main, image: app}]}
  status:
    phase: Running
    conditions: [{type: Ready, status: 'True'}]
    containerStatuses:
    - name: main
      ready: true
      restartCount: 30
      state: {running: {startedAt: '2026-03-01T07:00:00Z'}}
      lastState: {terminated: {exitCode: 1, reason: Error, startedAt: '2026-03-01T06:59:50Z', finishedAt: '2026-03-01T07:00:00Z'}}
- apiVersion: v1
  kind: Pod
  metadata: {name: once, namespace: d, creationTimestamp: '2026-01-01T00:00:00Z'}
  spec: {nodeName: n1, containers: [{name: main, image: app}]}
  status:
    phase: Running
    conditions: [{type: Ready, status: 'True'}]
    containerStatuses:
    - name: main
      ready: true
      restartCount: 1
      state: {running: {startedAt: '2026-03-01T10:00:00Z'}}
      lastState: {terminated: {exitCode: 137, reason: OOMKilled, startedAt: '2026-03-01T09:00:00Z', finishedAt: '2026-03-01T10:00:00Z'}}
- apiVersion: v1
  kind: Pod
  metadata: {name: outlived, namespace: d, creationTimestamp: '2026-01-01T00:00:00Z'}
  spec: {nodeName: n1, containers: [{name: main, image: app}]}
  status:
    phase: Running
    conditions: [{type: Ready, status: 'True'}]
    containerStatuses:
    - name: main
      ready: true
      restartCount: 9
      state: {running: {startedAt: '2026-03-01T01:00:00Z'}}
      lastState: {terminated: {exitCode: 137, reason: OOMKilled, startedAt: '2026-03-01T00:00:00Z', finishedAt: '2026-03-01T01:00:00Z'}}
- apiVersion: v1
  kind: Pod
  metadata: {name: seldom, namespace: d, creationTimestamp: '2026-01-01T00:00:00Z'}
  spec: {nodeName: n1, containers: [{name: main, image: app}]}
  status:
    phase: Running
    conditions: [{type: Ready, status: 'True'}]
    containerStatuses:
    - name: main
      ready: true
      restartCount: 2
      state: {running: {startedAt: '2026-03-01T09:00:00Z'}}
      lastState: {terminated: {exitCode: 1, reason: Error, startedAt: '2026-03-01T08:00:00Z', finishedAt: '2026-03-01T09:00:00Z'}}
