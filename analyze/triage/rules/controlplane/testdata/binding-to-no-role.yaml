# A binding to no role, written through an old API.
# want info api-deprecated: RoleBinding rbac.authorization.k8s.io/v1beta1 is deprecated, and removed in v1.22
# want info binding-dangling: RoleBinding stale names Role demo/gone
apiVersion: v1
kind: List
items:
- {apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: reader, namespace: demo}}
- {apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {name: sound, namespace: demo}, roleRef: {kind: Role, name: reader}}
- {apiVersion: rbac.authorization.k8s.io/v1beta1, kind: RoleBinding, metadata: {name: stale, namespace: demo}, roleRef: {kind: Role, name: gone}}
