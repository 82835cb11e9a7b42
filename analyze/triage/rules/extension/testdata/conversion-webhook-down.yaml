# Nothing converts Gadgets. A Gizmo has one version, and needs no conversion.
# want warning selector-matches-nothing: .*the conversion webhook of gadgets.example.com has nothing behind it.* -> .*Widget
# want info selector-matches-nothing: .*gizmo
apiVersion: v1
kind: List
items:
- {apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: n1, namespace: kube-node-lease},
  spec: {renewTime: "2026-01-01T12:00:00Z"}}
- {apiVersion: v1, kind: Pod, metadata: {name: other, namespace: shop, creationTimestamp: "2026-01-01T11:00:00Z"},
  spec: {nodeName: n1, containers: [{name: app, image: "app:1"}]},
  status: {phase: Running, conditions: [{type: Ready, status: "True"}], containerStatuses: [{name: app, ready: true, state: {running: {}}}]}}
- {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: gadgets.example.com},
  spec: {group: example.com, names: {kind: Gadget, plural: gadgets}, scope: Namespaced, versions: [{name: v1, served: true, storage: true}, {name: v2, served: true}],
    conversion: {strategy: Webhook, webhook: {clientConfig: {service: {namespace: hooks, name: gadget}}}}}}
- {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: gizmos.example.com},
  spec: {group: example.com, names: {kind: Gizmo, plural: gizmos}, scope: Namespaced, versions: [{name: v1, served: true, storage: true}],
    conversion: {strategy: Webhook, webhook: {clientConfig: {service: {namespace: hooks, name: gizmo}}}}}}
- {apiVersion: v1, kind: Service, metadata: {name: gadget, namespace: hooks}, spec: {selector: {app: gadget}, ports: [{port: 443}]}}
- {apiVersion: v1, kind: Service, metadata: {name: gizmo, namespace: hooks}, spec: {selector: {app: gizmo}, ports: [{port: 443}]}}
- {apiVersion: example.com/v1, kind: Widget, metadata: {name: a, namespace: shop, creationTimestamp: "2026-01-01T01:00:00Z"},
  status: {conditions: [{type: Ready, status: "False", reason: ApplyFailed, lastTransitionTime: "2026-01-01T01:00:00Z",
    message: 'conversion webhook for example.com/v1, Kind=Gadget failed: Post "https://gadget.hooks.svc:443/convert?timeout=30s": no endpoints available for service "gadget"'}]}}
