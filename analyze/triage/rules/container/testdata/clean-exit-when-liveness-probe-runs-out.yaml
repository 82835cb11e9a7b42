# A clean exit when the liveness probe runs out.
# want critical probe-kills: .*liveness probe \(TCP :80\) and is killed \(4 restarts\)
apiVersion: v1
kind: List
items:
- {apiVersion: v1, kind: Pod, metadata: {name: web, namespace: demo},
  spec: {nodeName: n1, containers: [{name: app, image: "app:1", livenessProbe: {tcpSocket: {port: 80}}}]},
  status: {phase: Running, containerStatuses: [{name: app, restartCount: 4, state: {waiting: {reason: CrashLoopBackOff}}, lastState: {terminated: {exitCode: 0, reason: Error, startedAt: "2026-01-01T11:59:00Z", finishedAt: "2026-01-01T11:59:30Z"}}}]}}
