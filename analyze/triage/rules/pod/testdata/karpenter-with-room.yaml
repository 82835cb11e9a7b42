# The pool is far from its limit.
# want critical unschedulable: 2 CPU short on n1
apiVersion: v1
kind: List
items:
- {apiVersion: v1, kind: Node, metadata: {name: n1, uid: u-nod-n1, creationTimestamp: '2026-03-01T12:00:00Z', labels: {kubernetes.io/hostname: n1, karpenter.sh/nodepool: general}},
   spec: {}, status: {allocatable: {cpu: '4', memory: 8Gi, pods: '110'}, conditions: [{type: Ready, status: 'True', lastTransitionTime: '2026-03-01T12:00:00Z',
         lastHeartbeatTime: '2026-03-02T12:00:00Z'}]}}
- {apiVersion: karpenter.sh/v1, kind: NodePool, metadata: {name: general, uid: u-nod-general, creationTimestamp: '2026-03-01T12:00:00Z'}, spec: {limits: {
       cpu: '100'}}, status: {resources: {cpu: '4', nodes: '1'}, conditions: [{type: Ready, status: 'True', lastTransitionTime: '2026-03-02T11:00:00Z'}]}}
- {apiVersion: v1, kind: Pod, metadata: {name: other, namespace: batch, uid: u-pod-other, creationTimestamp: '2026-03-02T11:00:00Z', labels: {app: other}},
   spec: {containers: [{name: work, image: 'registry.example/work:1', resources: {requests: {cpu: '3'}}}], nodeName: n1}, status: {phase: Running, startTime: '2026-03-02T11:00:00Z',
     conditions: [{type: Ready, status: 'True', lastTransitionTime: '2026-03-02T11:00:00Z'}], containerStatuses: [{name: work, ready: true, started: true,
         restartCount: 0, state: {running: {startedAt: '2026-03-02T11:00:00Z'}}}]}}
- {apiVersion: apps/v1, kind: Deployment, metadata: {name: work, namespace: batch, uid: u-dep-work, creationTimestamp: '2026-03-02T11:00:00Z'}, spec: {replicas: 1,
     selector: {matchLabels: {app: work}}, template: {metadata: {labels: {app: work}}, spec: {containers: [{name: work, image: 'registry.example/work:1',
             resources: {requests: {cpu: '3'}}}]}}}, status: {replicas: 1, updatedReplicas: 1, readyReplicas: 0, availableReplicas: 0}}
- {apiVersion: apps/v1, kind: ReplicaSet, metadata: {name: work-5d9c, namespace: batch, uid: u-rep-work-5d9c, creationTimestamp: '2026-03-02T11:00:00Z', ownerReferences: [
       {apiVersion: apps/v1, kind: Deployment, name: work, uid: u-dep-work, controller: true}]}, spec: {replicas: 1, selector: {matchLabels: {app: work}},
     template: {metadata: {labels: {app: work}}, spec: {containers: [{name: work, image: 'registry.example/work:1', resources: {requests: {cpu: '3'}}}]}}},
   status: {replicas: 1, readyReplicas: 0}}
- {apiVersion: v1, kind: Pod, metadata: {name: work-5d9c-a, namespace: batch, uid: u-pod-work-5d9c-a, creationTimestamp: '2026-03-02T11:00:00Z', labels: {
       app: work}, ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: work-5d9c, uid: u-rep-work-5d9c, controller: true}]}, spec: {containers: [
       {name: work, image: 'registry.example/work:1', resources: {requests: {cpu: '3'}}}]}, status: {phase: Pending, conditions: [{type: PodScheduled, status: 'False',
         lastTransitionTime: '2026-03-02T11:00:00Z', reason: Unschedulable, message: '0/1 nodes are available: 1 Insufficient cpu. preemption: 0/1 nodes
           are available: 1 No preemption victims found for incoming pod.'}]}}
- {apiVersion: v1, kind: Event, metadata: {name: work-5d9c-a.1, namespace: batch}, involvedObject: {apiVersion: v1, kind: Pod, name: work-5d9c-a, namespace: batch,
     uid: u-pod-work-5d9c-a}, type: Warning, reason: FailedScheduling, message: '0/1 nodes are available: 1 Insufficient cpu. preemption: 0/1 nodes are available:
     1 No preemption victims found for incoming pod.', count: 30, firstTimestamp: '2026-03-02T11:29:20Z', lastTimestamp: '2026-03-02T11:59:20Z', source: {
     component: default-scheduler}}
