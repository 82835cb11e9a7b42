# A mesh's consumer route needs no ReferenceGrant.
apiVersion: v1
kind: List
items:
- {apiVersion: v1, kind: Namespace, metadata: {name: demo}}
- {apiVersion: v1, kind: Namespace, metadata: {name: shop}}
- {apiVersion: v1, kind: Service, metadata: {name: api, namespace: shop}, spec: {ports: [{port: 80}]}}
- {apiVersion: gateway.networking.k8s.io/v1, kind: Gateway, metadata: {name: gw, namespace: demo}, spec: {gatewayClassName: c}}
- {apiVersion: gateway.networking.k8s.io/v1beta1, kind: ReferenceGrant, metadata: {name: x, namespace: demo}, spec: {}}
- {apiVersion: gateway.networking.k8s.io/v1, kind: HTTPRoute, metadata: {name: consumer, namespace: demo}, spec: {parentRefs: [{group: '', kind: Service,
         name: api, namespace: shop}], rules: [{backendRefs: [{name: api, namespace: shop, port: 80}]}]}, status: {parents: [{parentRef: {group: '', kind: Service,
           name: api, namespace: shop}, controllerName: example.com/mesh, conditions: [{type: Accepted, status: 'True'}, {type: ResolvedRefs, status: 'True'}]}]}}
