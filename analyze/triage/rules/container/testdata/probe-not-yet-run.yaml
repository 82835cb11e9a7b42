# Nothing shows that the probe has run.
apiVersion: v1
kind: List
items:
- {apiVersion: v1, kind: Pod, metadata: {name: web-1, creationTimestamp: '2026-03-01T11:59:55Z', uid: u-web-1, namespace: app, ownerReferences: [
      {apiVersion: apps/v1, kind: ReplicaSet, name: web-5d8f7c9b6, uid: u-web-5d8f7c9b6, controller: true}]}, spec: {nodeName: n1, containers: [
      {name: main, image: 'example.test/app:1', readinessProbe: {httpGet: {path: /ready, port: 8080}, initialDelaySeconds: 10}}]}, status: {
    phase: Running, conditions: [{type: Ready, status: 'False'}, {type: PodReadyToStartContainers, status: 'True', lastTransitionTime: '2026-03-01T12:00:00Z'}],
    containerStatuses: [{name: main, image: 'example.test/app:1', ready: false, restartCount: 0, state: {running: {startedAt: '2026-03-01T11:59:58Z'}},
        started: true}]}}
