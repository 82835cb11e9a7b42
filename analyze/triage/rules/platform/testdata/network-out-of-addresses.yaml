# The plugin of a node has no address left, which holds up two namespaces.
# want critical network-plugin-down: .* has no IP address left on node n1, so 2 pods wait.*: .*failed to assign.* -> Pod Pod .*Deployment Deployment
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
- apiVersion: apps/v1
  kind: DaemonSet
  metadata: {name: aws-node, namespace: kube-system, uid: u-dae-aws-node, creationTimestamp: '2026-03-01T12:00:00Z'}
  spec:
    selector:
      matchLabels: {k8s-app: aws-node}
    template:
      metadata:
        labels: {k8s-app: aws-node}
      spec:
        containers:
        - {name: aws-node, image: 'registry.example/aws-node:1'}
  status: {desiredNumberScheduled: 1, currentNumberScheduled: 1, updatedNumberScheduled: 1, numberReady: 1, numberAvailable: 1}
- apiVersion: v1
  kind: Pod
  metadata:
    name: aws-node-a
    namespace: kube-system
    uid: u-pod-aws-node-a
    creationTimestamp: '2026-03-02T11:00:00Z'
    labels: {k8s-app: aws-node}
    ownerReferences:
    - {apiVersion: apps/v1, kind: DaemonSet, name: aws-node, uid: u-dae-aws-node, controller: true}
  spec:
    containers:
    - {name: aws-node, image: 'registry.example/aws-node:1'}
    nodeName: n1
  status:
    phase: Running
    startTime: '2026-03-02T11:00:00Z'
    conditions:
    - {type: Ready, status: 'True', lastTransitionTime: '2026-03-02T11:00:00Z'}
    containerStatuses:
    - name: aws-node
      ready: true
      started: true
      restartCount: 0
      state:
        running: {startedAt: '2026-03-02T11:00:00Z'}
- apiVersion: apps/v1
  kind: Deployment
  metadata: {name: web, namespace: shop, uid: u-dep-web, creationTimestamp: '2026-03-02T11:00:00Z'}
  spec:
    replicas: 1
    selector:
      matchLabels: {app: web}
    template:
      metadata:
        labels: {app: web}
      spec:
        containers:
        - {name: web, image: 'registry.example/web:1'}
  status: {replicas: 1, updatedReplicas: 1, readyReplicas: 0, availableReplicas: 0}
- apiVersion: apps/v1
  kind: ReplicaSet
  metadata:
    name: web-5d9c
    namespace: shop
    uid: u-rep-web-5d9c
    creationTimestamp: '2026-03-02T11:00:00Z'
    ownerReferences:
    - {apiVersion: apps/v1, kind: Deployment, name: web, uid: u-dep-web, controller: true}
  spec:
    replicas: 1
    selector:
      matchLabels: {app: web}
    template:
      metadata:
        labels: {app: web}
      spec:
        containers:
        - {name: web, image: 'registry.example/web:1'}
  status: {replicas: 1, readyReplicas: 0}
- apiVersion: v1
  kind: Pod
  metadata:
    name: web-5d9c-a
    namespace: shop
    uid: u-pod-web-5d9c-a
    creationTimestamp: '2026-03-02T11:00:00Z'
    labels: {app: web}
    ownerReferences:
    - {apiVersion: apps/v1, kind: ReplicaSet, name: web-5d9c, uid: u-rep-web-5d9c, controller: true}
  spec:
    containers:
    - {name: web, image: 'registry.example/web:1'}
    nodeName: n1
  status:
    phase: Pending
    startTime: '2026-03-02T11:00:00Z'
    conditions:
    - {type: Ready, status: 'False', lastTransitionTime: '2026-03-02T11:00:00Z'}
    containerStatuses:
    - name: web
      ready: false
      restartCount: 0
      state:
        waiting: {reason: ContainerCreating}
- apiVersion: v1
  kind: Event
  metadata: {name: web-5d9c-a.1, namespace: shop}
  involvedObject: {apiVersion: v1, kind: Pod, name: web-5d9c-a, namespace: shop, uid: u-pod-web-5d9c-a}
  type: Warning
  reason: FailedCreatePodSandBox
  message: 'Failed to create pod sandbox: rpc error: code = Unknown desc = failed to setup network for sandbox "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa": plugin type="aws-cni" name="aws-cni"
    failed (add): add cmd: failed to assign an IP address to container'
  count: 30
  firstTimestamp: '2026-03-02T11:29:40Z'
  lastTimestamp: '2026-03-02T11:59:40Z'
  source: {component: kubelet}
- apiVersion: apps/v1
  kind: Deployment
  metadata: {name: mailer, namespace: mail, uid: u-dep-mailer, creationTimestamp: '2026-03-02T11:00:00Z'}
  spec:
    replicas: 1
    selector:
      matchLabels: {app: mailer}
    template:
      metadata:
        labels: {app: mailer}
      spec:
        containers:
        - {name: mailer, image: 'registry.example/mailer:1'}
  status: {replicas: 1, updatedReplicas: 1, readyReplicas: 0, availableReplicas: 0}
- apiVersion: apps/v1
  kind: ReplicaSet
  metadata:
    name: mailer-5d9c
    namespace: mail
    uid: u-rep-mailer-5d9c
    creationTimestamp: '2026-03-02T11:00:00Z'
    ownerReferences:
    - {apiVersion: apps/v1, kind: Deployment, name: mailer, uid: u-dep-mailer, controller: true}
  spec:
    replicas: 1
    selector:
      matchLabels: {app: mailer}
    template:
      metadata:
        labels: {app: mailer}
      spec:
        containers:
        - {name: mailer, image: 'registry.example/mailer:1'}
  status: {replicas: 1, readyReplicas: 0}
- apiVersion: v1
  kind: Pod
  metadata:
    name: mailer-5d9c-a
    namespace: mail
    uid: u-pod-mailer-5d9c-a
    creationTimestamp: '2026-03-02T11:00:00Z'
    labels: {app: mailer}
    ownerReferences:
    - {apiVersion: apps/v1, kind: ReplicaSet, name: mailer-5d9c, uid: u-rep-mailer-5d9c, controller: true}
  spec:
    containers:
    - {name: mailer, image: 'registry.example/mailer:1'}
    nodeName: n1
  status:
    phase: Pending
    startTime: '2026-03-02T11:00:00Z'
    conditions:
    - {type: Ready, status: 'False', lastTransitionTime: '2026-03-02T11:00:00Z'}
    containerStatuses:
    - name: mailer
      ready: false
      restartCount: 0
      state:
        waiting: {reason: ContainerCreating}
- apiVersion: v1
  kind: Event
  metadata: {name: mailer-5d9c-a.1, namespace: mail}
  involvedObject: {apiVersion: v1, kind: Pod, name: mailer-5d9c-a, namespace: mail, uid: u-pod-mailer-5d9c-a}
  type: Warning
  reason: FailedCreatePodSandBox
  message: 'Failed to create pod sandbox: rpc error: code = Unknown desc = failed to setup network for sandbox "bbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbb": plugin type="aws-cni" name="aws-cni"
    failed (add): add cmd: failed to assign an IP address to container'
  count: 30
  firstTimestamp: '2026-03-02T11:29:40Z'
  lastTimestamp: '2026-03-02T11:59:40Z'
  source: {component: kubelet}
