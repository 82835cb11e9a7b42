# A failing probe sets the clock itself.
# want critical probe-fails: .*readiness probe
apiVersion: v1
kind: List
items:
- {apiVersion: v1, kind: Pod, metadata: {name: web, namespace: demo, creationTimestamp: "2026-01-01T11:00:00Z"},
  spec: {nodeName: n1, containers: [{name: app, image: "app:1", readinessProbe: {tcpSocket: {port: 80}}}]},
  status: {phase: Running, containerStatuses: [{name: app, state: {running: {startedAt: "2026-01-01T11:00:00Z"}}}]}}
