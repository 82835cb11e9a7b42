# want Kustomization/apps sourcedFrom GitRepository/flux-system/fleet
# want Kustomization/apps dependsOn Kustomization/infra
# want Kustomization/apps manages ClusterRole/system:view optional loose
# want Kustomization/apps manages Deployment/shop/web optional loose
{apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: apps, namespace: demo},
 spec: {sourceRef: {kind: GitRepository, name: fleet, namespace: flux-system}, dependsOn: [{name: infra}], patches: [{target: {kind: Deployment, name: 'web.*'}}]},
 status: {inventory: {entries: [{id: _system__view_rbac.authorization.k8s.io_ClusterRole}, {id: shop_web_apps_Deployment}]}}}
---
# want HelmRelease/cache sourcedFrom HelmRepository/charts
# want HelmRelease/cache reads Secret/values key=prod.yaml
# want HelmRelease/cache manages Release/cache loose
{apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, metadata: {name: cache, namespace: demo},
 spec: {chart: {spec: {sourceRef: {kind: HelmRepository, name: charts}}}, valuesFrom: [{kind: Secret, name: values, valuesKey: prod.yaml}]}}
---
# want Release/cache manages ConfigMap/cache loose
{apiVersion: v1, kind: ConfigMap, metadata: {name: cache, namespace: demo, labels: {app.kubernetes.io/managed-by: Helm},
 annotations: {meta.helm.sh/release-name: cache, meta.helm.sh/release-namespace: demo}}}
---
# want Release/cache uses Secret/sh.helm.release.v1.cache.v1 loose
{apiVersion: v1, kind: Secret, metadata: {name: sh.helm.release.v1.cache.v1, namespace: demo, labels: {owner: helm, name: cache}}}
---
# want Secret/tls writtenBy Certificate/web
# want Certificate/web issuedBy ClusterIssuer/acme
# want Certificate/web instanceOf CustomResourceDefinition/certificates.cert-manager.io
{apiVersion: cert-manager.io/v1, kind: Certificate, metadata: {name: web, namespace: demo}, spec: {secretName: tls, issuerRef: {kind: ClusterIssuer, name: acme}}}
---
{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: certificates.cert-manager.io},
 spec: {group: cert-manager.io, scope: Namespaced, names: {kind: Certificate, plural: certificates}, versions: [{name: v1, served: true}]}}
---
# want Database/db composes XDatabase/db-x
# want Secret/db-conn writtenBy Database/db
{apiVersion: example.org/v1, kind: Database, metadata: {name: db, namespace: demo},
 spec: {resourceRef: {apiVersion: example.org/v1, kind: XDatabase, name: db-x}, writeConnectionSecretToRef: {name: db-conn}}}
---
# want XDatabase/db-x composes Instance/db-i
# want XDatabase/db-x uses Composition/postgres
{apiVersion: example.org/v1, kind: XDatabase, metadata: {name: db-x},
 spec: {crossplane: {compositionRef: {name: postgres}, resourceRefs: [{apiVersion: rds.aws.upbound.io/v1, kind: Instance, name: db-i}]}}}
---
# want Instance/db-i uses ProviderConfig/default guessed
{apiVersion: rds.aws.upbound.io/v1, kind: Instance, metadata: {name: db-i}, spec: {providerConfigRef: {name: default}, secretName: nowhere}}
---
# want ProviderConfig/default uses Secret/system/aws key=credentials guessed
{apiVersion: aws.upbound.io/v1, kind: ProviderConfig, metadata: {name: default}, spec: {credentials: {secretRef: {name: aws, namespace: system, key: credentials}}}}
---
apiVersion: example.net/v1
kind: Widget
metadata: {name: w, namespace: demo}
spec:
  # want Widget/w uses Secret/admin key=password guessed
  passwordSecret: {name: admin, key: password}
  # want Widget/w uses Secret/certs guessed
  tls: {caSecretName: certs}
  # want Widget/w runsAs ServiceAccount/robot guessed
  serviceAccountName: robot
  # want Widget/w hasClass StorageClass/fast guessed
  storage: {storageClass: fast}
  # want Widget/w uses Deployment/web guessed
  targetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
  # want Widget/w runs Image/widget:1
  # want Widget/w mounts ConfigMap/widget
  pod: {spec: {containers: [{image: 'widget:1'}], volumes: [{configMap: {name: widget}}]}}
  clientSecret: hunter2
  secretName: '{{ .Values.secret }}'
  shape: {kind: Circle, name: round}
  gitRef: main
  controller: {kind: DaemonSet, name: to-be-made}
status: {secretName: not-the-spec}
