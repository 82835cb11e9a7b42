# The controller counts a failed pod among those that it expects.
# want warning budget-blocks-drain: .*minAvailable is 2, of 2 pods
# want info pod-failed: pod web-1-c has failed and is left over
apiVersion: v1
kind: List
items:
- {apiVersion: v1, kind: Node, metadata: {name: n1, uid: u-n1, creationTimestamp: '2026-05-22T12:00:00Z', labels: {kubernetes.io/hostname: n1}}, spec: {},
   status: {allocatable: {cpu: '4', memory: 16Gi, pods: '110'}, conditions: [{type: Ready, status: 'True', lastHeartbeatTime: '2026-06-01T12:00:00Z', lastTransitionTime: '2026-05-31T12:00:00Z'}]}}
- {apiVersion: apps/v1, kind: Deployment, metadata: {name: web, namespace: demo, uid: u-web}, spec: {replicas: 2, selector: {matchLabels: {app: web}}, template: {
       metadata: {labels: {app: web}}, spec: {containers: [{name: app, image: 'registry.example/team/app:1.0'}]}}}, status: {replicas: 2, readyReplicas: 2,
     availableReplicas: 2, updatedReplicas: 2}}
- {apiVersion: apps/v1, kind: ReplicaSet, metadata: {name: web-1, namespace: demo, uid: u-web-1, ownerReferences: [{apiVersion: apps/v1, kind: Deployment,
         name: web, uid: u-web, controller: true}]}, spec: {replicas: 2, selector: {matchLabels: {app: web}}, template: {metadata: {labels: {app: web}},
       spec: {containers: [{name: app, image: 'registry.example/team/app:1.0'}]}}}, status: {replicas: 2, readyReplicas: 2}}
- {apiVersion: v1, kind: Pod, metadata: {name: web-1-a, namespace: demo, uid: u-web-1-a, creationTimestamp: '2026-06-01T11:00:00Z', labels: {app: web}, ownerReferences: [
       {apiVersion: apps/v1, kind: ReplicaSet, name: web-1, uid: u-web-1, controller: true}]}, spec: {containers: [{name: app, image: 'registry.example/team/app:1.0'}],
     restartPolicy: Always, nodeName: n1}, status: {phase: Running, conditions: [{type: PodScheduled, status: 'True', lastTransitionTime: '2026-06-01T11:00:00Z'},
       {type: Ready, status: 'True', lastTransitionTime: '2026-06-01T11:50:00Z'}], containerStatuses: [{name: app, image: 'registry.example/team/app:1.0',
         ready: true, restartCount: 0, state: {running: {startedAt: '2026-06-01T11:10:00Z'}}}]}}
- {apiVersion: v1, kind: Pod, metadata: {name: web-1-b, namespace: demo, uid: u-web-1-b, creationTimestamp: '2026-06-01T11:00:00Z', labels: {app: web}, ownerReferences: [
       {apiVersion: apps/v1, kind: ReplicaSet, name: web-1, uid: u-web-1, controller: true}]}, spec: {containers: [{name: app, image: 'registry.example/team/app:1.0'}],
     restartPolicy: Always, nodeName: n1}, status: {phase: Running, conditions: [{type: PodScheduled, status: 'True', lastTransitionTime: '2026-06-01T11:00:00Z'},
       {type: Ready, status: 'True', lastTransitionTime: '2026-06-01T11:50:00Z'}], containerStatuses: [{name: app, image: 'registry.example/team/app:1.0',
         ready: true, restartCount: 0, state: {running: {startedAt: '2026-06-01T11:10:00Z'}}}]}}
- {apiVersion: v1, kind: Pod, metadata: {name: web-1-c, namespace: demo, uid: u-web-1-c, creationTimestamp: '2026-05-31T11:00:00Z', labels: {app: web}, ownerReferences: [
       {apiVersion: apps/v1, kind: ReplicaSet, name: web-1, uid: u-web-1, controller: true}]}, spec: {containers: [{name: app, image: 'registry.example/team/app:1.0'}],
     restartPolicy: Always, nodeName: n1}, status: {phase: Failed, conditions: [{type: PodScheduled, status: 'True', lastTransitionTime: '2026-05-31T11:00:00Z'},
       {type: Ready, status: 'False', lastTransitionTime: '2026-06-01T11:50:00Z'}], reason: Terminated}}
- {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: web, namespace: demo, generation: 1}, spec: {selector: {matchLabels: {app: web}}, minAvailable: 2},
   status: {observedGeneration: 1, disruptionsAllowed: 0, currentHealthy: 2, desiredHealthy: 2, expectedPods: 3, conditions: [{type: DisruptionAllowed, status: 'False',
         reason: InsufficientPods, message: ''}]}}
