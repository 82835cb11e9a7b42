# A dead node that was not captured.
# want critical pod-not-ready: node n1 seems to have stopped reporting
apiVersion: v1
kind: List
items:
- {apiVersion: v1, kind: Pod, metadata: {name: a, namespace: demo},
  spec: {nodeName: n1, containers: [{name: app, image: "app:1"}]},
  status: {conditions: [{type: Ready, status: "False"}], phase: Running, containerStatuses: [{name: app, ready: true, state: {running: {}}}]}}
- {apiVersion: v1, kind: Pod, metadata: {name: b, namespace: other},
  spec: {nodeName: n1, containers: [{name: app, image: "app:1"}]},
  status: {conditions: [{type: Ready, status: "False"}], phase: Running, containerStatuses: [{name: app, ready: true, state: {running: {}}}]}}
