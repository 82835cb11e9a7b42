${define "template"}{metadata: {labels: {app: web, tier: a}}, spec: {nodeSelector: {disk: ssd, os: linux}, containers: [{name: app, image: "app:1"}, {name: log, image: "log:2"}]}}${end}
${define "job"}template: {spec: {restartPolicy: Never, containers: [{name: task, image: "task:1"}]}}${end}
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, namespace: shop, labels: {app: web}}
spec:
  replicas: 5
  selector: {matchLabels: {app: web}, matchExpressions: [{key: tier, operator: In, values: [b, a]}, {key: old, operator: DoesNotExist}]}
  template: ${template "template"}
status: {replicas: 6, updatedReplicas: 4, readyReplicas: 3, availableReplicas: 2}
---
{apiVersion: apps/v1, kind: Deployment, metadata: {name: web, namespace: shop-eu}, spec: {replicas: 0, selector: {matchLabels: {app: web}}, template: ${template "template"}}}
---
apiVersion: apps/v1
kind: ReplicaSet
metadata: {name: web-1, namespace: shop}
spec: {replicas: 3, selector: {matchExpressions: [{key: app, operator: Exists}]}, template: ${template "template"}}
status: {replicas: 2, readyReplicas: 1}
---
apiVersion: v1
kind: ReplicationController
metadata: {name: legacy, namespace: shop}
spec: {replicas: 3, template: ${template "template"}}
status: {replicas: 2, readyReplicas: 1}
---
{apiVersion: v1, kind: ReplicationController, metadata: {name: idle, namespace: shop}, spec: {template: ${template "template"}}}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: db, namespace: shop}
spec: {replicas: 3, selector: {matchLabels: {app: web}}, template: ${template "template"}}
status: {replicas: 2, readyReplicas: 1}
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: agent, namespace: shop}
spec: {selector: {matchLabels: {app: web}}, template: ${template "template"}}
status: {desiredNumberScheduled: 9, currentNumberScheduled: 8, numberReady: 7, updatedNumberScheduled: 6, numberAvailable: 5}
---
apiVersion: apps/v1
kind: ControllerRevision
metadata:
  name: db-1
  namespace: shop
  ownerReferences:
  - {apiVersion: v1, kind: ConfigMap, name: settings, uid: u1}
  - {apiVersion: apps/v1, kind: StatefulSet, name: db, uid: u2, controller: true}
revision: 4
data: {a: 1}
---
{apiVersion: apps/v1, kind: ControllerRevision, metadata: {name: orphan, namespace: shop}, revision: 1, data: {a: 1}}
---
{apiVersion: v1, kind: PodTemplate, metadata: {name: web, namespace: shop}, template: ${template "template"}}
---
{apiVersion: batch/v1, kind: Job, metadata: {name: new, namespace: shop}, spec: {${template "job"}}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: running, namespace: shop}
spec: {parallelism: 3, ${template "job"}}
status: {startTime: "${ago "3m"}", succeeded: 1}
---
apiVersion: batch/v1
kind: Job
metadata: {name: complete, namespace: shop}
spec: {completions: 2, ${template "job"}}
status:
  startTime: "${ago "9h"}"
  completionTime: "${ago "5h30m"}"
  succeeded: 2
  conditions: [{type: SuccessCriteriaMet, status: "True"}, {type: Complete, status: "True"}]
