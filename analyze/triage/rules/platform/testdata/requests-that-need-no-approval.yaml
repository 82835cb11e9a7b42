# A later request was approved, one is new, and one is of a node that is gone.
apiVersion: v1
kind: List
items:
- {apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: n1, namespace: kube-node-lease},
  spec: {renewTime: "2026-01-01T12:00:00Z"}}
- {apiVersion: v1, kind: Node, metadata: {name: n1, creationTimestamp: "2026-01-01T01:00:00Z"},
  status: {allocatable: {cpu: "4", memory: 8Gi, pods: "110"}, nodeInfo: {containerRuntimeVersion: "containerd://1.7.23"},
    conditions: [{type: Ready, status: "True", lastTransitionTime: "2026-01-01T01:00:00Z"}]}}
- {apiVersion: v1, kind: Node, metadata: {name: n2, creationTimestamp: "2026-01-01T01:00:00Z"},
  status: {allocatable: {cpu: "4", memory: 8Gi, pods: "110"}, nodeInfo: {containerRuntimeVersion: "containerd://1.7.23"},
    conditions: [{type: Ready, status: "True", lastTransitionTime: "2026-01-01T01:00:00Z"}]}}
- {apiVersion: certificates.k8s.io/v1, kind: CertificateSigningRequest, metadata: {name: a, creationTimestamp: "2026-01-01T11:00:00Z"},
  spec: {signerName: kubernetes.io/kubelet-serving, username: "system:node:n1"}, status: {}}
- {apiVersion: certificates.k8s.io/v1, kind: CertificateSigningRequest, metadata: {name: b, creationTimestamp: "2026-01-01T11:15:00Z"},
  spec: {signerName: kubernetes.io/kubelet-serving, username: "system:node:n1"}, status: {conditions: [{type: Approved, status: "True"}]}}
- {apiVersion: certificates.k8s.io/v1, kind: CertificateSigningRequest, metadata: {name: c, creationTimestamp: "2026-01-01T11:59:50Z"},
  spec: {signerName: kubernetes.io/kubelet-serving, username: "system:node:n2"}, status: {}}
- {apiVersion: certificates.k8s.io/v1, kind: CertificateSigningRequest, metadata: {name: d, creationTimestamp: "2026-01-01T11:00:00Z"},
  spec: {signerName: kubernetes.io/kubelet-serving, username: "system:node:gone"}, status: {}}
