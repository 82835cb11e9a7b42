# A Job that keeps failing.
# want warning job-failing: .*exits 7; 3 attempts
apiVersion: v1
kind: List
items:
- {apiVersion: batch/v1, kind: Job, metadata: {name: report, namespace: demo}, status: {failed: 3}}
- {apiVersion: v1, kind: Pod, metadata: {name: report-1, namespace: demo, ownerReferences: [{apiVersion: batch/v1, kind: Job, name: report}]},
  spec: {nodeName: n1, containers: [{name: app, image: "app:1"}]},
  status: {phase: Failed, containerStatuses: [{name: app, state: {terminated: {exitCode: 7, reason: Error}}}]}}
