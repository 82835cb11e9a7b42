# A pod that failed before its node did.
# want critical node-not-ready
# want warning pod-failed
apiVersion: v1
kind: List
items:
- {apiVersion: v1, kind: Node, metadata: {name: n1}, status: {conditions: [{type: Ready, status: Unknown}]}}
- {apiVersion: v1, kind: Pod, metadata: {name: web, namespace: demo},
  spec: {nodeName: n1, containers: [{name: app, image: "app:1"}]},
  status: {phase: Failed, containerStatuses: [{name: app, state: {terminated: {exitCode: 7, reason: Error}}}]}}
