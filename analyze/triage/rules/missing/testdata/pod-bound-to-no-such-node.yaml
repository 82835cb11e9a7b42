# A pod bound to no such node.
# want critical node-missing: Node worker1 is missing \(there is: worker-1\)
apiVersion: v1
kind: List
items:
- {apiVersion: v1, kind: Node, metadata: {name: worker-1}, status: {conditions: [{type: Ready, status: "True"}]}}
- {apiVersion: v1, kind: Pod, metadata: {name: web, namespace: demo}, spec: {nodeName: worker1, containers: [{name: app, image: "app:1"}]},
  status: {phase: Pending}}
- {apiVersion: v1, kind: Pod, metadata: {name: ran, namespace: demo},
  spec: {nodeName: gone, containers: [{name: app, image: "app:1"}]},
  status: {phase: Running, containerStatuses: [{name: app, ready: true, state: {running: {}}}]}}
