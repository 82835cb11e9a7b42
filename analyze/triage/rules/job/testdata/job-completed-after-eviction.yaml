# A Job that completed after an eviction.
# want info pod-evicted
apiVersion: v1
kind: List
items:
- {apiVersion: v1, kind: Pod, metadata: {name: report-1, namespace: demo, ownerReferences: [{apiVersion: batch/v1, kind: Job, name: report}]},
  spec: {nodeName: n1, containers: [{name: app, image: "app:1"}]},
  status: {phase: Failed, reason: Evicted, message: 'low on memory'}}
- {apiVersion: batch/v1, kind: Job, metadata: {name: report, namespace: demo}, status: {conditions: [{type: Complete, status: "True"}]}}
