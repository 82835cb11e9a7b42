# A finalizer, and no time after the deletion.
# want warning deletion-stuck: .*example.com/keep
apiVersion: v1
kind: List
items:
- {apiVersion: v1, kind: ConfigMap, metadata: {name: old, namespace: demo, creationTimestamp: "2026-01-01T01:00:00Z", deletionTimestamp: "2026-01-01T11:00:00Z", finalizers: [example.com/keep]}}
