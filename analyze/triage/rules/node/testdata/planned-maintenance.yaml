# VMEventScheduled is no fault, be it False or True.
apiVersion: v1
kind: List
items:
- apiVersion: v1
  kind: Node
  metadata:
    name: a1
    uid: u-a1
    creationTimestamp: '2026-05-22T12:00:00Z'
    labels:
      kubernetes.io/hostname: a1
  spec: {}
  status:
    allocatable:
      cpu: '4'
      memory: 16Gi
      pods: '110'
    conditions:
    - type: Ready
      status: 'True'
      lastHeartbeatTime: '2026-06-01T12:00:00Z'
      lastTransitionTime: '2026-05-31T12:00:00Z'
    - type: VMEventScheduled
      status: 'False'
      reason: NoVMEventScheduled
      message: no event is planned
- apiVersion: v1
  kind: Node
  metadata:
    name: a2
    uid: u-a2
    creationTimestamp: '2026-05-22T12:00:00Z'
    labels:
      kubernetes.io/hostname: a2
  spec: {}
  status:
    allocatable:
      cpu: '4'
      memory: 16Gi
      pods: '110'
    conditions:
    - type: Ready
      status: 'True'
      lastHeartbeatTime: '2026-06-01T12:00:00Z'
      lastTransitionTime: '2026-05-31T12:00:00Z'
    - type: VMEventScheduled
      status: 'True'
      reason: VMEventScheduled
      message: a reboot is planned
