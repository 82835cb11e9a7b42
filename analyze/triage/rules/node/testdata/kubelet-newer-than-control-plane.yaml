# A kubelet that is newer than the control plane.
# want warning version-skew: .*v1.36.0 on n2 is newer
apiVersion: v1
kind: List
items:
- {apiVersion: v1, kind: Node, metadata: {name: n1, labels: {node-role.kubernetes.io/control-plane: ""}},
  status: {nodeInfo: {kubeletVersion: v1.34.3}, conditions: [{type: Ready, status: "True"}]}}
- {apiVersion: v1, kind: Node, metadata: {name: n2}, status: {nodeInfo: {kubeletVersion: v1.36.0}, conditions: [{type: Ready, status: "True"}]}}
