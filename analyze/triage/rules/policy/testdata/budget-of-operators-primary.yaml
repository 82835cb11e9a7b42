# The operator switches over when the node is cordoned.
# want info budget-blocks-drain: .*pg-primary
apiVersion: v1
kind: List
items:
- {apiVersion: v1, kind: Node, metadata: {name: n1, uid: u-nod-n1, creationTimestamp: '2026-03-01T12:00:00Z', labels: {kubernetes.io/hostname: n1}}, spec: {},
   status: {allocatable: {cpu: '4', memory: 8Gi, pods: '110'}, conditions: [{type: Ready, status: 'True', lastTransitionTime: '2026-03-01T12:00:00Z', lastHeartbeatTime: '2026-03-02T12:00:00Z'}]}}
- {apiVersion: v1, kind: Node, metadata: {name: n2, uid: u-nod-n2, creationTimestamp: '2026-03-01T12:00:00Z', labels: {kubernetes.io/hostname: n2}}, spec: {},
   status: {allocatable: {cpu: '4', memory: 8Gi, pods: '110'}, conditions: [{type: Ready, status: 'True', lastTransitionTime: '2026-03-01T12:00:00Z', lastHeartbeatTime: '2026-03-02T12:00:00Z'}]}}
- {apiVersion: v1, kind: Node, metadata: {name: n3, uid: u-nod-n3, creationTimestamp: '2026-03-01T12:00:00Z', labels: {kubernetes.io/hostname: n3}}, spec: {},
   status: {allocatable: {cpu: '4', memory: 8Gi, pods: '110'}, conditions: [{type: Ready, status: 'True', lastTransitionTime: '2026-03-01T12:00:00Z', lastHeartbeatTime: '2026-03-02T12:00:00Z'}]}}
- {apiVersion: postgresql.cnpg.io/v1, kind: Cluster, metadata: {name: pg, namespace: db, uid: u-clu-pg, creationTimestamp: '2026-03-01T12:00:00Z'}, spec: {
     instances: 3}, status: {instances: 3, readyInstances: 3, phase: Cluster in healthy state, conditions: [{type: Ready, status: 'True', lastTransitionTime: '2026-03-02T11:00:00Z',
         reason: ClusterIsReady}]}}
- {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: pg-primary, namespace: db, uid: u-pod-pg-primary, creationTimestamp: '2026-03-01T12:00:00Z',
     ownerReferences: [{apiVersion: postgresql.cnpg.io/v1, kind: Cluster, name: pg, uid: u-clu-pg, controller: true}]}, spec: {minAvailable: 1, selector: {
       matchLabels: {cnpg.io/cluster: pg, role: primary}}}, status: {currentHealthy: 1, desiredHealthy: 1, expectedPods: 1, disruptionsAllowed: 0}}
- {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: pg, namespace: db, uid: u-pod-pg, creationTimestamp: '2026-03-01T12:00:00Z', ownerReferences: [
       {apiVersion: postgresql.cnpg.io/v1, kind: Cluster, name: pg, uid: u-clu-pg, controller: true}]}, spec: {minAvailable: 1, selector: {matchLabels: {
         cnpg.io/cluster: pg, role: replica}}}, status: {currentHealthy: 2, desiredHealthy: 1, expectedPods: 2, disruptionsAllowed: 1}}
- {apiVersion: v1, kind: Pod, metadata: {name: pg-1, namespace: db, uid: u-pod-pg-1, creationTimestamp: '2026-03-02T11:00:00Z', labels: {cnpg.io/cluster: pg,
       role: primary}, ownerReferences: [{apiVersion: postgresql.cnpg.io/v1, kind: Cluster, name: pg, uid: u-clu-pg, controller: true}]}, spec: {containers: [
       {name: postgres, image: 'registry.example/postgres:1'}], nodeName: n1}, status: {phase: Running, startTime: '2026-03-02T11:00:00Z', conditions: [
       {type: Ready, status: 'True', lastTransitionTime: '2026-03-02T11:00:00Z'}], containerStatuses: [{name: postgres, ready: true, started: true, restartCount: 0,
         state: {running: {startedAt: '2026-03-02T11:00:00Z'}}}]}}
- {apiVersion: v1, kind: Pod, metadata: {name: pg-2, namespace: db, uid: u-pod-pg-2, creationTimestamp: '2026-03-02T11:00:00Z', labels: {cnpg.io/cluster: pg,
       role: replica}, ownerReferences: [{apiVersion: postgresql.cnpg.io/v1, kind: Cluster, name: pg, uid: u-clu-pg, controller: true}]}, spec: {containers: [
       {name: postgres, image: 'registry.example/postgres:1'}], nodeName: n2}, status: {phase: Running, startTime: '2026-03-02T11:00:00Z', conditions: [
       {type: Ready, status: 'True', lastTransitionTime: '2026-03-02T11:00:00Z'}], containerStatuses: [{name: postgres, ready: true, started: true, restartCount: 0,
         state: {running: {startedAt: '2026-03-02T11:00:00Z'}}}]}}
- {apiVersion: v1, kind: Pod, metadata: {name: pg-3, namespace: db, uid: u-pod-pg-3, creationTimestamp: '2026-03-02T11:00:00Z', labels: {cnpg.io/cluster: pg,
       role: replica}, ownerReferences: [{apiVersion: postgresql.cnpg.io/v1, kind: Cluster, name: pg, uid: u-clu-pg, controller: true}]}, spec: {containers: [
       {name: postgres, image: 'registry.example/postgres:1'}], nodeName: n3}, status: {phase: Running, startTime: '2026-03-02T11:00:00Z', conditions: [
       {type: Ready, status: 'True', lastTransitionTime: '2026-03-02T11:00:00Z'}], containerStatuses: [{name: postgres, ready: true, started: true, restartCount: 0,
         state: {running: {startedAt: '2026-03-02T11:00:00Z'}}}]}}
