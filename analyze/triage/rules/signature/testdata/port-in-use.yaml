# A port is held by a sidecar, by a pod on the node's network, and by nothing that shows. A sidecar that only calls it holds nothing.
# want critical log-port-in-use: container app cannot listen on port 8080, which is in use by container proxy of the same pod
# want critical log-port-in-use: container app cannot listen on port 9100 of node n1, which is in use by pod demo/holder
# want critical log-port-in-use: container app cannot listen on port 80, which is already in use
# With no log, the spec tells of the first, and of the last nothing does.
# want critical port-conflict: container app keeps exiting, probably because its port 8080 is in use by container proxy
# want critical crash-loop:
# log demo/meshed/app/previous.log 2026-03-02 11:58:29.000 ERROR 1 --- [main] o.s.b.d.LoggingFailureAnalysisReporter :
# log demo/meshed/app/previous.log APPLICATION FAILED TO START
# log demo/meshed/app/previous.log Web server failed to start. Port 8080 was already in use.
# log demo/meshed/app/previous.log Action:
# log demo/meshed/app/previous.log Identify and stop the process that's listening on port 8080
# log demo/meshed/app/current.log 2026-03-02 11:59:50.000  INFO 1 --- [main] app.Application : Starting
# log demo/exporter/app/current.log listen tcp :9100: bind: address already in use
# log demo/web/app/current.log nginx: [emerg] bind() to 0.0.0.0:80 failed (98: Address in use)
# log demo/web/app/current.log nginx: [emerg] still could not bind()
apiVersion: v1
kind: List
items:
- {apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: n1, namespace: kube-node-lease}, spec: {renewTime: '2026-03-02T12:00:00.000000Z'}}
- apiVersion: v1
  kind: Pod
  metadata: {name: meshed, namespace: demo, creationTimestamp: '2026-03-02T10:00:00Z'}
  spec: {nodeName: n1, containers: [{name: app, image: app}, {name: proxy, image: proxy, env: [{name: CONFIG, value: '{"statusPort":8080}'}]}]}
  status:
    phase: Running
    conditions: [{type: Ready, status: 'False', lastTransitionTime: '2026-03-02T10:00:00Z'}]
    containerStatuses:
    - {name: app, ready: false, restartCount: 5, state: {waiting: {reason: CrashLoopBackOff}}, lastState: {terminated: {exitCode: 1, reason: Error, startedAt: '2026-03-02T11:56:30Z', finishedAt: '2026-03-02T11:58:30Z'}}}
    - {name: proxy, ready: true, started: true, restartCount: 0, state: {running: {startedAt: '2026-03-02T10:00:00Z'}}}
- apiVersion: v1
  kind: Pod
  metadata: {name: exporter, namespace: demo, creationTimestamp: '2026-03-02T10:00:00Z'}
  spec: {nodeName: n1, hostNetwork: true, containers: [{name: app, image: app}]}
  status:
    phase: Running
    conditions: [{type: Ready, status: 'False', lastTransitionTime: '2026-03-02T10:00:00Z'}]
    podIP: 127.0.0.1
    containerStatuses:
    - {name: app, ready: false, restartCount: 5, state: {waiting: {reason: CrashLoopBackOff}}, lastState: {terminated: {exitCode: 1, reason: Error, startedAt: '2026-03-02T11:56:30Z', finishedAt: '2026-03-02T11:58:30Z'}}}
- apiVersion: v1
  kind: Pod
  metadata: {name: holder, namespace: demo, creationTimestamp: '2026-03-02T10:00:00Z'}
  spec: {nodeName: n1, hostNetwork: true, containers: [{name: app, image: app, args: ['--web.listen-address=:9100']}]}
  status:
    phase: Running
    conditions: [{type: Ready, status: 'True', lastTransitionTime: '2026-03-02T10:00:00Z'}]
    podIP: 127.0.0.1
    containerStatuses:
    - {name: app, ready: true, started: true, restartCount: 0, state: {running: {startedAt: '2026-03-02T10:00:00Z'}}}
- apiVersion: v1
  kind: Pod
  metadata: {name: web, namespace: demo, creationTimestamp: '2026-03-02T10:00:00Z'}
  spec: {nodeName: n1, containers: [{name: app, image: app}, {name: scraper, image: scraper, args: ['--scrape-uri=http://localhost:80/']}]}
  status:
    phase: Running
    conditions: [{type: Ready, status: 'False', lastTransitionTime: '2026-03-02T10:00:00Z'}]
    containerStatuses:
    - {name: app, ready: false, restartCount: 5, state: {waiting: {reason: CrashLoopBackOff}}, lastState: {terminated: {exitCode: 1, reason: Error, startedAt: '2026-03-02T11:56:30Z', finishedAt: '2026-03-02T11:58:30Z'}}}
    - {name: scraper, ready: true, started: true, restartCount: 0, state: {running: {startedAt: '2026-03-02T10:00:00Z'}}}
- apiVersion: v1
  kind: Pod
  metadata: {name: meshed-unlogged, namespace: demo, creationTimestamp: '2026-03-02T10:00:00Z'}
  spec: {nodeName: n1, containers: [{name: app, image: app, ports: [{containerPort: 8080}]}, {name: proxy, image: proxy, env: [{name: CONFIG, value: '{"statusPort":8080}'}]}]}
  status:
    phase: Running
    conditions: [{type: Ready, status: 'False', lastTransitionTime: '2026-03-02T10:00:00Z'}]
    containerStatuses:
    - {name: app, ready: false, restartCount: 5, state: {waiting: {reason: CrashLoopBackOff}}, lastState: {terminated: {exitCode: 1, reason: Error, startedAt: '2026-03-02T11:56:30Z', finishedAt: '2026-03-02T11:58:30Z'}}}
    - {name: proxy, ready: true, started: true, restartCount: 0, state: {running: {startedAt: '2026-03-02T10:00:00Z'}}}
- apiVersion: v1
  kind: Pod
  metadata: {name: web-unlogged, namespace: demo, creationTimestamp: '2026-03-02T10:00:00Z'}
  spec: {nodeName: n1, containers: [{name: app, image: app, ports: [{containerPort: 80}]}, {name: scraper, image: scraper, args: ['--scrape-uri=http://localhost:80/']}]}
  status:
    phase: Running
    conditions: [{type: Ready, status: 'False', lastTransitionTime: '2026-03-02T10:00:00Z'}]
    containerStatuses:
    - {name: app, ready: false, restartCount: 5, state: {waiting: {reason: CrashLoopBackOff}}, lastState: {terminated: {exitCode: 1, reason: Error, startedAt: '2026-03-02T11:56:30Z', finishedAt: '2026-03-02T11:58:30Z'}}}
    - {name: scraper, ready: true, started: true, restartCount: 0, state: {running: {startedAt: '2026-03-02T10:00:00Z'}}}
