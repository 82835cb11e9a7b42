# The kubelet keeps warning of the nameservers of a node whose pod is well.
# want info resolver-truncated: node n1 has too many nameservers
apiVersion: v1
kind: List
items:
- {apiVersion: v1, kind: Node, metadata: {name: n1, creationTimestamp: '2026-01-01T00:00:00Z', uid: u-n1, labels: {kubernetes.io/os: linux}},
  spec: {}, status: {allocatable: {cpu: '2', memory: 4Gi, pods: '110'}, conditions: [{type: Ready, status: 'True', reason: KubeletReady,
        message: ok, lastHeartbeatTime: '2026-03-01T12:00:00Z', lastTransitionTime: '2026-03-01T00:00:00Z'}]}}
- {apiVersion: v1, kind: Pod, metadata: {name: agent-1, creationTimestamp: '2026-01-01T00:00:00Z', uid: u-agent-1, namespace: app}, spec: {
    nodeName: n1, containers: [{name: main, image: 'example.test/app:1'}]}, status: {phase: Running, conditions: [{type: Ready, status: 'True'}],
    containerStatuses: [{name: main, image: 'example.test/app:1', ready: true, restartCount: 0, state: {running: {startedAt: '2026-01-01T00:00:05Z'}}}]}}
- {apiVersion: v1, kind: Event, metadata: {name: e1, creationTimestamp: '2026-01-01T00:00:00Z', uid: u-e1, namespace: app}, type: Warning,
  reason: DNSConfigForming, message: Nameserver limits were exceeded, count: 2500, firstTimestamp: '2026-03-01T05:00:00Z', lastTimestamp: '2026-03-01T11:59:30Z',
  involvedObject: {apiVersion: v1, kind: Pod, namespace: app, name: agent-1, uid: u-agent-1}}
