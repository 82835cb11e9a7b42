# Cluster operators beside a dead node.
# want critical node-not-ready: .*ClusterOperator etcd is degraded
# want warning cluster-operator: .*bucket is gone
apiVersion: v1
kind: List
items:
- {apiVersion: v1, kind: Node, metadata: {name: master-0}, status: {conditions: [{type: Ready, status: Unknown}]}}
- {apiVersion: config.openshift.io/v1, kind: ClusterOperator, metadata: {name: etcd},
  status: {conditions: [{type: Degraded, status: "True", message: node master-0 is not ready}]}}
- {apiVersion: config.openshift.io/v1, kind: ClusterOperator, metadata: {name: registry}, status: {conditions: [{type: Degraded, status: "True", message: bucket is gone}]}}
