# The log of the last run says why a container crashes.
# want critical crash-loop: container app exits 1: FATAL: no database \(CrashLoopBackOff, 4 restarts\)
# log demo/web/app/previous.log FATAL: no database
# log demo/web/app/previous.log shutting down
apiVersion: v1
kind: List
items:
- apiVersion: v1
  kind: Pod
  metadata: {name: web, namespace: demo}
  spec: {nodeName: n1, containers: [{name: app, image: "app:1"}]}
  status:
    phase: Running
    containerStatuses:
    - {name: app, restartCount: 4, state: {waiting: {reason: CrashLoopBackOff}}, lastState: {terminated: {exitCode: 1, reason: Error}}}
