# A quota is blamed for what is missing, unless it has room or the name is mistyped.
# want critical quota-leaves-no-room: .*\(1 of 1 configmaps used\) for the missing ConfigMap settings; Pod app needs settings
# want critical quota-leaves-no-room: .*\(10Gi of 10Gi requests.storage used\) for the missing PersistentVolumeClaim data
# want critical configmap-missing: ConfigMap settings is missing ->
# want critical configmap-missing: ConfigMap settings is missing \(there is: setings\)
apiVersion: v1
kind: List
items:
- {apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: n1, namespace: kube-node-lease}, spec: {renewTime: "2026-01-01T12:00:00Z"}}
- {apiVersion: v1, kind: ResourceQuota, metadata: {name: q, namespace: full, creationTimestamp: "2026-01-01T01:00:00Z"}, spec: {hard: {configmaps: "1"}}, status: {hard: {configmaps: "1"}, used: {configmaps: "1"}}}
- {apiVersion: v1, kind: ConfigMap, metadata: {name: other, namespace: full}}
- {apiVersion: v1, kind: Pod, metadata: {name: app, namespace: full, creationTimestamp: "2026-01-01T01:00:00Z"},
  spec: {nodeName: n1, containers: [{name: app, envFrom: [{configMapRef: {name: settings}}]}]},
  status: {phase: Pending, containerStatuses: [{name: app, state: {waiting: {reason: CreateContainerConfigError}}}]}}
- {apiVersion: v1, kind: ResourceQuota, metadata: {name: q, namespace: roomy, creationTimestamp: "2026-01-01T01:00:00Z"}, spec: {hard: {configmaps: "2"}}, status: {hard: {configmaps: "2"}, used: {configmaps: "1"}}}
- {apiVersion: v1, kind: ConfigMap, metadata: {name: other, namespace: roomy}}
- {apiVersion: v1, kind: Pod, metadata: {name: app, namespace: roomy, creationTimestamp: "2026-01-01T01:00:00Z"},
  spec: {nodeName: n1, containers: [{name: app, envFrom: [{configMapRef: {name: settings}}]}]},
  status: {phase: Pending, containerStatuses: [{name: app, state: {waiting: {reason: CreateContainerConfigError}}}]}}
- {apiVersion: v1, kind: ResourceQuota, metadata: {name: q, namespace: typo, creationTimestamp: "2026-01-01T01:00:00Z"}, spec: {hard: {configmaps: "1"}}, status: {hard: {configmaps: "1"}, used: {configmaps: "1"}}}
- {apiVersion: v1, kind: ConfigMap, metadata: {name: setings, namespace: typo}}
- {apiVersion: v1, kind: Pod, metadata: {name: app, namespace: typo, creationTimestamp: "2026-01-01T01:00:00Z"},
  spec: {nodeName: n1, containers: [{name: app, envFrom: [{configMapRef: {name: settings}}]}]},
  status: {phase: Pending, containerStatuses: [{name: app, state: {waiting: {reason: CreateContainerConfigError}}}]}}
- {apiVersion: v1, kind: ResourceQuota, metadata: {name: q, namespace: disk, creationTimestamp: "2026-01-01T01:00:00Z"}, spec: {hard: {requests.storage: "10Gi"}}, status: {hard: {requests.storage: "10Gi"}, used: {requests.storage: "10Gi"}}}
- {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: older, namespace: disk}, status: {phase: Bound}}
- {apiVersion: v1, kind: Pod, metadata: {name: app, namespace: disk, creationTimestamp: "2026-01-01T01:00:00Z"},
  spec: {containers: [{name: app}], volumes: [{name: v, persistentVolumeClaim: {claimName: data}}]},
  status: {phase: Pending, conditions: [{type: PodScheduled, status: "False", message: '0/1 nodes are available: persistentvolumeclaim "data" not found.'}]}}
