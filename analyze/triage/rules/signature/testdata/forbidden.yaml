# An operator may not list ConfigMaps, and the timeout in its last line is only the result. Another
# was refused the same, and dies of something else. A third stays ready, and RBAC bears its error out.
# want critical log-forbidden: ServiceAccount demo/operator may not list configmaps cluster-wide: .*CrashLoopBackOff
# want critical crash-loop: .*nil map
# want warning log-forbidden: ServiceAccount demo/operator may not list secrets .*5 times in 4m
# log demo/operator/app/current.log W0302 11:56:31.000000       1 reflector.go:569] failed to list *v1.ConfigMap: configmaps is forbidden: User "system:serviceaccount:demo:operator" cannot list resource "configmaps" in API group "" at the cluster scope
# log demo/operator/app/current.log W0302 11:57:31.000000       1 reflector.go:569] failed to list *v1.ConfigMap: configmaps is forbidden: User "system:serviceaccount:demo:operator" cannot list resource "configmaps" in API group "" at the cluster scope
# log demo/operator/app/current.log 2026-03-02T11:58:30Z	ERROR	Could not wait for Cache to sync	{"error": "failed to wait for cache caches to sync: timed out waiting for cache to be synced for Kind *v1.ConfigMap"}
# log demo/operator/app/current.log 2026-03-02T11:58:30Z	INFO	Stopping and waiting for caches
# log demo/operator/app/current.log 2026-03-02T11:58:30Z	ERROR	setup	problem running manager	{"error": "failed to wait for cache caches to sync"}
# log demo/other/app/current.log W0302 11:57:31.000000       1 reflector.go:569] failed to list *v1.ConfigMap: configmaps is forbidden: User "system:serviceaccount:demo:operator" cannot list resource "configmaps" in API group "" at the cluster scope
# log demo/other/app/current.log panic: assignment to entry in nil map
# log demo/ready/app/current.log W0302 11:55:00.000000       1 reflector.go:569] failed to list *v1.Secret: secrets is forbidden: User "system:serviceaccount:demo:operator" cannot list resource "secrets" in API group "" at the cluster scope
# log demo/ready/app/current.log W0302 11:56:00.000000       1 reflector.go:569] failed to list *v1.Secret: secrets is forbidden: User "system:serviceaccount:demo:operator" cannot list resource "secrets" in API group "" at the cluster scope
# log demo/ready/app/current.log W0302 11:57:00.000000       1 reflector.go:569] failed to list *v1.Secret: secrets is forbidden: User "system:serviceaccount:demo:operator" cannot list resource "secrets" in API group "" at the cluster scope
# log demo/ready/app/current.log W0302 11:58:00.000000       1 reflector.go:569] failed to list *v1.Secret: secrets is forbidden: User "system:serviceaccount:demo:operator" cannot list resource "secrets" in API group "" at the cluster scope
# log demo/ready/app/current.log W0302 11:59:00.000000       1 reflector.go:569] failed to list *v1.Secret: secrets is forbidden: User "system:serviceaccount:demo:operator" cannot list resource "secrets" in API group "" at the cluster scope
apiVersion: v1
kind: List
items:
- {apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: n1, namespace: kube-node-lease}, spec: {renewTime: '2026-03-02T12:00:00.000000Z'}}
- {apiVersion: v1, kind: ServiceAccount, metadata: {name: operator, namespace: demo}}
- {apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: read, namespace: demo}, rules: [{apiGroups: [''], resources: [configmaps], verbs: [list]}]}
- {apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {name: read, namespace: demo}, roleRef: {kind: Role, name: read}, subjects: [{kind: ServiceAccount, name: operator, namespace: demo}]}
- {apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: none}}
- {apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRoleBinding, metadata: {name: none}, roleRef: {kind: ClusterRole, name: none}}
- apiVersion: v1
  kind: Pod
  metadata: {name: operator, namespace: demo, creationTimestamp: '2026-03-02T10:00:00Z'}
  spec: {nodeName: n1, serviceAccountName: operator, containers: [{name: app, image: app}]}
  status:
    phase: Running
    conditions: [{type: Ready, status: 'False', lastTransitionTime: '2026-03-02T10:00:00Z'}]
    containerStatuses:
    - {name: app, ready: false, restartCount: 5, state: {waiting: {reason: CrashLoopBackOff}}, lastState: {terminated: {exitCode: 1, reason: Error, startedAt: '2026-03-02T11:56:30Z', finishedAt: '2026-03-02T11:58:30Z'}}}
- apiVersion: v1
  kind: Pod
  metadata: {name: other, namespace: demo, creationTimestamp: '2026-03-02T10:00:00Z'}
  spec: {nodeName: n1, serviceAccountName: operator, containers: [{name: app, image: app}]}
  status:
    phase: Running
    conditions: [{type: Ready, status: 'False', lastTransitionTime: '2026-03-02T10:00:00Z'}]
    containerStatuses:
    - {name: app, ready: false, restartCount: 5, state: {waiting: {reason: CrashLoopBackOff}}, lastState: {terminated: {exitCode: 1, reason: Error, startedAt: '2026-03-02T11:56:30Z', finishedAt: '2026-03-02T11:58:30Z'}}}
- apiVersion: v1
  kind: Pod
  metadata: {name: ready, namespace: demo, creationTimestamp: '2026-03-02T10:00:00Z'}
  spec: {nodeName: n1, serviceAccountName: operator, containers: [{name: app, image: app}]}
  status:
    phase: Running
    conditions: [{type: Ready, status: 'True', lastTransitionTime: '2026-03-02T10:00:00Z'}]
    containerStatuses:
    - {name: app, ready: true, started: true, restartCount: 0, state: {running: {startedAt: '2026-03-02T10:00:00Z'}}}
