apiVersion: v1
kind: Pod
metadata: {name: p, namespace: demo}
spec:
  # want Pod/p runsOn Node/n1
  nodeName: n1
  # want Pod/p runsAs ServiceAccount/robot
  serviceAccountName: robot
  serviceAccount: robot
  # want Pod/p hasClass PriorityClass/high
  priorityClassName: high
  # want Pod/p hasClass RuntimeClass/gvisor
  runtimeClassName: gvisor
  # want Pod/p pullsWith Secret/registry optional
  imagePullSecrets: [{name: registry}]
  # want Pod/p uses ResourceClaimTemplate/gpu
  resourceClaims: [{name: g, resourceClaimTemplateName: gpu}]
  # want Pod/p runs Image/debug:1
  ephemeralContainers: [{image: 'debug:1'}]
  containers:
  - env:
    - {name: PLAIN, value: x}
    # want Pod/p reads ConfigMap/settings key=mode
    - {name: A, valueFrom: {configMapKeyRef: {name: settings, key: mode}}}
    # want Pod/p reads Secret/db key=password optional
    - {name: B, valueFrom: {secretKeyRef: {name: db, key: password, optional: true}}}
  volumes:
  # want Pod/p mounts ConfigMap/files key=a
  # want Pod/p mounts ConfigMap/files key=b
  - {name: a, configMap: {name: files, items: [{key: a}, {key: b}]}}
  # want Pod/p mounts Secret/tls
  - {name: b, secret: {secretName: tls, optional: false}}
  # want Pod/p mounts PersistentVolumeClaim/data
  - {name: c, persistentVolumeClaim: {claimName: data}}
  # want Pod/p mounts Secret/projected optional
  - {name: d, projected: {sources: [{secret: {name: projected, optional: true}}, {downwardAPI: {}}]}}
  # want Pod/p uses CSIDriver/vault
  # want Pod/p uses Secret/vault-key
  - {name: e, csi: {driver: vault, nodePublishSecretRef: {name: vault-key}}}
  # want Pod/p uses Secret/ceph
  - {name: f, rbd: {secretRef: {name: ceph}}}
  # want Pod/p uses Secret/azure
  - {name: g, azureFile: {secretName: azure}}
  # want Pod/p mounts Image/weights:1
  - {name: h, image: {reference: 'weights:1'}}
  - {name: i, emptyDir: {}, secret: null}
---
# Replicas share their references, but not their node or their ephemeral claims.
# want Pod/twin-a runsOn Node/n1
# want Pod/twin-a mounts ConfigMap/ca
{apiVersion: v1, kind: Pod, metadata: {name: twin-a, namespace: demo}, spec: {nodeName: n1, volumes: [{name: kube-api-access-aaaaa, configMap: {name: ca}}]}}
---
# want Pod/twin-b runsOn Node/n2
# want Pod/twin-b mounts ConfigMap/ca
{apiVersion: v1, kind: Pod, metadata: {name: twin-b, namespace: demo}, spec: {nodeName: n2, volumes: [{name: kube-api-access-bbbbb, configMap: {name: ca}}]}}
---
# want Pod/else/twin-c runsOn Node/n2
# want Pod/else/twin-c mounts ConfigMap/else/ca
{apiVersion: v1, kind: Pod, metadata: {name: twin-c, namespace: else}, spec: {nodeName: n2, volumes: [{name: kube-api-access-ccccc, configMap: {name: ca}}]}}
---
# want Pod/scratch-a mounts PersistentVolumeClaim/scratch-a-tmp
{apiVersion: v1, kind: Pod, metadata: {name: scratch-a, namespace: demo}, spec: {volumes: [{name: tmp, ephemeral: {}}]}}
---
# want Pod/scratch-b mounts PersistentVolumeClaim/scratch-b-tmp
{apiVersion: v1, kind: Pod, metadata: {name: scratch-b, namespace: demo}, spec: {volumes: [{name: tmp, ephemeral: {}}]}}
---
# want CronJob/nightly runsAs ServiceAccount/old-style
# want CronJob/nightly reads Secret/backup
{apiVersion: batch/v1beta1, kind: CronJob, metadata: {name: nightly, namespace: demo},
 spec: {jobTemplate: {spec: {template: {spec: {serviceAccount: old-style, containers: [{envFrom: [{secretRef: {name: backup}}]}]}}}}}}
---
# A manifest that was never applied has no namespace.
# want Deployment/plain mounts ConfigMap/plain
{apiVersion: apps/v1, kind: Deployment, metadata: {name: plain}, spec: {template: {spec: {volumes: [{configMap: {name: plain}}]}}}}
