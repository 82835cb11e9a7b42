# A run of an Argo workflow: it has started, has ended, and ended well.
# Change the names to your own.
aliases:
  workflow: workflows.argoproj.io
checks:
- item: workflow
  name: deploy
  namespace: argo
  condition: {jsonpath_filter: status.startedAt, function: exists}
  timeout: 1m
  resourceState: STARTED
- item: workflow
  name: deploy
  namespace: argo
  flag: Completed
  timeout: 30m
  resourceState: ENDED
# Completed is True of a failed run too. There is nothing more to wait for.
- item: workflow
  name: deploy
  namespace: argo
  condition: {jsonpath_filter: status.phase, value: Succeeded}
  timeout: 0
  resourceState: SUCCEEDED
