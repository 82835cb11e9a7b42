# want Ingress/new hasClass IngressClass/nginx
# want Ingress/new uses Secret/tls
# want Ingress/new routesTo Service/web port=80
# want Ingress/new routesTo Service/api port=http
{apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: new, namespace: demo}, spec: {ingressClassName: nginx, tls: [{secretName: tls}],
 defaultBackend: {service: {name: web, port: {number: 80}}}, rules: [{http: {paths: [{backend: {service: {name: api, port: {name: http}}}}]}}]}}
---
# want Ingress/old routesTo Service/web port=80
# want Ingress/old routesTo Service/api port=http
{apiVersion: extensions/v1beta1, kind: Ingress, metadata: {name: old, namespace: demo}, spec: {
 backend: {serviceName: web, servicePort: 80}, rules: [{http: {paths: [{backend: {serviceName: api, servicePort: http}}]}}]}}
---
# want HTTPRoute/r attachesTo Gateway/edge/g
# want HTTPRoute/r attachesTo Service/mesh
# want HTTPRoute/r routesTo Service/other/web port=8080
{apiVersion: gateway.networking.k8s.io/v1, kind: HTTPRoute, metadata: {name: r, namespace: demo}, spec: {
 parentRefs: [{name: g, namespace: edge}, {group: '', kind: Service, name: mesh}], rules: [{backendRefs: [{name: web, namespace: other, port: 8080}]}]}}
---
# want Gateway/edge/g hasClass GatewayClass/envoy
# want Gateway/edge/g uses Secret/edge/tls
{apiVersion: gateway.networking.k8s.io/v1, kind: Gateway, metadata: {name: g, namespace: edge}, spec: {gatewayClassName: envoy, listeners: [{tls: {certificateRefs: [{name: tls}]}}]}}
---
{apiVersion: v1, kind: Service, metadata: {name: web, namespace: demo}}
---
# want Service/web hasEndpoints Endpoints/web
# want Endpoints/web targets Pod/a
{apiVersion: v1, kind: Endpoints, metadata: {name: web, namespace: demo}, subsets: [{notReadyAddresses: [{targetRef: {kind: Pod, name: a}}]}]}
---
# A leader election's Endpoints, or one named as a Service that is only referred to.
{apiVersion: v1, kind: Endpoints, metadata: {name: api, namespace: demo}}
---
# want Service/web hasEndpoints EndpointSlice/web-x
# want EndpointSlice/web-x targets Pod/other/b
{apiVersion: discovery.k8s.io/v1, kind: EndpointSlice, metadata: {name: web-x, namespace: demo, labels: {kubernetes.io/service-name: web}},
 endpoints: [{addresses: [192.0.2.1]}, {targetRef: {kind: Pod, name: b, namespace: other}}]}
---
# want Service/alias routesTo Service/other/web
{apiVersion: v1, kind: Service, metadata: {name: alias, namespace: demo}, spec: {type: ExternalName, externalName: web.other.svc.cluster.local, selector: {a: b}}}
---
{apiVersion: v1, kind: Service, metadata: {name: outside, namespace: demo}, spec: {type: ExternalName, externalName: db.eu.svc.example.com}}
---
# want NetworkPolicy/n allows Namespace/demo loose
{apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, metadata: {name: 'n', namespace: demo},
 spec: {ingress: [{from: [{podSelector: {}}, {namespaceSelector: {}}, {ipBlock: {cidr: 192.0.2.0/24}}]}]}}
---
# want MutatingWebhookConfiguration/w calls Service/hooks/guard port=443
{apiVersion: admissionregistration.k8s.io/v1, kind: MutatingWebhookConfiguration, metadata: {name: w},
 webhooks: [{clientConfig: {service: {name: guard, namespace: hooks, port: 443}}}, {clientConfig: {url: 'https://127.0.0.1'}}]}
---
# want APIService/v1.example.org calls Service/hooks/api
{apiVersion: apiregistration.k8s.io/v1, kind: APIService, metadata: {name: v1.example.org}, spec: {service: {name: api, namespace: hooks}}}
