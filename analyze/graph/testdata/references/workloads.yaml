# The ReplicaSets were not captured.
# want Deployment/web owns ReplicaSet/web-5d4
{apiVersion: apps/v1, kind: Deployment, metadata: {name: web, namespace: demo, uid: d}}
---
# want ReplicaSet/web-5d4 owns Pod/web-5d4-a
{apiVersion: v1, kind: Pod, metadata: {name: web-5d4-a, namespace: demo, labels: {app: web}, ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: web-5d4, uid: r}]}}
---
# want HorizontalPodAutoscaler/web scales Deployment/web
{apiVersion: autoscaling/v1, kind: HorizontalPodAutoscaler, metadata: {name: web, namespace: demo}, spec: {scaleTargetRef: {kind: Deployment, name: web}}}
---
# want PodDisruptionBudget/all selects Pod/web-5d4-a
{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: all, namespace: demo}, spec: {selector: {}}}
---
{apiVersion: policy/v1beta1, kind: PodDisruptionBudget, metadata: {name: none, namespace: demo}, spec: {selector: {}}}
---
# want StatefulSet/db uses Service/db optional loose
# want StatefulSet/db hasClass StorageClass/fast optional
{apiVersion: apps/v1, kind: StatefulSet, metadata: {name: db, namespace: demo},
 spec: {serviceName: db, template: {metadata: {labels: {app: db}}}, volumeClaimTemplates: [{spec: {storageClassName: fast}}]}}
---
# No pod was ever made for this Service.
# want Service/db selects StatefulSet/db
{apiVersion: v1, kind: Service, metadata: {name: db, namespace: demo}, spec: {selector: {app: db}}}
---
# want Node/n1 owns Pod/kube-system/etcd-n1 loose
{apiVersion: v1, kind: Pod, metadata: {name: etcd-n1, namespace: kube-system, ownerReferences: [{apiVersion: v1, kind: Node, name: n1, uid: u}]}}
