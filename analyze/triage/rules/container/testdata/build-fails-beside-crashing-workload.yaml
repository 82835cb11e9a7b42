# A build that fails beside a crashing workload.
# want critical crash-loop
# want warning resource-degraded: .*build failed
apiVersion: v1
kind: List
items:
- {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: apps, namespace: demo},
  status: {inventory: {entries: [{id: demo_web_apps_Deployment}]}, conditions: [{type: Ready, status: "False", reason: Failed, message: build failed}]}}
- {apiVersion: apps/v1, kind: Deployment, metadata: {name: web, namespace: demo},
  spec: {replicas: 1, selector: {matchLabels: {app: web}}, template: {metadata: {labels: {app: web}}, spec: {containers: [{name: app}]}}},
  status: {replicas: 1}}
- {apiVersion: v1, kind: Pod, metadata: {name: web-a, namespace: demo, labels: {app: web}},
  spec: {nodeName: n1, containers: [{name: app, image: "app:1"}]},
  status: {phase: Running, containerStatuses: [{name: app, restartCount: 4, state: {waiting: {reason: CrashLoopBackOff}}, lastState: {terminated: {exitCode: 1, reason: Error}}}]}}
