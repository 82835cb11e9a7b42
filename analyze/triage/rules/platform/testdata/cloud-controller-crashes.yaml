# The cloud controller crashes, so its taint stays and nothing is scheduled.
# want critical crash-loop: .*the cloud controller has not lifted the taint.* -> .*Deployment Deployment.*Node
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
  spec:
    taints:
    - {key: node.cloudprovider.kubernetes.io/uninitialized, value: 'true', effect: NoSchedule}
  status:
    allocatable: {cpu: '4', memory: 8Gi, pods: '110'}
    conditions:
    - {type: Ready, status: 'True', lastTransitionTime: '2026-03-01T12:00:00Z', lastHeartbeatTime: '2026-03-02T12:00:00Z'}
- apiVersion: apps/v1
  kind: DaemonSet
  metadata: {name: cloud-controller-manager, namespace: kube-system, uid: u-dae-cloud-controller-manager, creationTimestamp: '2026-03-01T12:00:00Z'}
  spec:
    selector:
      matchLabels: {app: cloud-controller-manager}
    template:
      metadata:
        labels: {app: cloud-controller-manager}
      spec:
        hostNetwork: true
        tolerations:
        - {operator: Exists}
        containers:
        - {name: manager, image: 'registry.example/manager:1'}
  status: {desiredNumberScheduled: 1, currentNumberScheduled: 1, updatedNumberScheduled: 1, numberReady: 0, numberAvailable: 0}
- apiVersion: v1
  kind: Pod
  metadata:
    name: cloud-controller-manager-a
    namespace: kube-system
    uid: u-pod-cloud-controller-manager-a
    creationTimestamp: '2026-03-02T11:00:00Z'
    labels: {app: cloud-controller-manager}
    ownerReferences:
    - {apiVersion: apps/v1, kind: DaemonSet, name: cloud-controller-manager, uid: u-dae-cloud-controller-manager, controller: true}
  spec:
    hostNetwork: true
    tolerations:
    - {operator: Exists}
    containers:
    - {name: manager, image: 'registry.example/manager:1'}
    nodeName: n1
  status:
    phase: Running
    startTime: '2026-03-02T11:00:00Z'
    conditions:
    - {type: Ready, status: 'False', lastTransitionTime: '2026-03-02T11:00:00Z'}
    containerStatuses:
    - name: manager
      ready: false
      restartCount: 12
      state:
        waiting: {reason: CrashLoopBackOff}
      lastState:
        terminated: {exitCode: 1, reason: Error, startedAt: '2026-03-02T11:58:28Z', finishedAt: '2026-03-02T11:58:30Z'}
- apiVersion: apps/v1
  kind: Deployment
  metadata: {name: coredns, namespace: kube-system, uid: u-dep-coredns, creationTimestamp: '2026-03-02T11:00:00Z'}
  spec:
    replicas: 1
    selector:
      matchLabels: {k8s-app: kube-dns}
    template:
      metadata:
        labels: {k8s-app: kube-dns}
      spec:
        containers:
        - {name: coredns, image: 'registry.example/coredns:1'}
  status: {replicas: 1, updatedReplicas: 1, readyReplicas: 0, availableReplicas: 0}
- apiVersion: apps/v1
  kind: ReplicaSet
  metadata:
    name: coredns-5d9c
    namespace: kube-system
    uid: u-rep-coredns-5d9c
    creationTimestamp: '2026-03-02T11:00:00Z'
    ownerReferences:
    - {apiVersion: apps/v1, kind: Deployment, name: coredns, uid: u-dep-coredns, controller: true}
  spec:
    replicas: 1
    selector:
      matchLabels: {k8s-app: kube-dns}
    template:
      metadata:
        labels: {k8s-app: kube-dns}
      spec:
        containers:
        - {name: coredns, image: 'registry.example/coredns:1'}
  status: {replicas: 1, readyReplicas: 0}
- apiVersion: v1
  kind: Pod
  metadata:
    name: coredns-5d9c-a
    namespace: kube-system
    uid: u-pod-coredns-5d9c-a
    creationTimestamp: '2026-03-02T11:00:00Z'
    labels: {k8s-app: kube-dns}
    ownerReferences:
    - {apiVersion: apps/v1, kind: ReplicaSet, name: coredns-5d9c, uid: u-rep-coredns-5d9c, controller: true}
  spec:
    containers:
    - {name: coredns, image: 'registry.example/coredns:1'}
  status:
    phase: Pending
    conditions:
    - {type: PodScheduled, status: 'False', lastTransitionTime: '2026-03-02T11:00:00Z', reason: Unschedulable, message: '0/1 nodes are available: 1 node(s) had untolerated taint {node.cloudprovider.kubernetes.io/uninitialized:
        true}.'}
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
  status:
    phase: Pending
    conditions:
    - {type: PodScheduled, status: 'False', lastTransitionTime: '2026-03-02T11:00:00Z', reason: Unschedulable, message: '0/1 nodes are available: 1 node(s) had untolerated taint {node.cloudprovider.kubernetes.io/uninitialized:
        true}.'}
