# A volume that is another claim's.
# want warning claim-pending: .*volume disk is reserved for claim other/theirs
apiVersion: v1
kind: List
items:
- {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data, namespace: demo}, spec: {accessModes: [ReadWriteOnce], volumeName: disk}, status: {phase: Pending}}
- {apiVersion: v1, kind: PersistentVolume, metadata: {name: disk}, spec: {claimRef: {namespace: other, name: theirs}}}
