# The log of the last backup says why it failed. The one before is history.
# file _/backup_last.log time="2026-03-01T02:00:00Z" level=info msg="Backing up" error.count=0
# file _/backup_last.log time="2026-03-01T02:00:01Z" level=error msg="Error backing up item" error="volume is gone"
# want warning resource-degraded: Backup last: .*1 error: Error backing up item: volume is gone
# want info resource-degraded: Backup earlier
apiVersion: v1
kind: List
items:
- {apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: n1, namespace: kube-node-lease}, spec: {renewTime: '2026-03-01T12:00:00.000000Z'}}
- apiVersion: velero.io/v1
  kind: Backup
  metadata: {name: last, namespace: velero, creationTimestamp: '2026-03-01T02:00:00Z'}
  status: {phase: PartiallyFailed, completionTimestamp: '2026-03-01T02:00:00Z'}
- apiVersion: velero.io/v1
  kind: Backup
  metadata: {name: earlier, namespace: velero, creationTimestamp: '2026-02-27T02:00:00Z'}
  status: {phase: PartiallyFailed, completionTimestamp: '2026-02-27T02:00:00Z'}
