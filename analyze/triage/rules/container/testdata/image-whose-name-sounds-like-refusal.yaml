# An image whose name sounds like a refusal.
# want critical image-pull: cannot pull image r.example/authorization:2: not found
apiVersion: v1
kind: List
items:
- {apiVersion: v1, kind: Pod, metadata: {name: web, namespace: demo},
  spec: {nodeName: n1, containers: [{name: app, image: "r.example/authorization:2"}]},
  status: {phase: Pending, containerStatuses: [{name: app, state: {waiting: {reason: ErrImagePull, message: 'resolve "r.example/authorization:2": not found'}}}]}}
