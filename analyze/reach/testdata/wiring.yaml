# lists Pod Service Namespace Node NetworkPolicy.networking.k8s.io
# want pod/web svc/api allowed: open [80/TCP]
# want pod/web http://api/health allowed: cluster DNS is up (pod coredns)
# want pod/web api.shop.svc.cluster.local.:80 allowed
# want pod/web 10.96.0.5:80 allowed
# want pod/web api:8080 blocked: 8080 is the pods' port, to which 80/TCP leads
# want pod/web svc/api 80/UDP blocked: has no port 80/UDP
# want pod/web svc/api 81 blocked: has no TCP port named metrics
# want pod/web apu:80 blocked: did you mean api.shop?
# want pod/web api.shpo:80 unknown: did you mean api.shop?
# want pod/web db-0.db.shops:5432 unknown: did you mean db.shop?
# want pod/web api.example:80 allowed
# want pod/web svc/typo blocked: declares only http 8080/TCP
# want pod/web svc/udp blocked: targetPort
# want pod/web svc/extra 9090 unknown: targetPort
# want pod/web svc/nobody blocked: no pod in the snapshot matches its selector app=nobody
# want pod/web svc/sick blocked: pod db-1 is not ready
# want pod/web db-0.db:5432 allowed
# want pod/web db-1.db.shop.svc:5432 blocked: no ready pod with the host name db-1
# want pod/web svc/alias 80 allowed: is an alias of api.shop.svc.cluster.local
# want pod/web svc/loop blocked: circle
# want pod/web svc/local blocked: internalTrafficPolicy is Local
# want pod/db-0 svc/local allowed
# want pod/web svc/manual allowed: 192.0.2.9
# want pod/web svc/draining allowed: only terminating pods
# want pod/web deploy/idle blocked: has no pods
# want deploy/idle svc/api 80 allowed
# want pod/agent svc/api 80 blocked: asks its node's name servers
# want pod/agent 10.96.0.5:80 allowed
# want 192.0.2.1 svc/api 80 blocked: only an address inside the cluster
# want 192.0.2.1 172.16.0.1:30080 blocked: externalTrafficPolicy is Local
# want 192.0.2.1 svc/public allowed
# want ing/wrong svc/api blocked: leads to port 8080 of Service shop/api
# want httproute/cross shop/svc/api unknown: ReferenceGrant
# want httproute/mesh shop/svc/api allowed
apiVersion: v1
kind: Pod
metadata: {name: coredns, namespace: kube-system, labels: {k8s-app: kube-dns}}
spec: {nodeName: n1, containers: [{name: app}]}
status: {phase: Running, podIP: 10.1.0.2, conditions: [{type: Ready, status: 'True'}]}
---
apiVersion: v1
kind: Service
metadata: {name: kube-dns, namespace: kube-system}
spec: {selector: {k8s-app: kube-dns}, ports: [{port: 53, protocol: UDP}]}
---
apiVersion: v1
kind: Namespace
metadata: {name: shop}
---
apiVersion: v1
kind: Pod
metadata: {name: web, namespace: shop, labels: {app: web}}
spec: {nodeName: n1, containers: [{name: app}]}
status: {phase: Running, podIP: 10.1.0.3, conditions: [{type: Ready, status: 'True'}]}
---
apiVersion: v1
kind: Pod
metadata: {name: api, namespace: shop, labels: {app: api}}
spec: {nodeName: n2, containers: [{name: app, ports: [{name: http, containerPort: 8080}]}]}
status: {phase: Running, podIP: 10.1.0.4, conditions: [{type: Ready, status: 'True'}]}
---
apiVersion: v1
kind: Pod
metadata: {name: db-0, namespace: shop, labels: {app: db}}
spec: {nodeName: n2, containers: [{name: app}]}
status: {phase: Running, podIP: 10.1.0.5, conditions: [{type: Ready, status: 'True'}]}
---
apiVersion: v1
kind: Pod
metadata: {name: db-1, namespace: shop, labels: {app: db, sick: sure}}
spec: {nodeName: n1, containers: [{name: app}]}
status: {phase: Running, podIP: 10.1.0.6, conditions: [{type: Ready, status: 'False'}]}
---
apiVersion: v1
kind: Pod
metadata: {name: agent, namespace: shop, labels: {app: agent}}
spec: {nodeName: n1, hostNetwork: true, dnsPolicy: ClusterFirst, containers: [{name: app}]}
status: {phase: Running, podIP: 172.16.0.1, conditions: [{type: Ready, status: 'True'}]}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: idle, namespace: shop}
spec: {template: {metadata: {labels: {app: idle}}, spec: {containers: [{name: app}]}}}
status: {observedGeneration: 1}
---
apiVersion: v1
kind: Service
metadata: {name: api, namespace: shop}
spec: {clusterIP: 10.96.0.5, selector: {app: api}, ports: [{port: 80, targetPort: http}, {port: 81, targetPort: metrics}]}
---
apiVersion: v1
kind: Service
metadata: {name: typo, namespace: shop}
spec: {selector: {app: api}, ports: [{port: 80, targetPort: 8008}]}
---
apiVersion: v1
kind: Service
metadata: {name: udp, namespace: shop}
spec: {selector: {app: api}, ports: [{port: 8080, protocol: UDP}]}
---
apiVersion: v1
kind: Service
metadata: {name: extra, namespace: shop}
spec: {selector: {app: api}, ports: [{port: 8080}, {port: 9090}]}
---
apiVersion: v1
kind: Service
metadata: {name: nobody, namespace: shop}
spec: {selector: {app: nobody}, ports: [{port: 80}]}
---
apiVersion: v1
kind: Service
metadata: {name: sick, namespace: shop}
spec: {selector: {sick: sure}, ports: [{port: 80}]}
---
apiVersion: v1
kind: Service
metadata: {name: db, namespace: shop}
spec: {clusterIP: None, selector: {app: db}}
---
apiVersion: v1
kind: Service
metadata: {name: alias, namespace: shop}
spec: {type: ExternalName, externalName: api.shop.svc.cluster.local}
---
apiVersion: v1
kind: Service
metadata: {name: loop, namespace: shop}
spec: {type: ExternalName, externalName: loop.shop.svc.cluster.local}
---
apiVersion: v1
kind: Service
metadata: {name: local, namespace: shop}
spec: {internalTrafficPolicy: Local, selector: {app: api}, ports: [{port: 8080}]}
---
apiVersion: v1
kind: Service
metadata: {name: public, namespace: shop}
spec: {type: NodePort, externalTrafficPolicy: Local, selector: {app: api}, ports: [{port: 8080, nodePort: 30080}]}
---
apiVersion: v1
kind: Service
metadata: {name: manual, namespace: shop}
spec: {ports: [{port: 80}]}
---
apiVersion: v1
kind: Endpoints
metadata: {name: manual, namespace: shop}
subsets: [{addresses: [{ip: 192.0.2.9}], ports: [{port: 8000}]}]
---
apiVersion: v1
kind: Service
metadata: {name: draining, namespace: shop}
spec: {selector: {app: api}, ports: [{port: 8080}]}
---
apiVersion: discovery.k8s.io/v1
kind: EndpointSlice
metadata: {name: draining-1, namespace: shop, labels: {kubernetes.io/service-name: draining}}
ports: [{port: 8080}]
endpoints: [{addresses: [10.1.0.4], conditions: {ready: false, serving: true, terminating: true}}]
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: wrong, namespace: shop}
spec: {defaultBackend: {service: {name: api, port: {number: 8080}}}}
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: cross, namespace: edge}
spec: {rules: [{backendRefs: [{name: api, namespace: shop, port: 80}]}]}
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: mesh, namespace: edge}
spec:
  parentRefs: [{group: "", kind: Service, name: api, namespace: shop}]
  rules: [{backendRefs: [{name: api, namespace: shop, port: 80}]}]
