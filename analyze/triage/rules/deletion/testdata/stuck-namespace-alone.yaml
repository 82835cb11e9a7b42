# A stuck namespace alone.
# want warning deletion-stuck: .*example.com/keep
apiVersion: v1
kind: List
items:
- {apiVersion: v1, kind: Namespace, metadata: {name: demo, deletionTimestamp: "2026-01-01T11:00:00Z"},
  status: {phase: Terminating, conditions: [{type: NamespaceFinalizersRemaining, status: "True", lastTransitionTime: "2026-01-01T11:00:05Z", message: example.com/keep in 1 resource instances}]}}
