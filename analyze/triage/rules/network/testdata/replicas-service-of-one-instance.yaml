# A database of one instance has an empty Service for replicas.
# want info selector-matches-nothing: .*mysql-replicas
apiVersion: v1
kind: List
items:
- {apiVersion: v1, kind: Node, metadata: {name: n1, uid: u-nod-n1, creationTimestamp: '2026-03-01T12:00:00Z', labels: {kubernetes.io/hostname: n1}}, spec: {},
   status: {allocatable: {cpu: '4', memory: 8Gi, pods: '110'}, conditions: [{type: Ready, status: 'True', lastTransitionTime: '2026-03-01T12:00:00Z', lastHeartbeatTime: '2026-03-02T12:00:00Z'}]}}
- {apiVersion: v1, kind: Service, metadata: {name: mysql-primary, namespace: db, uid: u-ser-mysql-primary, creationTimestamp: '2026-03-01T12:00:00Z'}, spec: {
     selector: {app: mysql, role: primary}, ports: [{port: 3306}]}}
- {apiVersion: v1, kind: Service, metadata: {name: mysql-replicas, namespace: db, uid: u-ser-mysql-replicas, creationTimestamp: '2026-03-01T12:00:00Z'}, spec: {
     selector: {app: mysql, role: replicas}, ports: [{port: 3306}]}}
- {apiVersion: v1, kind: Pod, metadata: {name: mysql-0, namespace: db, uid: u-pod-mysql-0, creationTimestamp: '2026-03-02T11:00:00Z', labels: {app: mysql,
       role: primary}}, spec: {containers: [{name: mysql, image: 'registry.example/mysql:1'}], nodeName: n1}, status: {phase: Running, startTime: '2026-03-02T11:00:00Z',
     conditions: [{type: Ready, status: 'True', lastTransitionTime: '2026-03-02T11:00:00Z'}], containerStatuses: [{name: mysql, ready: true, started: true,
         restartCount: 0, state: {running: {startedAt: '2026-03-02T11:00:00Z'}}}]}}
