# The image is a placeholder for Istio's webhook.
# want critical image-pull: cannot pull image auto: Istio has not injected
apiVersion: v1
kind: List
items:
- {apiVersion: v1, kind: Node, metadata: {name: n1, uid: u-nod-n1, creationTimestamp: '2026-03-01T12:00:00Z', labels: {kubernetes.io/hostname: n1}},
  spec: {}, status: {allocatable: {cpu: '4', memory: 8Gi, pods: '110'}, conditions: [{type: Ready, status: 'True', lastTransitionTime: '2026-03-01T12:00:00Z',
        lastHeartbeatTime: '2026-03-02T12:00:00Z'}]}}
- {apiVersion: apps/v1, kind: Deployment, metadata: {name: gateway, namespace: edge, uid: u-dep-gateway, creationTimestamp: '2026-03-02T11:00:00Z'},
  spec: {replicas: 1, selector: {matchLabels: {app: gateway, sidecar.istio.io/inject: 'true'}}, template: {metadata: {labels: {app: gateway,
          sidecar.istio.io/inject: 'true'}}, spec: {containers: [{name: istio-proxy, image: auto}]}}}, status: {replicas: 1, updatedReplicas: 1,
    readyReplicas: 0, availableReplicas: 0}}
- {apiVersion: apps/v1, kind: ReplicaSet, metadata: {name: gateway-5d9c, namespace: edge, uid: u-rep-gateway-5d9c, creationTimestamp: '2026-03-02T11:00:00Z',
    ownerReferences: [{apiVersion: apps/v1, kind: Deployment, name: gateway, uid: u-dep-gateway, controller: true}]}, spec: {replicas: 1,
    selector: {matchLabels: {app: gateway, sidecar.istio.io/inject: 'true'}}, template: {metadata: {labels: {app: gateway, sidecar.istio.io/inject: 'true'}},
      spec: {containers: [{name: istio-proxy, image: auto}]}}}, status: {replicas: 1, readyReplicas: 0}}
- {apiVersion: v1, kind: Pod, metadata: {name: gateway-5d9c-a, namespace: edge, uid: u-pod-gateway-5d9c-a, creationTimestamp: '2026-03-02T11:00:00Z',
    labels: {app: gateway, sidecar.istio.io/inject: 'true'}, ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: gateway-5d9c,
        uid: u-rep-gateway-5d9c, controller: true}]}, spec: {containers: [{name: istio-proxy, image: auto}], nodeName: n1}, status: {
    phase: Pending, startTime: '2026-03-02T11:00:00Z', conditions: [{type: Ready, status: 'False', lastTransitionTime: '2026-03-02T11:00:00Z'}],
    containerStatuses: [{name: istio-proxy, ready: false, restartCount: 0, state: {waiting: {reason: ImagePullBackOff, message: Back-off
              pulling image "auto"}}}]}}
- {apiVersion: v1, kind: Event, metadata: {name: gateway-5d9c-a.1, namespace: edge}, involvedObject: {apiVersion: v1, kind: Pod, name: gateway-5d9c-a,
    namespace: edge, uid: u-pod-gateway-5d9c-a}, type: Warning, reason: Failed, message: 'Failed to pull image "auto": failed to resolve
    reference "docker.io/library/auto:latest": pull access denied, repository does not exist or may require authorization', count: 30,
  firstTimestamp: '2026-03-02T11:29:40Z', lastTimestamp: '2026-03-02T11:59:40Z', source: {component: kubelet}}
