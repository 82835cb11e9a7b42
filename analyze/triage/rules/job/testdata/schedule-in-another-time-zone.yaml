# A schedule in another time zone.
apiVersion: v1
kind: List
items:
# This shows that the dump was taken at noon.
- {apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: n1, namespace: kube-node-lease}, spec: {renewTime: "2026-01-01T12:00:00Z"}}
- {apiVersion: batch/v1, kind: CronJob, metadata: {name: c, namespace: demo, creationTimestamp: "2025-01-01T00:00:00Z"},
  spec: {schedule: "0 9 * * *", timeZone: America/New_York, jobTemplate: {spec: {template: {spec: {containers: [{name: a}]}}}}}, status: {lastScheduleTime: "2025-12-31T14:00:00Z", lastSuccessfulTime: "2025-12-31T14:01:00Z"}}
