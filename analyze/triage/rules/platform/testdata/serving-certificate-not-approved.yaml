# With no serving certificate on the kubelet, metrics-server is not ready.
# want critical kubelet-csr-pending: nobody approves the serving certificate .* on node n1, so 2 requests.* -> .*Deployment
apiVersion: v1
kind: List
items:
- apiVersion: v1
  kind: Node
  metadata:
    name: n1
    uid: u-nod-n1
    creationTimestamp: '2026-03-01T12:00:00Z'
    labels: {kubernetes.io/hostname: n1}
  spec: {}
  status:
    allocatable: {cpu: '4', memory: 8Gi, pods: '110'}
    conditions:
    - {type: Ready, status: 'True', lastTransitionTime: '2026-03-01T12:00:00Z', lastHeartbeatTime: '2026-03-02T12:00:00Z'}
- apiVersion: certificates.k8s.io/v1
  kind: CertificateSigningRequest
  metadata: {name: csr-1, uid: u-cer-csr-1, creationTimestamp: '2026-03-02T11:00:00Z'}
  spec:
    signerName: kubernetes.io/kubelet-serving
    username: system:node:n1
    usages: [digital signature, server auth]
    request: eA==
  status: {}
- apiVersion: certificates.k8s.io/v1
  kind: CertificateSigningRequest
  metadata: {name: csr-2, uid: u-cer-csr-2, creationTimestamp: '2026-03-02T10:00:00Z'}
  spec:
    signerName: kubernetes.io/kubelet-serving
    username: system:node:n1
    usages: [digital signature, server auth]
    request: eA==
  status: {}
- apiVersion: apps/v1
  kind: Deployment
  metadata: {name: metrics-server, namespace: kube-system, uid: u-dep-metrics-server, creationTimestamp: '2026-03-02T11:00:00Z'}
  spec:
    replicas: 1
    selector:
      matchLabels: {app: metrics-server}
    template:
      metadata:
        labels: {app: metrics-server}
      spec:
        containers:
        - name: metrics-server
          image: registry.example/metrics-server:1
          readinessProbe:
            httpGet: {path: /readyz, port: 10250, scheme: HTTPS}
  status: {replicas: 1, updatedReplicas: 1, readyReplicas: 0, availableReplicas: 0}
- apiVersion: apps/v1
  kind: ReplicaSet
  metadata:
    name: metrics-server-5d9c
    namespace: kube-system
    uid: u-rep-metrics-server-5d9c
    creationTimestamp: '2026-03-02T11:00:00Z'
    ownerReferences:
    - {apiVersion: apps/v1, kind: Deployment, name: metrics-server, uid: u-dep-metrics-server, controller: true}
  spec:
    replicas: 1
    selector:
      matchLabels: {app: metrics-server}
    template:
      metadata:
        labels: {app: metrics-server}
      spec:
        containers:
        - name: metrics-server
          image: registry.example/metrics-server:1
          readinessProbe:
            httpGet: {path: /readyz, port: 10250, scheme: HTTPS}
  status: {replicas: 1, readyReplicas: 0}
- apiVersion: v1
  kind: Pod
  metadata:
    name: metrics-server-5d9c-a
    namespace: kube-system
    uid: u-pod-metrics-server-5d9c-a
    creationTimestamp: '2026-03-02T11:00:00Z'
    labels: {app: metrics-server}
    ownerReferences:
    - {apiVersion: apps/v1, kind: ReplicaSet, name: metrics-server-5d9c, uid: u-rep-metrics-server-5d9c, controller: true}
  spec:
    containers:
    - name: metrics-server
      image: registry.example/metrics-server:1
      readinessProbe:
        httpGet: {path: /readyz, port: 10250, scheme: HTTPS}
    nodeName: n1
  status:
    phase: Running
    startTime: '2026-03-02T11:00:00Z'
    conditions:
    - {type: Ready, status: 'False', lastTransitionTime: '2026-03-02T11:00:00Z'}
    containerStatuses:
    - name: metrics-server
      ready: false
      started: true
      restartCount: 0
      state:
        running: {startedAt: '2026-03-02T11:00:00Z'}
- apiVersion: v1
  kind: Event
  metadata: {name: metrics-server-5d9c-a.1, namespace: kube-system}
  involvedObject: {apiVersion: v1, kind: Pod, name: metrics-server-5d9c-a, namespace: kube-system, uid: u-pod-metrics-server-5d9c-a}
  type: Warning
  reason: Unhealthy
  message: 'Readiness probe failed: HTTP probe failed with statuscode: 500'
  count: 30
  firstTimestamp: '2026-03-02T11:29:40Z'
  lastTimestamp: '2026-03-02T11:59:40Z'
  source: {component: kubelet}
