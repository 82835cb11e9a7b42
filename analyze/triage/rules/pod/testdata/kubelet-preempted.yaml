# The kubelet preempts one pod, and rejects two for other reasons than their size.
# want warning pod-evicted: a pod was preempted on node n1
# want warning pod-evicted: .*NodeAffinity.*whose labels did not match
# want warning pod-evicted: .*no healthy device
apiVersion: v1
kind: List
items:
- {apiVersion: v1, kind: Node, metadata: {name: n1, uid: u-n1, creationTimestamp: '2026-05-22T12:00:00Z', labels: {kubernetes.io/hostname: n1}},
  spec: {}, status: {allocatable: {cpu: '4', memory: 16Gi, pods: '110'}, conditions: [{type: Ready, status: 'True', lastHeartbeatTime: '2026-06-01T12:00:00Z',
        lastTransitionTime: '2026-05-31T12:00:00Z'}]}}
- {apiVersion: v1, kind: Pod, metadata: {name: a, namespace: demo, uid: u-a, creationTimestamp: '2026-06-01T11:55:00Z', ownerReferences: [
      {apiVersion: apps/v1, kind: ReplicaSet, name: a, uid: u-a, controller: true}]}, spec: {containers: [{name: app, image: 'registry.example/team/app:1.0'}],
    restartPolicy: Always, nodeName: n1}, status: {phase: Failed, conditions: [{type: PodScheduled, status: 'True', lastTransitionTime: '2026-06-01T11:55:00Z'},
      {type: Ready, status: 'False', lastTransitionTime: '2026-06-01T11:55:00Z'}], reason: Preempting, message: Preempted in order to
      admit critical pod}}
- {apiVersion: v1, kind: Pod, metadata: {name: b, namespace: demo, uid: u-b, creationTimestamp: '2026-06-01T11:55:00Z', ownerReferences: [
      {apiVersion: apps/v1, kind: ReplicaSet, name: b, uid: u-b, controller: true}]}, spec: {containers: [{name: app, image: 'registry.example/team/app:1.0'}],
    restartPolicy: Always, nodeName: n1}, status: {phase: Failed, conditions: [{type: PodScheduled, status: 'True', lastTransitionTime: '2026-06-01T11:55:00Z'},
      {type: Ready, status: 'False', lastTransitionTime: '2026-06-01T11:55:00Z'}], reason: NodeAffinity, message: 'Pod was rejected:
      Predicate NodeAffinity failed'}}
- {apiVersion: v1, kind: Pod, metadata: {name: c, namespace: demo, uid: u-c, creationTimestamp: '2026-06-01T11:55:00Z', ownerReferences: [
      {apiVersion: apps/v1, kind: ReplicaSet, name: c, uid: u-c, controller: true}]}, spec: {containers: [{name: app, image: 'registry.example/team/app:1.0'}],
    restartPolicy: Always, nodeName: n1}, status: {phase: Failed, conditions: [{type: PodScheduled, status: 'True', lastTransitionTime: '2026-06-01T11:55:00Z'},
      {type: Ready, status: 'False', lastTransitionTime: '2026-06-01T11:55:00Z'}], reason: UnexpectedAdmissionError, message: 'Pod was
      rejected: Allocate failed due to no healthy devices present; cannot allocate unhealthy devices example.com/gpu, which is unexpected'}}
