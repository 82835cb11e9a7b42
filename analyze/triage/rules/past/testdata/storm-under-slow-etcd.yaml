# etcd is ready, and too slow for the controllers to renew their leases.
# log kube-system/etcd-n1/etcd/current.log {"level":"warn","ts":"2026-03-01T11:05:50Z","msg":"slow fdatasync","took":"2s"}
# log kube-system/etcd-n1/etcd/current.log {"level":"warn","ts":"2026-03-01T11:15:50Z","msg":"slow fdatasync","took":"2s"}
# log kube-system/etcd-n1/etcd/current.log {"level":"warn","ts":"2026-03-01T11:25:50Z","msg":"slow fdatasync","took":"2s"}
# log kube-system/etcd-n1/etcd/current.log {"level":"warn","ts":"2026-03-01T11:35:50Z","msg":"slow fdatasync","took":"2s"}
# log kube-system/etcd-n1/etcd/current.log {"level":"warn","ts":"2026-03-01T11:40:50Z","msg":"slow fdatasync","took":"2s"}
# log kube-system/etcd-n1/etcd/current.log {"level":"warn","ts":"2026-03-01T11:45:50Z","msg":"slow fdatasync","took":"2s"}
# log kube-system/etcd-n1/etcd/current.log {"level":"warn","ts":"2026-03-01T11:50:50Z","msg":"slow fdatasync","took":"2s"}
# log kube-system/etcd-n1/etcd/current.log {"level":"warn","ts":"2026-03-01T11:53:50Z","msg":"slow fdatasync","took":"2s"}
# log kube-system/etcd-n1/etcd/current.log {"level":"warn","ts":"2026-03-01T11:56:50Z","msg":"slow fdatasync","took":"2s"}
# log kube-system/etcd-n1/etcd/current.log {"level":"warn","ts":"2026-03-01T11:57:50Z","msg":"slow fdatasync","took":"2s"}
# log kube-system/etcd-n1/etcd/current.log {"level":"warn","ts":"2026-03-01T11:58:50Z","msg":"slow fdatasync","took":"2s"}
# log kube-system/etcd-n1/etcd/current.log {"level":"warn","ts":"2026-03-01T11:59:50Z","msg":"slow fdatasync","took":"2s"}
# want warning log-etcd-slow: .*3 workloads exited
apiVersion: v1
kind: List
items:
- {apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: n1, namespace: kube-node-lease}, spec: {renewTime: '2026-03-01T12:00:00.000000Z'}}
- {apiVersion: v1, kind: Node, metadata: {name: n1}, status: {conditions: [{type: Ready, status: 'True'}]}}
- apiVersion: v1
  kind: Pod
  metadata: {name: etcd-n1, namespace: kube-system, creationTimestamp: '2026-01-01T00:00:00Z', labels: {component: etcd}}
  spec: {nodeName: n1, containers: [{name: etcd, image: app}]}
  status:
    phase: Running
    conditions: [{type: Ready, status: 'True'}]
    containerStatuses:
    - name: etcd
      ready: true
      restartCount: 0
      state: {running: {startedAt: '2026-01-01T00:00:00Z'}}
- apiVersion: v1
  kind: Pod
  metadata: {name: one, namespace: a, creationTimestamp: '2026-02-25T00:00:00Z'}
  spec: {nodeName: n1, containers: [{name: main, image: app}]}
  status:
    phase: Running
    conditions: [{type: Ready, status: 'True'}]
    containerStatuses:
    - name: main
      ready: true
      restartCount: 40
      state: {running: {startedAt: '2026-03-01T11:00:00Z'}}
      lastState: {terminated: {exitCode: 1, reason: Error, startedAt: '2026-03-01T09:00:00Z', finishedAt: '2026-03-01T11:00:00Z'}}
- apiVersion: v1
  kind: Pod
  metadata: {name: two, namespace: b, creationTimestamp: '2026-02-25T00:00:00Z'}
  spec: {nodeName: n1, containers: [{name: main, image: app}]}
  status:
    phase: Running
    conditions: [{type: Ready, status: 'True'}]
    containerStatuses:
    - name: main
      ready: true
      restartCount: 40
      state: {running: {startedAt: '2026-03-01T11:00:01Z'}}
      lastState: {terminated: {exitCode: 1, reason: Error, startedAt: '2026-03-01T09:00:00Z', finishedAt: '2026-03-01T11:00:01Z'}}
- apiVersion: v1
  kind: Pod
  metadata: {name: three, namespace: c, creationTimestamp: '2026-02-25T00:00:00Z'}
  spec: {nodeName: n1, containers: [{name: main, image: app}]}
  status:
    phase: Running
    conditions: [{type: Ready, status: 'True'}]
    containerStatuses:
    - name: main
      ready: true
      restartCount: 40
      state: {running: {startedAt: '2026-03-01T11:00:02Z'}}
      lastState: {terminated: {exitCode: 1, reason: Error, startedAt: '2026-03-01T09:00:00Z', finishedAt: '2026-03-01T11:00:02Z'}}
