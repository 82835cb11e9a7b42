# Exceptions to the general rules. docs/health.md describes the format.

# Flux
- kinds: [HelmRepository.source.toolkit.fluxcd.io]
  rules:
  - {path: spec.type, is: oci, unless: status.conditions, health: Healthy, message: "an OCI repository, which has no status"}
- kinds: [Alert.notification.toolkit.fluxcd.io, Provider.notification.toolkit.fluxcd.io]
  rules:
  - {path: spec.suspend, is: true, health: Suspended}
  - {unless: status.conditions, health: Healthy, message: exists}
- kinds: ["*.toolkit.fluxcd.io"]
  conditions: {activity: ArtifactOutdated, ignored: [Remediated, Drifted]}
  rules:
  - {path: spec.suspend, is: true, health: Suspended}
  - {unless: status.conditions, health: Progressing, message: not reconciled yet}

# Crossplane
- kinds:
  - Composition.apiextensions.crossplane.io
  - CompositionRevision.apiextensions.crossplane.io
  - EnvironmentConfig.apiextensions.crossplane.io
  - "*Config.pkg.crossplane.io"
  - Lock.pkg.crossplane.io
  - "*ProviderConfig*.*.crossplane.io"
  - "*ProviderConfig*.*.upbound.io"
  rules:
  - {unless: status.conditions, health: Healthy, message: exists}
- kinds: ["*.pkg.crossplane.io"]
  conditions: {summary: Installed}
- kinds: ["*.crossplane.io", "*.upbound.io"]
  rules:
  - {condition: Synced=False, reason: ReconcilePaused, health: Suspended}
  - {unless: status.conditions, health: Progressing, message: not reconciled yet}
  - {condition: Synced, unless: "status.conditions[?(@.type=='Ready')]", health: Progressing, message: "synced, and not ready yet"}

# cert-manager
- kinds: [Certificate.cert-manager.io]
  rules:
  - {condition: Issuing=False, reason: Failed, health: Degraded}
  - {condition: Ready=False, reason: Expired, health: Degraded}
  - {condition: Issuing, unless: status.lastFailureTime, health: Progressing}
- kinds: ["*.cert-manager.io"]
  rules:
  - {unless: status, health: Progressing, message: not reconciled yet}

# Argo
- kinds: [Application.argoproj.io]
  rules:
  - {path: status.operationState.phase, is: [Failed, Error], health: Degraded, message: "the sync failed: {.status.operationState.message}"}
  - {path: status.health.status, is: [Degraded, Missing], health: Degraded}
  - {path: status.health.status, is: Progressing, health: Progressing}
  - {path: status.health.status, is: Suspended, health: Suspended}
- kinds: [Rollout.argoproj.io]
  conditions: {required: [Available, Healthy, Completed], fault: InvalidSpec}
  rules:
  - {path: status.phase, is: Degraded, health: Degraded, message: "{.status.message}"}
  - {path: status.pauseConditions, health: Suspended, message: "paused: {.status.pauseConditions[*].reason}"}
- kinds: [Workflow.argoproj.io, AnalysisRun.argoproj.io, Experiment.argoproj.io]
  rules:
  - {path: status.phase, is: [Failed, Error], health: Degraded, message: "{.status.phase}: {.status.message}"}
  - {path: status.phase, is: [Succeeded, Successful], health: Healthy}
  - {path: spec.suspend, is: true, health: Suspended}
  - {path: status.phase, is: [Pending, Running], health: Progressing}
  - {unless: status.phase, health: Progressing, message: not started yet}
- kinds: [AppProject.argoproj.io, "*Template.argoproj.io", CronWorkflow.argoproj.io]
  rules:
  - {path: spec.suspend, is: true, health: Suspended}
  - {unless: status.conditions, health: Healthy, message: exists}

# Cluster API
- kinds: ["*Template.*.x-k8s.io"]
  rules:
  - {unless: status.conditions, health: Healthy, message: exists}
- kinds: ["*.cluster.x-k8s.io"]
  conditions: {activity: [RollingOut, Remediating], ignored: [RemediationAllowed]}

# Gateway API
- kinds: ["*Route.gateway.networking.k8s.io"]
  rules:
  - {unless: status.parents, health: Progressing, message: no Gateway has taken it up}
- kinds: [ReferenceGrant.gateway.networking.k8s.io]
  rules:
  - {health: Healthy, message: exists}

# CSI snapshots
- kinds: ["VolumeSnapshot*.snapshot.storage.k8s.io"]
  rules:
  - {path: status.readyToUse, is: true, health: Healthy}
  - {path: status.readyToUse, unless: status.error, health: Progressing}

# Prometheus Operator
- kinds: ["*Monitor.monitoring.coreos.com", PrometheusRule.monitoring.coreos.com, "*Config.monitoring.coreos.com", Probe.monitoring.coreos.com]
  rules:
  - {unless: status, health: Healthy, message: exists}
