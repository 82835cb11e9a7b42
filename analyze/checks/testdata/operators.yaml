# A cluster on which the examples in docs/checklists hold.
apiVersion: v1
kind: List
items:
- {apiVersion: v1, kind: Namespace, metadata: {name: flux-system}}
- apiVersion: source.toolkit.fluxcd.io/v1
  kind: GitRepository
  metadata: {name: fleet, namespace: flux-system}
  status: {conditions: [{type: Ready, status: "True"}]}
- apiVersion: kustomize.toolkit.fluxcd.io/v1
  kind: Kustomization
  metadata: {name: infrastructure, namespace: flux-system}
  status: {conditions: [{type: Ready, status: "True"}]}
- apiVersion: kustomize.toolkit.fluxcd.io/v1
  kind: Kustomization
  metadata: {name: apps, namespace: flux-system}
  status: {lastAppliedRevision: "main@sha1:5302d04", conditions: [{type: Ready, status: "True"}]}
- apiVersion: helm.toolkit.fluxcd.io/v2
  kind: HelmRelease
  metadata: {name: web, namespace: shop, labels: {kustomize.toolkit.fluxcd.io/name: apps}}
  status: {conditions: [{type: Ready, status: "True"}]}
- apiVersion: pkg.crossplane.io/v1
  kind: Provider
  metadata: {name: provider-aws-eks}
  status: {conditions: [{type: Installed, status: "True"}, {type: Healthy, status: "True"}]}
- apiVersion: eks.aws.upbound.io/v1beta2
  kind: Cluster
  metadata: {name: edge}
  status: {conditions: [{type: Synced, status: "True"}, {type: Ready, status: "True"}]}
- apiVersion: eks.aws.upbound.io/v1beta2
  kind: NodeGroup
  metadata: {name: edge-a, labels: {cluster: edge}}
  status: {atProvider: {status: ACTIVE}}
- apiVersion: argoproj.io/v1alpha1
  kind: Workflow
  metadata: {name: deploy, namespace: argo}
  status: {phase: Succeeded, startedAt: "2026-01-10T11:00:00Z", conditions: [{type: Completed, status: "True"}]}
