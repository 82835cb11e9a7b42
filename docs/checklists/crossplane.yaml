# An EKS cluster through Crossplane: the providers work, the request has
# reached the cloud, and the cluster and its nodes are up. Change the names to your own.
aliases:
  provider: providers.pkg.crossplane.io
  cluster_aws: clusters.eks.aws.upbound.io
  nodegroup_aws: nodegroups.eks.aws.upbound.io
checks:
- item: provider
  flag: Healthy
  timeout: 5m
- item: cluster_aws
  name: edge
  flag: Synced
  timeout: 5m
  resourceState: CLUSTER_SYNCED
- item: cluster_aws
  name: edge
  flag: Ready
  timeout: 30m
  resourceState: CLUSTER_READY
- item: nodegroup_aws
  selector: {cluster: edge}
  condition: {jsonpath_filter: status.atProvider.status, value: ACTIVE}
  timeout: 20m
  resourceState: NODES_READY
