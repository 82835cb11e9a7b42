# A gateway declares only its metrics port.
# want info target-port-missing
apiVersion: v1
kind: List
items:
- {apiVersion: v1, kind: Node, metadata: {name: n1, uid: u-nod-n1, creationTimestamp: '2026-03-01T12:00:00Z', labels: {kubernetes.io/hostname: n1}}, spec: {},
   status: {allocatable: {cpu: '4', memory: 8Gi, pods: '110'}, conditions: [{type: Ready, status: 'True', lastTransitionTime: '2026-03-01T12:00:00Z', lastHeartbeatTime: '2026-03-02T12:00:00Z'}]}}
- {apiVersion: v1, kind: Service, metadata: {name: gateway, namespace: edge, uid: u-ser-gateway, creationTimestamp: '2026-03-01T12:00:00Z'}, spec: {selector: {
       app: gateway}, ports: [{name: http, port: 80, targetPort: 80}, {name: https, port: 443, targetPort: 443}]}}
- {apiVersion: apps/v1, kind: Deployment, metadata: {name: gateway, namespace: edge, uid: u-dep-gateway, creationTimestamp: '2026-03-02T11:00:00Z'}, spec: {
     replicas: 1, selector: {matchLabels: {app: gateway}}, template: {metadata: {labels: {app: gateway}}, spec: {containers: [{name: istio-proxy, image: 'registry.example/istio-proxy:1',
             args: [proxy, router], ports: [{name: http-envoy-prom, containerPort: 15090}]}]}}}, status: {replicas: 1, updatedReplicas: 1, readyReplicas: 1,
     availableReplicas: 1}}
- {apiVersion: apps/v1, kind: ReplicaSet, metadata: {name: gateway-5d9c, namespace: edge, uid: u-rep-gateway-5d9c, creationTimestamp: '2026-03-02T11:00:00Z',
     ownerReferences: [{apiVersion: apps/v1, kind: Deployment, name: gateway, uid: u-dep-gateway, controller: true}]}, spec: {replicas: 1, selector: {matchLabels: {
         app: gateway}}, template: {metadata: {labels: {app: gateway}}, spec: {containers: [{name: istio-proxy, image: 'registry.example/istio-proxy:1',
             args: [proxy, router], ports: [{name: http-envoy-prom, containerPort: 15090}]}]}}}, status: {replicas: 1, readyReplicas: 1}}
- {apiVersion: v1, kind: Pod, metadata: {name: gateway-5d9c-a, namespace: edge, uid: u-pod-gateway-5d9c-a, creationTimestamp: '2026-03-02T11:00:00Z', labels: {
       app: gateway}, ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: gateway-5d9c, uid: u-rep-gateway-5d9c, controller: true}]}, spec: {
     containers: [{name: istio-proxy, image: 'registry.example/istio-proxy:1', args: [proxy, router], ports: [{name: http-envoy-prom, containerPort: 15090}]}],
     nodeName: n1}, status: {phase: Running, startTime: '2026-03-02T11:00:00Z', conditions: [{type: Ready, status: 'True', lastTransitionTime: '2026-03-02T11:00:00Z'}],
     containerStatuses: [{name: istio-proxy, ready: true, started: true, restartCount: 0, state: {running: {startedAt: '2026-03-02T11:00:00Z'}}}]}}
