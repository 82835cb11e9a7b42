# A release through Flux: the source is fetched, the layers are applied in
# order, and the one that was retired is gone. Change the names to your own.
aliases:
  source_git: gitrepositories.source.toolkit.fluxcd.io
  kustomization: kustomizations.kustomize.toolkit.fluxcd.io
  release: helmreleases.helm.toolkit.fluxcd.io
checks:
- item: source_git
  name: fleet
  namespace: flux-system
  flag: Ready
  timeout: 2m
  resourceState: SOURCE_FETCHED
- item: kustomization
  name: infrastructure
  namespace: flux-system
  flag: Ready
  timeout: 10m
  resourceState: INFRASTRUCTURE_READY
- item: kustomization
  name: apps
  namespace: flux-system
  condition: {jsonpath_filter: status.lastAppliedRevision, function: matches, value: "^main@"}
  flag: Ready
  timeout: 10m
- item: release
  selector: kustomize.toolkit.fluxcd.io/name=apps
  flag: Ready
  timeout: 15m
  resourceState: APPS_READY
- item: kustomization
  name: legacy
  namespace: flux-system
  deleted: true
  timeout: 5m
