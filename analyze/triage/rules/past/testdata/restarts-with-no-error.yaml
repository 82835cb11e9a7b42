# It ends itself every hour, as some workers are meant to.
# want info restarts-often: is ready, but restarts about every 60m
apiVersion: v1
kind: List
items:
- {apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: n1, namespace: kube-node-lease}, spec: {renewTime: '2026-03-01T12:00:00.000000Z'}}
- {apiVersion: v1, kind: Node, metadata: {name: n1}, status: {conditions: [{type: Ready, status: 'True'}]}}
- apiVersion: v1
  kind: Pod
  metadata: {name: worker, namespace: shop, creationTimestamp: '2026-03-01T00:30:00Z'}
  spec: {nodeName: n1, containers: [{name: main, image: app}]}
  status:
    phase: Running
    conditions: [{type: Ready, status: 'True'}]
    containerStatuses:
    - name: main
      ready: true
      restartCount: 11
      state: {running: {startedAt: '2026-03-01T11:30:00Z'}}
      lastState: {terminated: {exitCode: 0, reason: Completed, startedAt: '2026-03-01T10:30:00Z', finishedAt: '2026-03-01T11:30:00Z'}}
