# Both are ready, and will fail again within hours.
# log shop/worker/main/previous.log panic: assignment to entry in nil map
# want warning oom-killed: .*256Mi.*14 restarts.*after 60m
# want warning crash-loop: .*nil map.*after 3h
apiVersion: v1
kind: List
items:
- {apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: n1, namespace: kube-node-lease}, spec: {renewTime: '2026-03-01T12:00:00.000000Z'}}
- {apiVersion: v1, kind: Node, metadata: {name: n1}, status: {conditions: [{type: Ready, status: 'True'}]}}
- apiVersion: v1
  kind: Pod
  metadata: {name: cache, namespace: shop, creationTimestamp: '2026-01-01T00:00:00Z'}
  spec: {nodeName: n1, containers: [{name: main, image: app, resources: {limits: {memory: 256Mi}}}]}
  status:
    phase: Running
    conditions: [{type: Ready, status: 'True'}]
    containerStatuses:
    - name: main
      ready: true
      restartCount: 14
      state: {running: {startedAt: '2026-03-01T11:20:00Z'}}
      lastState: {terminated: {exitCode: 137, reason: OOMKilled, startedAt: '2026-03-01T10:20:00Z', finishedAt: '2026-03-01T11:20:00Z'}}
- apiVersion: v1
  kind: Pod
  metadata: {name: worker, namespace: shop, creationTimestamp: '2026-02-27T00:00:00Z'}
  spec: {nodeName: n1, containers: [{name: main, image: app}]}
  status:
    phase: Running
    conditions: [{type: Ready, status: 'True'}]
    containerStatuses:
    - name: main
      ready: true
      restartCount: 12
      state: {running: {startedAt: '2026-03-01T09:00:00Z'}}
      lastState: {terminated: {exitCode: 2, reason: Error, startedAt: '2026-03-01T06:00:00Z', finishedAt: '2026-03-01T09:00:00Z'}}
