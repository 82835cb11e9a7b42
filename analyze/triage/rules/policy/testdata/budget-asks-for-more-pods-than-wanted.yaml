# A budget that asks for more pods than are wanted.
# want warning budget-blocks-drain: .*minAvailable is 3
apiVersion: v1
kind: List
items:
- {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: web, namespace: demo},
  spec: {minAvailable: 3, selector: {matchLabels: {app: web}}}, status: {expectedPods: 1}}
- {apiVersion: apps/v1, kind: Deployment, metadata: {name: web, namespace: demo},
  spec: {replicas: 1, selector: {matchLabels: {app: web}}, template: {metadata: {labels: {app: web}}, spec: {containers: [{name: app}]}}},
  status: {replicas: 1, readyReplicas: 1}}
- {apiVersion: v1, kind: Pod, metadata: {name: web-a, namespace: demo, labels: {app: web}},
  spec: {nodeName: n1, containers: [{name: app, image: "app:1"}]},
  status: {phase: Running, containerStatuses: [{name: app, ready: true, state: {running: {}}}]}}
