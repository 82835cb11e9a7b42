apiVersion: v1
kind: List
items:
- apiVersion: v1
  kind: Pod
  metadata:
    name: web-2
    namespace: shop
    creationTimestamp: "2026-01-01T11:58:30Z"
    labels: {app: web, example.com/zone: east}
    managedFields: [{manager: kubelet}]
  spec: {nodeName: worker-10, hostNetwork: true, containers: [{name: app}, {name: proxy}]}
  status:
    phase: Running
    podIP: 10.0.0.9
    startTime: "2026-01-01T12:00:00+05:00"
    conditions: [{type: Scheduled, status: "False"}, {type: Ready, status: "True"}]
    containerStatuses:
    - {name: app, ready: true, restartCount: 9, state: {running: {}}}
    - {name: proxy, ready: true, state: {running: {}}}
- apiVersion: v1
  kind: Pod
  metadata: {name: web-10, namespace: shop, creationTimestamp: "2026-01-01T10:00:30Z", labels: {app: web}}
  spec: {nodeName: worker-2, containers: [{name: app, args: [x, "a,b=c"]}]}
  status:
    phase: Running
    podIP: 10.0.0.10
    startTime: "2026-01-01T10:00:30Z"
    conditions: [{type: Ready, status: "False"}]
    containerStatuses:
    - name: app
      restartCount: 10
      state: {waiting: {reason: CrashLoopBackOff}}
      lastState: {terminated: {finishedAt: "2026-01-01T11:57:30Z"}}
- apiVersion: v1
  kind: Pod
  metadata: {name: job, namespace: batch, creationTimestamp: "2025-12-01T00:00:00Z"}
  spec: {extension: "yes", containers: [{name: app}]}
  status: {phase: Succeeded, containerStatuses: [{name: app, state: {terminated: {reason: Completed}}}]}

- {apiVersion: v1, kind: Node, metadata: {name: worker-2}, status: {capacity: {memory: 2Gi}, nodeInfo: {kubeletVersion: v1.9.0}}}
- {apiVersion: v1, kind: Node, metadata: {name: worker-10}, status: {capacity: {memory: 512Mi}, nodeInfo: {kubeletVersion: v1.10.0}}}
- {apiVersion: v1, kind: Node, metadata: {name: "1e3"}, spec: {unschedulable: true}}

- apiVersion: v1
  kind: Event
  metadata: {name: repeating, namespace: shop}
  lastTimestamp: null
  eventTime: "2026-01-01T10:00:00.000000Z"
  series: {count: 7, lastObservedTime: "2026-01-01T10:09:00.000000Z"}
- apiVersion: v1
  kind: Event
  metadata: {name: classic, namespace: shop}
  involvedObject: {kind: Pod}
  source: {component: kubelet}
  lastTimestamp: "2026-01-01T10:05:00Z"
- apiVersion: v1
  kind: Event
  metadata: {name: once, namespace: shop}
  involvedObject: {kind: Pod}
  source: {component: ""}
  reportingComponent: scheduler
  eventTime: "2026-01-01T10:01:00.000000Z"
- apiVersion: events.k8s.io/v1
  kind: Event
  metadata: {name: new-form, namespace: shop}
  regarding: {kind: Node}
  reportingController: scheduler
  deprecatedLastTimestamp: "2026-01-01T10:03:00Z"

- apiVersion: apiextensions.k8s.io/v1beta1
  kind: CustomResourceDefinition
  metadata: {name: widgets.example.com}
  spec:
    group: example.com
    version: v1
    scope: Cluster
    names: {kind: Widget, plural: widgets, shortNames: [wd]}
    additionalPrinterColumns:
    - {name: Size, type: integer, JSONPath: .spec.size}
    - {name: Broken, type: string, JSONPath: ".spec["}
    - {name: Age, type: date, JSONPath: .metadata.creationTimestamp}
    validation:
      openAPIV3Schema:
        properties:
          spec:
            properties:
              unused: {type: string}
              ports: {type: array, items: {type: object, properties: {name: {type: string}}}}
              tags: {type: object, additionalProperties: {type: string}}
- {apiVersion: example.com/v1, kind: Widget, metadata: {name: a, creationTimestamp: "2025-12-30T12:00:00Z"}, spec: {size: 10, every: 1h, weight: heavy}}
- {apiVersion: example.com/v1, kind: Widget, metadata: {name: b, creationTimestamp: "2026-01-01T12:00:20Z"}, spec: {size: 2, every: 5m, weight: -0.5}}
- {apiVersion: example.com/v1, kind: Widget, metadata: {name: c}, spec: {every: 30s, weight: 3}}
