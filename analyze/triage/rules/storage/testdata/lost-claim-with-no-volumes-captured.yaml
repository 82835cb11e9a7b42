# A lost claim, with no volumes captured.
# want critical volume-lost: claim data has lost its volume disk
apiVersion: v1
kind: List
items:
- {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data, namespace: demo}, spec: {accessModes: [ReadWriteOnce], volumeName: disk}, status: {phase: Lost}}
