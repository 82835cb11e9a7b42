# Three workloads on one node have one error. Two others with one error share nothing.
# want critical shared-error: 3 workloads .* all run on node n2
# want critical log-permission-denied: 
# want critical log-permission-denied: 
# log shop/a/main/current.log fatal: failed to create fsnotify watcher: too many open files
# log shop/b/main/current.log fatal: failed to create fsnotify watcher: too many open files
# log shop/c/main/current.log fatal: failed to create fsnotify watcher: too many open files
# log shop/d/main/current.log fatal: open /data/lock: permission denied
# log shop/e/main/current.log fatal: open /data/lock: permission denied
apiVersion: v1
kind: List
items:
- {apiVersion: v1, kind: Node, metadata: {name: n1}, status: {conditions: [{type: Ready, status: "True"}]}}
- {apiVersion: v1, kind: Node, metadata: {name: n2}, status: {conditions: [{type: Ready, status: "True"}]}}
- apiVersion: v1
  kind: Pod
  metadata: {name: a, namespace: shop, labels: {app: a}, creationTimestamp: "2026-03-01T08:00:00Z"}
  spec: {nodeName: n2, containers: [{name: main, image: a}]}
  status:
    phase: Running
    conditions: [{type: Ready, status: "False"}]
    containerStatuses:
    - name: main
      restartCount: 5
      state: {waiting: {reason: CrashLoopBackOff}}
      lastState: {terminated: {exitCode: 1, finishedAt: "2026-03-01T11:59:00Z"}}
- apiVersion: v1
  kind: Pod
  metadata: {name: b, namespace: shop, labels: {app: b}, creationTimestamp: "2026-03-01T08:00:00Z"}
  spec: {nodeName: n2, containers: [{name: main, image: b}]}
  status:
    phase: Running
    conditions: [{type: Ready, status: "False"}]
    containerStatuses:
    - name: main
      restartCount: 5
      state: {waiting: {reason: CrashLoopBackOff}}
      lastState: {terminated: {exitCode: 1, finishedAt: "2026-03-01T11:59:00Z"}}
- apiVersion: v1
  kind: Pod
  metadata: {name: c, namespace: shop, labels: {app: c}, creationTimestamp: "2026-03-01T08:00:00Z"}
  spec: {nodeName: n2, containers: [{name: main, image: c}]}
  status:
    phase: Running
    conditions: [{type: Ready, status: "False"}]
    containerStatuses:
    - name: main
      restartCount: 5
      state: {waiting: {reason: CrashLoopBackOff}}
      lastState: {terminated: {exitCode: 1, finishedAt: "2026-03-01T11:59:00Z"}}
- apiVersion: v1
  kind: Pod
  metadata: {name: d, namespace: shop, labels: {app: d}, creationTimestamp: "2026-03-01T08:00:00Z"}
  spec: {nodeName: n1, containers: [{name: main, image: d}]}
  status:
    phase: Running
    conditions: [{type: Ready, status: "False"}]
    containerStatuses:
    - name: main
      restartCount: 5
      state: {waiting: {reason: CrashLoopBackOff}}
      lastState: {terminated: {exitCode: 1, finishedAt: "2026-03-01T11:59:00Z"}}
- apiVersion: v1
  kind: Pod
  metadata: {name: e, namespace: shop, labels: {app: e}, creationTimestamp: "2026-03-01T08:00:00Z"}
  spec: {nodeName: n1, containers: [{name: main, image: e}]}
  status:
    phase: Running
    conditions: [{type: Ready, status: "False"}]
    containerStatuses:
    - name: main
      restartCount: 5
      state: {waiting: {reason: CrashLoopBackOff}}
      lastState: {terminated: {exitCode: 1, finishedAt: "2026-03-01T11:59:00Z"}}
