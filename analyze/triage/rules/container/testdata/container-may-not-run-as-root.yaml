# A container that may not run as root.
# want critical container-not-created: .*runAsNonRoot
apiVersion: v1
kind: List
items:
- {apiVersion: v1, kind: Pod, metadata: {name: web, namespace: demo},
  spec: {nodeName: n1, containers: [{name: app, image: "app:1"}]},
  status: {phase: Pending, containerStatuses: [{name: app, state: {waiting: {reason: CreateContainerConfigError, message: container has runAsNonRoot and image will run as root}}}]}}
