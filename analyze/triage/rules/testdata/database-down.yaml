# web crashes because its database does, and report for a reason of its own.
# These are the findings with the rule of explain_test.go.
# want critical oom-killed: container app is OOMKilled.* -> Pod Service Pod Pod Deployment$
# want critical crash-loop: container app exits 1: FATAL: bad flag
# log demo/web-a/app/previous.log dial db:5432: connection refused
# log demo/web-b/app/previous.log dial db:5432: connection refused
# log demo/report/app/previous.log FATAL: bad flag
apiVersion: v1
kind: List
items:
- {apiVersion: v1, kind: Service, metadata: {name: db, namespace: demo}, spec: {selector: {app: db}, ports: [{port: 5432}]}}
- apiVersion: apps/v1
  kind: StatefulSet
  metadata: {name: db, namespace: demo}
  spec: {replicas: 1, selector: {matchLabels: {app: db}}, template: {metadata: {labels: {app: db}}, spec: {containers: [{name: app}]}}}
  status: {replicas: 1}
- apiVersion: v1
  kind: Pod
  metadata: {name: db-0, namespace: demo, labels: {app: db}}
  spec: &spec {nodeName: n1, containers: [{name: app, image: "app:1"}]}
  status:
    phase: Running
    containerStatuses:
    - {name: app, restartCount: 4, state: {waiting: {reason: CrashLoopBackOff}}, lastState: {terminated: {exitCode: 137, reason: OOMKilled}}}
- apiVersion: apps/v1
  kind: Deployment
  metadata: {name: web, namespace: demo}
  spec: {replicas: 2, selector: {matchLabels: {app: web}}, template: {metadata: {labels: {app: web}}, spec: {containers: [{name: app}]}}}
  status: {replicas: 2}
- apiVersion: v1
  kind: Pod
  metadata: {name: web-a, namespace: demo, labels: {app: web}}
  spec: *spec
  status: &crashing
    phase: Running
    containerStatuses:
    - {name: app, restartCount: 4, state: {waiting: {reason: CrashLoopBackOff}}, lastState: {terminated: {exitCode: 1, reason: Error}}}
- {apiVersion: v1, kind: Pod, metadata: {name: web-b, namespace: demo, labels: {app: web}}, spec: *spec, status: *crashing}
- {apiVersion: v1, kind: Pod, metadata: {name: report, namespace: demo}, spec: *spec, status: *crashing}
