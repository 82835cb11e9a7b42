# A Job that failed once.
# want info pod-failed: pod report-1 has failed and is left over
apiVersion: v1
kind: List
items:
- {apiVersion: batch/v1, kind: Job, metadata: {name: report, namespace: demo}, status: {failed: 1}}
- {apiVersion: v1, kind: Pod, metadata: {name: report-1, namespace: demo, ownerReferences: [{apiVersion: batch/v1, kind: Job, name: report}]},
  spec: {nodeName: n1, containers: [{name: app, image: "app:1"}]},
  status: {phase: Failed, containerStatuses: [{name: app, state: {terminated: {exitCode: 7, reason: Error}}}]}}
