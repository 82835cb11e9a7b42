# The kubelet of n1 tells of three boots, and that of n2 three times of one.
# want warning node-rebooted: node n1 keeps rebooting: 3 times, last 20m ago
# want info node-rebooted: node n2 rebooted
apiVersion: v1
kind: List
items:
- {apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: n1, namespace: kube-node-lease}, spec: {renewTime: '2026-03-01T12:00:00.000000Z'}}
- {apiVersion: v1, kind: Node, metadata: {name: n1}, status: {conditions: [{type: Ready, status: 'True'}]}}
- {apiVersion: v1, kind: Node, metadata: {name: n2}, status: {conditions: [{type: Ready, status: 'True'}]}}
- {apiVersion: v1, kind: Event, metadata: {name: n1.1, namespace: default}, type: Warning, reason: Rebooted, message: 'Node n1 has been rebooted, boot id: b1',
  involvedObject: {apiVersion: v1, kind: Node, name: n1}, firstTimestamp: '2026-03-01T11:10:00Z', lastTimestamp: '2026-03-01T11:10:00Z'}
- {apiVersion: v1, kind: Event, metadata: {name: n1.2, namespace: default}, type: Warning, reason: Rebooted, message: 'Node n1 has been rebooted, boot id: b2',
  involvedObject: {apiVersion: v1, kind: Node, name: n1}, firstTimestamp: '2026-03-01T11:20:00Z', lastTimestamp: '2026-03-01T11:20:00Z'}
- {apiVersion: v1, kind: Event, metadata: {name: n1.4, namespace: default}, type: Warning, reason: Rebooted, message: 'Node n1 has been rebooted, boot id: b4',
  involvedObject: {apiVersion: v1, kind: Node, name: n1}, firstTimestamp: '2026-03-01T11:40:00Z', lastTimestamp: '2026-03-01T11:40:00Z'}
- {apiVersion: v1, kind: Event, metadata: {name: n2.1, namespace: default}, type: Warning, reason: Rebooted, message: 'Node n2 has been rebooted, boot id: b0',
  involvedObject: {apiVersion: v1, kind: Node, name: n2}, firstTimestamp: '2026-03-01T11:10:00Z', lastTimestamp: '2026-03-01T11:10:00Z'}
- {apiVersion: v1, kind: Event, metadata: {name: n2.2, namespace: default}, type: Warning, reason: Rebooted, message: 'Node n2 has been rebooted, boot id: b0',
  involvedObject: {apiVersion: v1, kind: Node, name: n2}, firstTimestamp: '2026-03-01T11:20:00Z', lastTimestamp: '2026-03-01T11:20:00Z'}
- {apiVersion: v1, kind: Event, metadata: {name: n2.4, namespace: default}, type: Warning, reason: Rebooted, message: 'Node n2 has been rebooted, boot id: b0',
  involvedObject: {apiVersion: v1, kind: Node, name: n2}, firstTimestamp: '2026-03-01T11:40:00Z', lastTimestamp: '2026-03-01T11:40:00Z'}
