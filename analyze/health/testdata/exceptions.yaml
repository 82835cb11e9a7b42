# What the default table decides. The verdicts are model-labelled.

# Flux, not reconciled: want Progressing
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
status: {observedGeneration: -1}
---
# Flux, suspended from the start: want Suspended
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
spec: {suspend: true}
---
# Flux, failing: want Degraded ArtifactFailed
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
status: {conditions: [{type: Reconciling, status: "True", reason: ProgressingWithRetry}, {type: Ready, status: "False", reason: ArtifactFailed}]}
---
# Flux, OCI repository: want Healthy
apiVersion: source.toolkit.fluxcd.io/v1
kind: HelmRepository
spec: {type: oci}
---
# Crossplane, provider configuration: want Healthy
apiVersion: aws.upbound.io/v1beta1
kind: ProviderConfig
status: {users: 3}
---
# Crossplane, only synced: want Progressing
apiVersion: s3.aws.upbound.io/v1beta1
kind: Bucket
status: {conditions: [{type: Synced, status: "True"}]}
---
# Crossplane, paused: want Suspended
apiVersion: s3.aws.upbound.io/v1beta1
kind: Bucket
status: {conditions: [{type: Ready, status: "True"}, {type: Synced, status: "False", reason: ReconcilePaused}]}
---
# Crossplane, ready: want Healthy
apiVersion: s3.aws.upbound.io/v1beta1
kind: Bucket
status: {conditions: [{type: Ready, status: "True"}, {type: Synced, status: "True"}]}
---
# cert-manager, first issue: want Progressing
apiVersion: cert-manager.io/v1
kind: Certificate
status: {conditions: [{type: Ready, status: "False", reason: DoesNotExist, message: "Secret does not exist"}, {type: Issuing, status: "True"}]}
---
# cert-manager, issue that failed: want Degraded rate limit
apiVersion: cert-manager.io/v1
kind: Certificate
status: {conditions: [{type: Ready, status: "True"}, {type: Issuing, status: "False", reason: Failed, message: "rate limit"}]}
---
# Argo CD, sync that failed: want Degraded the sync failed: denied
apiVersion: argoproj.io/v1alpha1
kind: Application
status: {health: {status: Healthy}, operationState: {phase: Failed, message: denied}}
---
# Argo Rollouts, at a pause: want Suspended CanaryPauseStep
apiVersion: argoproj.io/v1alpha1
kind: Rollout
status: {pauseConditions: [{reason: CanaryPauseStep}]}
---
# Argo Workflows, running with a retry: want Progressing
apiVersion: argoproj.io/v1alpha1
kind: Workflow
status: {phase: Running, nodes: {a: {phase: Failed}}}
---
# Argo Workflows, template: want Healthy
apiVersion: argoproj.io/v1alpha1
kind: WorkflowTemplate
---
# Cluster API, template: want Healthy
apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
kind: AWSMachineTemplate
---
# Cluster API, remediating: want Progressing
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
status: {conditions: [{type: Available, status: "True"}, {type: Remediating, status: "True"}]}
---
# Gateway API, route with no parent: want Progressing
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
status: {parents: []}
---
# snapshot being cut: want Progressing
apiVersion: snapshot.storage.k8s.io/v1
kind: VolumeSnapshot
status: {readyToUse: false}
---
# Prometheus, monitor: want Healthy
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
