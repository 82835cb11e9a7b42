apiVersion: v1
kind: Service
metadata: {name: web, namespace: shop}
spec: {clusterIP: 10.96.7.7, selector: {app: web, tier: a}, externalIPs: [192.0.2.9], ports: [{name: a, port: 80}, {name: b, port: 53, protocol: UDP}]}
---
{apiVersion: v1, kind: Service, metadata: {name: headless, namespace: shop}, spec: {clusterIP: None}}
---
{apiVersion: v1, kind: Service, metadata: {name: node-port, namespace: shop}, spec: {type: NodePort, ports: [{port: 80}]}}
---
{apiVersion: v1, kind: Service, metadata: {name: alias, namespace: shop}, spec: {type: ExternalName, externalName: localhost}}
---
{apiVersion: v1, kind: Service, metadata: {name: pending, namespace: shop}, spec: {type: LoadBalancer, ports: [{port: 443}]}}
---
apiVersion: v1
kind: Service
metadata: {name: balanced, namespace: shop-eu}
spec: {type: LoadBalancer, externalIPs: [192.0.2.1], ports: [{port: 443}]}
status: {loadBalancer: {ingress: [{hostname: a-very-long-name.balancer.example}, {ip: 192.0.2.7, hostname: hidden.example}, {ip: 192.0.2.7}]}}
---
apiVersion: v1
kind: Endpoints
metadata: {name: web, namespace: shop}
subsets:
- {addresses: [{ip: "2001:db8::1"}, {ip: 10.1.0.2}], ports: [{name: a, port: 80}, {name: b, port: 53}]}
- {addresses: [{ip: 10.1.0.3}], ports: [{port: 81}]}
---
{apiVersion: v1, kind: Endpoints, metadata: {name: headless, namespace: shop}, subsets: [{addresses: [{ip: 10.1.0.1}, {ip: 10.1.0.2}, {ip: 10.1.0.3}]}]}
---
{apiVersion: v1, kind: Endpoints, metadata: {name: not-ready, namespace: shop}, subsets: [{notReadyAddresses: [{ip: 10.1.0.1}], ports: [{port: 80}]}]}
---
{apiVersion: v1, kind: Endpoints, metadata: {name: empty, namespace: shop}}
---
apiVersion: discovery.k8s.io/v1
kind: EndpointSlice
metadata: {name: web, namespace: shop}
addressType: IPv4
ports: [{name: a, port: 80}, {name: b}, {name: c, port: 82}, {name: d, port: 83}]
endpoints: [{addresses: [10.1.0.1, 10.1.0.2]}, {addresses: [10.1.0.3]}, {addresses: [10.1.0.4, 10.1.0.5]}]
---
{apiVersion: discovery.k8s.io/v1, kind: EndpointSlice, metadata: {name: empty, namespace: shop}, addressType: IPv6}
---
${define "backend"}defaultBackend: {service: {name: web, port: {number: 80}}}${end}
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: many, namespace: shop}
spec: {${template "backend"}, ingressClassName: edge, tls: [{secretName: keys}], rules: [{host: a.example}, {}, {host: b.example}, {host: c.example}, {}]}
status: {loadBalancer: {ingress: [{hostname: a-very-long-name.balancer.example}, {ip: 192.0.2.7}]}}
---
{apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: three, namespace: shop}, spec: {rules: [{host: a.example}, {host: b.example}, {host: c.example}]}}
---
{apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: any, namespace: shop}, spec: {${template "backend"}}}
---
apiVersion: networking.k8s.io/v1
kind: IngressClass
metadata: {name: edge}
spec: {controller: example.com/edge, parameters: {apiGroup: example.com, kind: Settings, name: edge}}
---
{apiVersion: networking.k8s.io/v1, kind: IngressClass, metadata: {name: plain}, spec: {controller: example.com/plain}}
---
{apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, metadata: {name: all, namespace: shop}, spec: {podSelector: {}}}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: some, namespace: shop}
spec: {podSelector: {matchLabels: {app: web}, matchExpressions: [{key: tier, operator: NotIn, values: [db]}]}}
---
{apiVersion: networking.k8s.io/v1, kind: ServiceCIDR, metadata: {name: extra}, spec: {cidrs: [10.200.0.0/24, "2001:db8:1::/112"]}}
---
apiVersion: networking.k8s.io/v1
kind: IPAddress
metadata: {name: 192.0.2.50}
spec: {parentRef: {group: example.com, resource: pools, name: main}}
