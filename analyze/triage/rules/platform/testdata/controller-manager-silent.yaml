# No controller has seen two Deployments. The third is too new to tell.
# want critical controller-manager-down: the controller manager is down, so 2 Deployments wait
apiVersion: v1
kind: List
items:
- {apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: n1, namespace: kube-node-lease},
  spec: {renewTime: "2026-01-01T12:00:00Z"}}
- {apiVersion: apps/v1, kind: Deployment, metadata: {name: web, namespace: shop, uid: web, generation: 1, creationTimestamp: "2026-01-01T11:50:00Z"},
  spec: {replicas: 1, selector: {matchLabels: {app: web}}, template: {metadata: {labels: {app: web}}, spec: {containers: [{name: app}]}}},
  status: {}}
- {apiVersion: apps/v1, kind: Deployment, metadata: {name: mailer, namespace: mail, uid: mailer, generation: 1, creationTimestamp: "2026-01-01T11:55:00Z"},
  spec: {replicas: 1, selector: {matchLabels: {app: mailer}}, template: {metadata: {labels: {app: mailer}}, spec: {containers: [{name: app}]}}},
  status: {}}
- {apiVersion: apps/v1, kind: Deployment, metadata: {name: new, namespace: mail, uid: new, generation: 1, creationTimestamp: "2026-01-01T11:59:58Z"},
  spec: {replicas: 1, selector: {matchLabels: {app: new}}, template: {metadata: {labels: {app: new}}, spec: {containers: [{name: app}]}}},
  status: {}}
