# A CronJob whose failed Job is gone.
# want warning cronjob-failing: .*did not succeed
apiVersion: v1
kind: List
items:
- {apiVersion: batch/v1, kind: CronJob, metadata: {name: nightly, namespace: demo}, spec: {schedule: "0 0 * * *"}, status: {lastScheduleTime: "2026-01-01T00:00:00Z"}}