---
apiVersion: batch/v1
kind: Job
metadata: {name: failed, namespace: shop, annotations: {delete: "true"}}
spec: {${template "job"}}
status: {startTime: "${ago "30h"}", conditions: [{type: FailureTarget, status: "True"}, {type: Failed, status: "True"}]}
---
{apiVersion: batch/v1, kind: Job, metadata: {name: failing, namespace: shop}, spec: {${template "job"}}, status: {conditions: [{type: FailureTarget, status: "True"}]}}
---
{apiVersion: batch/v1, kind: Job, metadata: {name: succeeding, namespace: shop}, spec: {${template "job"}}, status: {conditions: [{type: SuccessCriteriaMet, status: "True"}]}}
---
{apiVersion: batch/v1, kind: Job, metadata: {name: suspended, namespace: shop}, spec: {suspend: true, ${template "job"}}, status: {conditions: [{type: Suspended, status: "True"}]}}
---
{apiVersion: batch/v1, kind: Job, metadata: {name: resumed, namespace: shop}, spec: {parallelism: 1, ${template "job"}}, status: {conditions: [{type: Suspended, status: "False"}]}}
---
{apiVersion: batch/v1, kind: Job, metadata: {name: terminating, namespace: shop, annotations: {delete: "true"}}, spec: {${template "job"}}}
---
apiVersion: batch/v1
kind: CronJob
metadata: {name: nightly, namespace: shop}
spec: {schedule: "0 3 * * *", timeZone: Etc/UTC, jobTemplate: {spec: {${template "job"}}}}
status: {lastScheduleTime: "${ago "11h"}", active: [{name: a}, {name: b}]}
---
{apiVersion: batch/v1, kind: CronJob, metadata: {name: paused, namespace: shop}, spec: {schedule: "@hourly", suspend: true, jobTemplate: {spec: {${template "job"}}}}}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: half, namespace: shop}
spec: {minAvailable: 50%}
status: {disruptionsAllowed: 2}
---
{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: none, namespace: shop}, spec: {maxUnavailable: 0}}
${define "target"}scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}, maxReplicas: 9${end}
---
{apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: default, namespace: shop}, spec: {${template "target"}}}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: resources, namespace: shop}
spec: {${template "target"}, minReplicas: 2, metrics: [
  {type: Resource, resource: {name: memory, target: {type: AverageValue, averageValue: 1Gi}}},
  {type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 60}}}]}
status:
  currentReplicas: 3
  desiredReplicas: 4
  currentMetrics:
  - {type: Resource, resource: {name: memory, current: {averageValue: "734003200"}}}
  - {type: Resource, resource: {name: cpu, current: {averageUtilization: 0, averageValue: 1m}}}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: external, namespace: shop}
spec: {${template "target"}, metrics: [
  {type: External, external: {metric: {name: queue}, target: {type: AverageValue, averageValue: "30"}}},
  {type: External, external: {metric: {name: lag}, target: {type: Value, value: 2k}}},
  {type: Pods, pods: {metric: {name: rps}, target: {type: AverageValue, averageValue: "1"}}}]}
status:
  desiredReplicas: 1
  currentMetrics:
  - {type: External, external: {metric: {name: queue}, current: {averageValue: 12500m}}}
  - {type: External, external: {metric: {name: lag}, current: {value: "17"}}}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: objects, namespace: shop}
spec: {${template "target"}, metrics: [
  {type: Object, object: {describedObject: {apiVersion: v1, kind: Service, name: web}, metric: {name: hits}, target: {type: Value, value: "10"}}},
  {type: Object, object: {describedObject: {apiVersion: v1, kind: Service, name: web}, metric: {name: load}, target: {type: AverageValue, averageValue: "5"}}}]}
status:
  desiredReplicas: 1
  currentMetrics:
  - {type: Object, object: {describedObject: {apiVersion: v1, kind: Service, name: web}, metric: {name: hits}, current: {value: "4"}}}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: pods, namespace: shop}
spec: {${template "target"}, metrics: [
  {type: Pods, pods: {metric: {name: rps}, target: {type: AverageValue, averageValue: "100"}}},
  {type: ContainerResource, containerResource: {name: cpu, container: app, target: {type: Utilization, averageUtilization: 70}}}]}
status:
  desiredReplicas: 1
  currentMetrics:
  - {type: Pods, pods: {metric: {name: rps}, current: {averageValue: "42"}}}
  - {type: ContainerResource, containerResource: {name: cpu, container: app, current: {averageUtilization: 91, averageValue: 910m}}}
