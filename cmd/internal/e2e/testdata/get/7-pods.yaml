# One pod for each STATUS, which its annotation "status" gives.
${define "pod"}apiVersion: v1
kind: Pod
spec: {nodeName: worker-2, containers: [{name: a, image: "a:1"}, {name: b, image: "b:1"}]}${end}
${define "init"}apiVersion: v1
kind: Pod
spec:
  initContainers: [{name: proxy, image: "proxy:1", restartPolicy: Always}, {name: setup, image: "setup:1"}]
  containers: [{name: a, image: "a:1"}]${end}
${define "up"}ready: true, started: true, state: {running: {}}${end}
${template "pod"}
metadata: {name: running, namespace: shop, labels: {app: web, example.com/zone: east}, annotations: {status: Running}}
status: {phase: Running, podIP: 10.1.0.1, containerStatuses: [{name: a, ${template "up"}}, {name: b, restartCount: 1, ${template "up"}}]}
---
${template "pod"}
metadata: {name: pending, namespace: shop, annotations: {status: Pending}}
---
${template "pod"}
metadata: {name: unknown, namespace: shop, annotations: {status: Unknown}}
status: {phase: Unknown}
---
${template "pod"}
metadata: {name: succeeded, namespace: shop, annotations: {status: Succeeded}}
status: {phase: Succeeded}
---
${template "pod"}
metadata: {name: failed, namespace: shop, annotations: {status: Failed, delete: "true"}}
status: {phase: Failed}
---
${template "pod"}
metadata: {name: evicted, namespace: shop, annotations: {status: Evicted}}
status: {phase: Failed, reason: Evicted}
---
${template "pod"}
metadata: {name: terminating, namespace: shop, annotations: {status: Terminating, delete: "true"}}
status: {phase: Running}
---
${template "pod"}
metadata: {name: lost, namespace: shop, annotations: {status: Unknown, delete: "true"}}
status: {phase: Running, reason: NodeLost}
---
${template "pod"}
metadata: {name: looping, namespace: shop, annotations: {status: CrashLoopBackOff}}
status:
  phase: Running
  containerStatuses:
  - {name: a, restartCount: 11, state: {waiting: {reason: CrashLoopBackOff}}, lastState: {terminated: {exitCode: 1, finishedAt: "${ago "4m"}"}}}
  - {name: b, restartCount: 2, ${template "up"}, lastState: {terminated: {exitCode: 1, finishedAt: "${ago "9h"}"}}}
${range words "ContainerCreating PodInitializing ErrImagePull ImagePullBackOff InvalidImageName CreateContainerConfigError RunContainerError"}
---
${template "pod"}
metadata: {name: ${lower .}, namespace: shop, annotations: {status: ${.}}}
status: {phase: Pending, containerStatuses: [{name: a, state: {waiting: {reason: ${.}}}}]}
${end}
${range words "Completed Error OOMKilled ContainerStatusUnknown StartError"}
---
${template "pod"}
metadata: {name: ${lower .}, namespace: shop, annotations: {status: ${.}}}
status: {phase: Failed, containerStatuses: [{name: a, state: {terminated: {reason: ${.}, exitCode: 1}}}]}
${end}
---
${template "pod"}
metadata: {name: signal, namespace: shop, annotations: {status: "Signal:9"}}
status: {phase: Running, containerStatuses: [{name: a, state: {terminated: {signal: 9, exitCode: 137}}}]}
---
${template "pod"}
metadata: {name: exit-code, namespace: shop, annotations: {status: "ExitCode:3"}}
status: {phase: Running, containerStatuses: [{name: a, state: {terminated: {exitCode: 3}}}]}
---
${template "pod"}
metadata: {name: not-ready, namespace: shop, annotations: {status: NotReady}}
status: {phase: Running, containerStatuses: [{name: a, state: {terminated: {reason: Completed}}}, {name: b, ${template "up"}}]}
---
apiVersion: v1
kind: Pod
metadata: {name: gated, namespace: shop, annotations: {status: SchedulingGated}}
spec: {schedulingGates: [{name: example.com/wait}], containers: [{name: a, image: "a:1"}]}
---
${template "init"}
metadata: {name: sidecar, namespace: shop, annotations: {status: Running}}
status:
  phase: Running
  initContainerStatuses: [{name: proxy, ${template "up"}}, {name: setup, restartCount: 4, state: {terminated: {reason: Completed}}}]
  containerStatuses: [{name: a, ${template "up"}}]
---
${template "init"}
metadata: {name: init-0, namespace: shop, annotations: {status: "Init:0/2"}}
status: {phase: Pending, initContainerStatuses: [{name: proxy, state: {waiting: {reason: PodInitializing}}}]}
---
${template "init"}
metadata: {name: init-1, namespace: shop, annotations: {status: "Init:1/2"}}
status: {phase: Pending, initContainerStatuses: [{name: proxy, ${template "up"}}, {name: setup, state: {running: {}}}]}
---
${template "init"}
metadata: {name: init-looping, namespace: shop, annotations: {status: "Init:CrashLoopBackOff"}}
status: {phase: Pending, initContainerStatuses: [{name: proxy, restartCount: 5, state: {waiting: {reason: CrashLoopBackOff}}}]}
---
${template "init"}
metadata: {name: init-error, namespace: shop, annotations: {status: "Init:Error"}}
status: {phase: Pending, initContainerStatuses: [{name: proxy, state: {terminated: {reason: Error, exitCode: 1}}}]}
---
${template "init"}
metadata: {name: init-signal, namespace: shop, annotations: {status: "Init:Signal:15"}}
status: {phase: Pending, initContainerStatuses: [{name: proxy, state: {terminated: {signal: 15, exitCode: 143}}}]}
---
${template "init"}
metadata: {name: init-exit-code, namespace: shop, annotations: {status: "Init:ExitCode:2"}}
status: {phase: Pending, initContainerStatuses: [{name: proxy, state: {terminated: {exitCode: 2}}}]}
