# Events alone.
# want warning warning-events: .*Insufficient cpu
apiVersion: v1
kind: List
items:
- {apiVersion: v1, kind: Event, metadata: {name: web.failedscheduling, namespace: demo},
  type: Warning, reason: FailedScheduling, message: '0/3 nodes are available: 3 Insufficient cpu', involvedObject: {apiVersion: v1, kind: Pod, namespace: demo, name: web}}
