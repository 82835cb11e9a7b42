# Jobs that were not captured.
# want warning pod-failed: pod lost-1 .*exits 7
# want info pod-failed: pod retried-1 has failed and is left over
apiVersion: v1
kind: List
items:
- {apiVersion: v1, kind: Pod, metadata: {name: lost-1, namespace: demo, ownerReferences: [{apiVersion: batch/v1, kind: Job, name: lost}]},
  spec: {nodeName: n1, containers: [{name: app, image: "app:1"}]},
  status: {phase: Failed, containerStatuses: [{name: app, state: {terminated: {exitCode: 7, reason: Error}}}]}}
- {apiVersion: v1, kind: Pod, metadata: {name: retried-1, namespace: demo, ownerReferences: [{apiVersion: batch/v1, kind: Job, name: retried}]},
  spec: {nodeName: n1, containers: [{name: app, image: "app:1"}]},
  status: {phase: Failed, containerStatuses: [{name: app, state: {terminated: {exitCode: 7, reason: Error}}}]}}
- {apiVersion: v1, kind: Pod, metadata: {name: retried-2, namespace: demo, ownerReferences: [{apiVersion: batch/v1, kind: Job, name: retried}]},
  spec: {nodeName: n1, containers: [{name: app, image: "app:1"}]},
  status: {phase: Succeeded}}
