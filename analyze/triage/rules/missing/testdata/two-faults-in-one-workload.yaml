# Two faults in one workload.
# want critical configmap-missing: ConfigMap a 
# want critical unschedulable: no node has disk=ssd
apiVersion: v1
kind: List
items:
- {apiVersion: v1, kind: Node, metadata: {name: n1}, status: {conditions: [{type: Ready, status: "True"}]}}
- {apiVersion: v1, kind: ConfigMap, metadata: {name: other, namespace: demo}}
- {apiVersion: v1, kind: Pod, metadata: {name: web, namespace: demo},
  spec: {nodeSelector: {disk: ssd}, containers: [{name: app, image: "app:1", envFrom: [{configMapRef: {name: a}}]}]},
  status: {phase: Pending, conditions: [{type: PodScheduled, status: "False"}]}}
