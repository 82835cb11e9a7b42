# The runs of a CronJob, failed and failing.
# want warning job-failing: Job nightly-2
apiVersion: v1
kind: List
items:
- {apiVersion: batch/v1, kind: CronJob, metadata: {name: nightly, namespace: demo}, spec: {schedule: "0 0 1 1 *"}}
- {apiVersion: batch/v1, kind: Job, metadata: {name: nightly-1, namespace: demo, creationTimestamp: "2026-01-01T10:00:00Z", ownerReferences: [{apiVersion: batch/v1, kind: CronJob, name: nightly}]},
  status: {conditions: [{type: Failed, status: "True"}]}}
- {apiVersion: batch/v1, kind: Job, metadata: {name: nightly-2, namespace: demo, creationTimestamp: "2026-01-01T11:00:00Z", ownerReferences: [{apiVersion: batch/v1, kind: CronJob, name: nightly}]},
  status: {failed: 2}}
