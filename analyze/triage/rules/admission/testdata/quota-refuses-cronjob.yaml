# Two CronJobs were refused their Jobs, and one's quota has been raised since.
# want warning quota-exceeded: ResourceQuota q refuses what CronJob sum needs: 3 of 3 count/jobs.batch used
apiVersion: v1
kind: List
items:
- {apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: n1, namespace: kube-node-lease}, spec: {renewTime: "2026-01-01T12:00:00Z"}}
- {apiVersion: v1, kind: ResourceQuota, metadata: {name: q, namespace: full, creationTimestamp: "2026-01-01T01:00:00Z"}, spec: {hard: {count/jobs.batch: "3"}}, status: {hard: {count/jobs.batch: "3"}, used: {count/jobs.batch: "3"}}}
- {apiVersion: batch/v1, kind: CronJob, metadata: {name: sum, namespace: full, creationTimestamp: "2026-01-01T01:00:00Z"}, spec: {schedule: "0 * * * *"}, status: {lastScheduleTime: "2026-01-01T09:00:00Z", active: [{name: sum-1}]}}
- {apiVersion: v1, kind: Event, metadata: {name: sum.1, namespace: full}, type: Warning, reason: FailedCreate, lastTimestamp: "2026-01-01T11:58:00Z",
  involvedObject: {apiVersion: batch/v1, kind: CronJob, name: sum, namespace: full},
  message: 'Error creating job: jobs.batch "sum-1" is forbidden: exceeded quota: q, requested: count/jobs.batch=1, used: count/jobs.batch=3, limited: count/jobs.batch=3'}
- {apiVersion: v1, kind: ResourceQuota, metadata: {name: q, namespace: raised, creationTimestamp: "2026-01-01T01:00:00Z"}, spec: {hard: {count/jobs.batch: "9"}}, status: {hard: {count/jobs.batch: "9"}, used: {count/jobs.batch: "3"}}}
- {apiVersion: batch/v1, kind: CronJob, metadata: {name: sum, namespace: raised, creationTimestamp: "2026-01-01T01:00:00Z"}, spec: {schedule: "0 * * * *"}, status: {lastScheduleTime: "2026-01-01T12:00:00Z", active: [{name: sum-1}]}}
- {apiVersion: v1, kind: Event, metadata: {name: sum.1, namespace: raised}, type: Warning, reason: FailedCreate, lastTimestamp: "2026-01-01T11:58:00Z",
  involvedObject: {apiVersion: batch/v1, kind: CronJob, name: sum, namespace: raised},
  message: 'Error creating job: jobs.batch "sum-1" is forbidden: exceeded quota: q, requested: count/jobs.batch=1, used: count/jobs.batch=3, limited: count/jobs.batch=3'}
