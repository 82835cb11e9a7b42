# Only the kill Event tells of the probe.
# want critical probe-kills
apiVersion: v1
kind: List
items:
- {apiVersion: v1, kind: Pod, metadata: {name: web, namespace: demo},
  spec: {nodeName: n1, containers: [{name: app, image: "app:1", livenessProbe: {tcpSocket: {port: 80}}}]},
  status: {phase: Running, containerStatuses: [{name: app, restartCount: 4, state: {waiting: {reason: CrashLoopBackOff}}, lastState: {terminated: {exitCode: 1, reason: Error, startedAt: "2026-01-01T11:59:00Z", finishedAt: "2026-01-01T11:59:30Z"}}}]}}
- {apiVersion: v1, kind: Event, metadata: {name: web.killing, namespace: demo},
  type: Normal, reason: Killing, message: 'Container app failed liveness probe, will be restarted', involvedObject: {apiVersion: v1, kind: Pod, namespace: demo, name: web}}
