# A pull Secret that is refused.
# want critical image-pull: .*401 Unauthorized; it pulls with Secret old
apiVersion: v1
kind: List
items:
- {apiVersion: v1, kind: Secret, metadata: {name: old, namespace: demo}}
- {apiVersion: v1, kind: Pod, metadata: {name: web, namespace: demo},
  spec: {nodeName: n1, imagePullSecrets: [{name: old}], containers: [{name: app, image: "app:1"}]},
  status: {phase: Pending, containerStatuses: [{name: app, state: {waiting: {reason: ErrImagePull, message: 401 Unauthorized}}}]}}
