# An inline volume of no driver.
# want critical csi-driver-missing: CSIDriver vault
apiVersion: v1
kind: List
items:
- {apiVersion: storage.k8s.io/v1, kind: CSIDriver, metadata: {name: disk}}
- {apiVersion: v1, kind: Pod, metadata: {name: web, namespace: demo},
  spec: {nodeName: n1, volumes: [{name: v, csi: {driver: vault}}], containers: [{name: app, image: "app:1"}]},
  status: {phase: Pending, containerStatuses: [{name: app, state: {waiting: {reason: ContainerCreating}}}]}}
