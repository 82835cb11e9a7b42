# These files are Go templates with other delimiters; see loadObjects.
{apiVersion: v1, kind: Namespace, metadata: {name: shop, labels: {team: a}}}
---
{apiVersion: v1, kind: Namespace, metadata: {name: shop-eu}}
---
{apiVersion: v1, kind: Namespace, metadata: {name: leaving, annotations: {delete: "true"}}}
---
apiVersion: v1
kind: Node
metadata:
  name: worker-2
  labels: {node-role.kubernetes.io/worker: "", node-role.kubernetes.io/edge: "false", kubernetes.io/role: worker, example.com/zone: east}
status:
  conditions: [{type: MemoryPressure, status: "True"}, {type: Ready, status: "True"}]
  addresses: [{type: InternalIP, address: 127.0.0.1}]
  capacity: {cpu: "4", memory: 8Gi}
  nodeInfo: {kubeletVersion: v1.34.3, osImage: Debian GNU/Linux 12 (bookworm), kernelVersion: 6.1.0, containerRuntimeVersion: "containerd://2.1.4"}
---
apiVersion: v1
kind: Node
metadata: {name: worker-10, labels: {kubernetes.io/role: spare}}
spec: {unschedulable: true}
status:
  conditions: [{type: Ready, status: Unknown}]
  addresses: [{type: ExternalIP, address: 127.0.0.1}]
  capacity: {cpu: 500m, memory: 512Mi}
---
{apiVersion: v1, kind: Node, metadata: {name: new}, status: {addresses: [{type: InternalIP, address: 127.0.0.1}]}}
---
{apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: unheld, namespace: shop}}
---
{apiVersion: node.k8s.io/v1, kind: RuntimeClass, metadata: {name: sandbox}, handler: runsc}
---
{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: low}, value: -5, preemptionPolicy: Never}
---
{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: usual}, value: 0, globalDefault: true}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: settings, namespace: shop, annotations: {note: "a <b> & c \u2028 é 日本 😀"}}
data:
  script: "#!/bin/sh\necho one\n\n\n"
  long: one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen
  "10": "yes"
  "9": "0123"
  tabbed: "a\tb\r\n"
  zz-last: "keeps its line breaks\n\n"
binaryData: {blob: AAEC}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: settings, namespace: shop-eu}}
---
{apiVersion: v1, kind: Secret, metadata: {name: keys, namespace: shop}, stringData: {a: "1", b: "2"}}
---
{apiVersion: v1, kind: Secret, metadata: {name: login, namespace: shop}, type: kubernetes.io/basic-auth, stringData: {username: u}}
---
{apiVersion: v1, kind: LimitRange, metadata: {name: bounds, namespace: default}, spec: {limits: [{type: Container, max: {cpu: "2"}}]}}
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: budget, namespace: default}
spec: {hard: {pods: "10", requests.cpu: 1500m, limits.memory: 1Gi, limits.cpu: "2"}}
status:
  hard: {pods: "10", requests.cpu: 1500m, limits.memory: 1Gi, limits.cpu: "2"}
  used: {pods: "3", limits.memory: 512Mi}
---
{apiVersion: v1, kind: ResourceQuota, metadata: {name: new, namespace: kube-public}}
---
apiVersion: v1
kind: Event
metadata: {name: classic, namespace: shop}
involvedObject: {apiVersion: v1, kind: Pod, name: web, namespace: shop, uid: u1, resourceVersion: "7", fieldPath: "spec.containers{a}"}
type: Warning
reason: BackOff
message: "  first line\nsecond line "
source: {component: kubelet, host: worker-2}
count: 12
firstTimestamp: "${ago "50h"}"
lastTimestamp: "${ago "7m30s"}"
---
apiVersion: v1
kind: Event
metadata: {name: first-only, namespace: shop}
involvedObject: {kind: Deployment, namespace: shop}
source: {component: kubelet}
message: naïve café
firstTimestamp: "${ago "200h"}"
---
{apiVersion: v1, kind: Event, metadata: {name: timeless, namespace: default}, involvedObject: {kind: Node, name: new}}
---
apiVersion: v1
kind: Event
metadata: {name: from-a-fast-clock, namespace: default}
involvedObject: {kind: Node, name: new}
lastTimestamp: "${ago "-3h"}"
---
apiVersion: events.k8s.io/v1
kind: Event
metadata: {name: series, namespace: shop}
regarding: {kind: Pod, name: web, namespace: shop}
type: Warning
reason: FailedScheduling
action: Scheduling
note: no room
reportingController: default-scheduler
reportingInstance: default-scheduler-cp
eventTime: "${microAgo "5h20m"}"
series: {count: 7, lastObservedTime: "${microAgo "45m"}"}
---
apiVersion: events.k8s.io/v1
kind: Event
metadata: {name: once, namespace: shop}
regarding: {kind: Pod, name: db, namespace: shop}
type: Normal
reason: Scheduled
action: Binding
reportingController: default-scheduler
reportingInstance: default-scheduler-cp
eventTime: "${microAgo "20000h"}"
---
apiVersion: flowcontrol.apiserver.k8s.io/v1
kind: FlowSchema
metadata: {name: dangling}
spec: {priorityLevelConfiguration: {name: gone}, matchingPrecedence: 800, distinguisherMethod: {type: ByNamespace}}
