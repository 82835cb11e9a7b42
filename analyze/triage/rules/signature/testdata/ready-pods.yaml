# Ready pods log one error: lately and often, which is a note; an hour ago; twice; until they recover;
# and lately and often after a run that ended on it, which is serious.
# want info log-certificate-expired: .*5 times in 4m
# want warning log-certificate-expired: .*6 times in 5m
# log demo/often/app/current.log 2026-03-02T11:55:00Z ERROR request failed: CERT_HAS_EXPIRED
# log demo/often/app/current.log 2026-03-02T11:56:00Z ERROR request failed: CERT_HAS_EXPIRED
# log demo/often/app/current.log 2026-03-02T11:57:00Z ERROR request failed: CERT_HAS_EXPIRED
# log demo/often/app/current.log 2026-03-02T11:58:00Z ERROR request failed: CERT_HAS_EXPIRED
# log demo/often/app/current.log 2026-03-02T11:59:00Z ERROR request failed: CERT_HAS_EXPIRED
# log demo/earlier/app/current.log 2026-03-02T10:55:00Z ERROR x509: certificate has expired or is not yet valid
# log demo/earlier/app/current.log 2026-03-02T10:56:00Z ERROR x509: certificate has expired or is not yet valid
# log demo/earlier/app/current.log 2026-03-02T10:57:00Z ERROR x509: certificate has expired or is not yet valid
# log demo/earlier/app/current.log 2026-03-02T10:58:00Z ERROR x509: certificate has expired or is not yet valid
# log demo/earlier/app/current.log 2026-03-02T10:59:00Z ERROR x509: certificate has expired or is not yet valid
# log demo/twice/app/current.log 2026-03-02T11:58:00Z ERROR x509: certificate has expired or is not yet valid
# log demo/twice/app/current.log 2026-03-02T11:59:00Z ERROR x509: certificate has expired or is not yet valid
# log demo/over/app/current.log 2026-03-02T11:55:00Z ERROR x509: certificate has expired or is not yet valid
# log demo/over/app/current.log 2026-03-02T11:56:00Z ERROR x509: certificate has expired or is not yet valid
# log demo/over/app/current.log 2026-03-02T11:57:00Z ERROR x509: certificate has expired or is not yet valid
# log demo/over/app/current.log 2026-03-02T11:58:00Z ERROR x509: certificate has expired or is not yet valid
# log demo/over/app/current.log 2026-03-02T11:59:00Z ERROR x509: certificate has expired or is not yet valid
# log demo/over/app/current.log 2026-03-02T11:59:30Z INFO reconnected
# log demo/backed/app/current.log 2026-03-02T11:54:00Z ERROR x509: certificate has expired or is not yet valid
# log demo/backed/app/current.log 2026-03-02T11:55:00Z ERROR x509: certificate has expired or is not yet valid
# log demo/backed/app/current.log 2026-03-02T11:56:00Z ERROR x509: certificate has expired or is not yet valid
# log demo/backed/app/current.log 2026-03-02T11:57:00Z ERROR x509: certificate has expired or is not yet valid
# log demo/backed/app/current.log 2026-03-02T11:58:00Z ERROR x509: certificate has expired or is not yet valid
# log demo/backed/app/current.log 2026-03-02T11:59:00Z ERROR x509: certificate has expired or is not yet valid
# log demo/backed/app/previous.log ERROR x509: certificate has expired or is not yet valid
apiVersion: v1
kind: List
items:
- {apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: n1, namespace: kube-node-lease}, spec: {renewTime: '2026-03-02T12:00:00.000000Z'}}
- apiVersion: v1
  kind: Pod
  metadata: {name: often, namespace: demo, creationTimestamp: '2026-03-02T10:00:00Z'}
  spec: {nodeName: n1, containers: [{name: app, image: app}]}
  status:
    phase: Running
    conditions: [{type: Ready, status: 'True', lastTransitionTime: '2026-03-02T10:00:00Z'}]
    containerStatuses:
    - {name: app, ready: true, started: true, restartCount: 0, state: {running: {startedAt: '2026-03-02T10:00:00Z'}}}
- apiVersion: v1
  kind: Pod
  metadata: {name: earlier, namespace: demo, creationTimestamp: '2026-03-02T10:00:00Z'}
  spec: {nodeName: n1, containers: [{name: app, image: app}]}
  status:
    phase: Running
    conditions: [{type: Ready, status: 'True', lastTransitionTime: '2026-03-02T10:00:00Z'}]
    containerStatuses:
    - {name: app, ready: true, started: true, restartCount: 0, state: {running: {startedAt: '2026-03-02T10:00:00Z'}}}
- apiVersion: v1
  kind: Pod
  metadata: {name: twice, namespace: demo, creationTimestamp: '2026-03-02T10:00:00Z'}
  spec: {nodeName: n1, containers: [{name: app, image: app}]}
  status:
    phase: Running
    conditions: [{type: Ready, status: 'True', lastTransitionTime: '2026-03-02T10:00:00Z'}]
    containerStatuses:
    - {name: app, ready: true, started: true, restartCount: 0, state: {running: {startedAt: '2026-03-02T10:00:00Z'}}}
- apiVersion: v1
  kind: Pod
  metadata: {name: over, namespace: demo, creationTimestamp: '2026-03-02T10:00:00Z'}
  spec: {nodeName: n1, containers: [{name: app, image: app}]}
  status:
    phase: Running
    conditions: [{type: Ready, status: 'True', lastTransitionTime: '2026-03-02T10:00:00Z'}]
    containerStatuses:
    - {name: app, ready: true, started: true, restartCount: 0, state: {running: {startedAt: '2026-03-02T10:00:00Z'}}}
- apiVersion: v1
  kind: Pod
  metadata: {name: backed, namespace: demo, creationTimestamp: '2026-03-02T10:00:00Z'}
  spec: {nodeName: n1, containers: [{name: app, image: app}]}
  status:
    phase: Running
    conditions: [{type: Ready, status: 'True', lastTransitionTime: '2026-03-02T10:00:00Z'}]
    containerStatuses:
    - {name: app, ready: true, restartCount: 1, state: {running: {startedAt: '2026-03-02T11:30:01Z'}}, lastState: {terminated: {exitCode: 1, reason: Error, startedAt: '2026-03-02T10:00:00Z', finishedAt: '2026-03-02T11:30:00Z'}}}
