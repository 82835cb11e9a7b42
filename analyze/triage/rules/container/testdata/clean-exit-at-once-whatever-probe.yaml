# A clean exit at once, whatever the probe.
# want critical crash-loop: container app exits 0
apiVersion: v1
kind: List
items:
- {apiVersion: v1, kind: Pod, metadata: {name: web, namespace: demo},
  spec: {nodeName: n1, containers: [{name: app, image: "app:1", livenessProbe: {tcpSocket: {port: 80}}}]},
  status: {phase: Running, containerStatuses: [{name: app, restartCount: 4, state: {waiting: {reason: CrashLoopBackOff}}, lastState: {terminated: {exitCode: 0, reason: Error, startedAt: "2026-01-01T11:59:29Z", finishedAt: "2026-01-01T11:59:30Z"}}}]}}
