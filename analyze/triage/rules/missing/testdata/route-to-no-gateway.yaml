# A route to no Gateway.
# want critical gateway-missing: Gateway edge
apiVersion: v1
kind: List
items:
- {apiVersion: gateway.networking.k8s.io/v1, kind: Gateway, metadata: {name: other, namespace: demo}}
- {apiVersion: gateway.networking.k8s.io/v1, kind: HTTPRoute, metadata: {name: web, namespace: demo}, spec: {parentRefs: [{name: edge}]}}
