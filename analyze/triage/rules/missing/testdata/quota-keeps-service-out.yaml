# Three namespaces have all the Services that their quota allows. In "idle", only a part that is not installed lacks one.
# want critical quota-leaves-no-room: ResourceQuota q leaves no room \(1 of 1 services used\) for the missing Service api; Deployment web calls api:80
# want warning quota-leaves-no-room: .*3 of 3 count/services used\) for the missing Service late;
apiVersion: v1
kind: List
items:
- {apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: n1, namespace: kube-node-lease}, spec: {renewTime: "2026-01-01T12:00:00Z"}}
- {apiVersion: v1, kind: ResourceQuota, metadata: {name: q, namespace: called, creationTimestamp: "2026-01-01T01:00:00Z"}, spec: {hard: {services: "1"}}, status: {hard: {services: "1"}, used: {services: "1"}}}
- {apiVersion: apps/v1, kind: Deployment, metadata: {name: web, namespace: called, creationTimestamp: "2026-01-01T02:00:00Z"}, status: {replicas: 1, readyReplicas: 1},
  spec: {replicas: 1, selector: {matchLabels: {app: web}}, template: {metadata: {labels: {app: web}}, spec: {containers: [{name: app, env: [{name: SERVER_ADDR, value: "api:80"}]}]}}}}
- {apiVersion: v1, kind: Pod, metadata: {name: web-1, namespace: called, labels: {app: web}}, spec: {nodeName: n1, containers: [{name: app, env: [{name: SERVER_ADDR, value: "api:80"}]}]},
  status: {phase: Running, conditions: [{type: Ready, status: "True"}], containerStatuses: [{name: app, ready: true, state: {running: {}}}]}}
- {apiVersion: v1, kind: Service, metadata: {name: web, namespace: called}, spec: {selector: {app: web}, ports: [{port: 80}]}}
- {apiVersion: apps/v1, kind: Deployment, metadata: {name: api, namespace: called, creationTimestamp: "2026-01-01T02:00:00Z"}, status: {replicas: 1, readyReplicas: 1},
  spec: {replicas: 1, selector: {matchLabels: {app: api}}, template: {metadata: {labels: {app: api}}, spec: {containers: [{name: app}]}}}}
- {apiVersion: v1, kind: Pod, metadata: {name: api-1, namespace: called, labels: {app: api}}, spec: {nodeName: n1, containers: [{name: app}]},
  status: {phase: Running, conditions: [{type: Ready, status: "True"}], containerStatuses: [{name: app, ready: true, state: {running: {}}}]}}
- {apiVersion: v1, kind: ResourceQuota, metadata: {name: q, namespace: idle, creationTimestamp: "2026-01-01T01:00:00Z"}, spec: {hard: {services: "1"}}, status: {hard: {services: "1"}, used: {services: "1"}}}
- {apiVersion: apps/v1, kind: Deployment, metadata: {name: web, namespace: idle, creationTimestamp: "2026-01-01T02:00:00Z"}, status: {replicas: 1, readyReplicas: 1},
  spec: {replicas: 1, selector: {matchLabels: {app: web}}, template: {metadata: {labels: {app: web}}, spec: {containers: [{name: app, env: [{name: SERVER_ADDR, value: "assistant:80"}]}]}}}}
- {apiVersion: v1, kind: Pod, metadata: {name: web-1, namespace: idle, labels: {app: web}}, spec: {nodeName: n1, containers: [{name: app, env: [{name: SERVER_ADDR, value: "assistant:80"}]}]},
  status: {phase: Running, conditions: [{type: Ready, status: "True"}], containerStatuses: [{name: app, ready: true, state: {running: {}}}]}}
- {apiVersion: v1, kind: Service, metadata: {name: web, namespace: idle}, spec: {selector: {app: web}, ports: [{port: 80}]}}
- {apiVersion: apps/v1, kind: Deployment, metadata: {name: worker, namespace: idle, creationTimestamp: "2026-01-01T02:00:00Z"}, status: {replicas: 1, readyReplicas: 1},
  spec: {replicas: 1, selector: {matchLabels: {app: worker}}, template: {metadata: {labels: {app: worker}}, spec: {containers: [{name: app}]}}}}
- {apiVersion: v1, kind: Pod, metadata: {name: worker-1, namespace: idle, labels: {app: worker}}, spec: {nodeName: n1, containers: [{name: app}]},
  status: {phase: Running, conditions: [{type: Ready, status: "True"}], containerStatuses: [{name: app, ready: true, state: {running: {}}}]}}
- {apiVersion: v1, kind: ResourceQuota, metadata: {name: q, namespace: alike, creationTimestamp: "2026-01-01T01:00:00Z"}, spec: {hard: {count/services: "3"}}, status: {hard: {count/services: "3"}, used: {count/services: "3"}}}
- {apiVersion: apps/v1, kind: Deployment, metadata: {name: a, namespace: alike, creationTimestamp: "2026-01-01T02:00:00Z"}, status: {replicas: 1, readyReplicas: 1},
  spec: {replicas: 1, selector: {matchLabels: {app: a}}, template: {metadata: {labels: {app: a}}, spec: {containers: [{name: app, ports: [{containerPort: 80}]}]}}}}
- {apiVersion: v1, kind: Pod, metadata: {name: a-1, namespace: alike, labels: {app: a}}, spec: {nodeName: n1, containers: [{name: app, ports: [{containerPort: 80}]}]},
  status: {phase: Running, conditions: [{type: Ready, status: "True"}], containerStatuses: [{name: app, ready: true, state: {running: {}}}]}}
- {apiVersion: v1, kind: Service, metadata: {name: a, namespace: alike}, spec: {selector: {app: a}, ports: [{port: 80}]}}
- {apiVersion: apps/v1, kind: Deployment, metadata: {name: b, namespace: alike, creationTimestamp: "2026-01-01T02:00:00Z"}, status: {replicas: 1, readyReplicas: 1},
  spec: {replicas: 1, selector: {matchLabels: {app: b}}, template: {metadata: {labels: {app: b}}, spec: {containers: [{name: app, ports: [{containerPort: 80}]}]}}}}
- {apiVersion: v1, kind: Pod, metadata: {name: b-1, namespace: alike, labels: {app: b}}, spec: {nodeName: n1, containers: [{name: app, ports: [{containerPort: 80}]}]},
  status: {phase: Running, conditions: [{type: Ready, status: "True"}], containerStatuses: [{name: app, ready: true, state: {running: {}}}]}}
- {apiVersion: v1, kind: Service, metadata: {name: b, namespace: alike}, spec: {selector: {app: b}, ports: [{port: 80}]}}
- {apiVersion: apps/v1, kind: Deployment, metadata: {name: c, namespace: alike, creationTimestamp: "2026-01-01T02:00:00Z"}, status: {replicas: 1, readyReplicas: 1},
  spec: {replicas: 1, selector: {matchLabels: {app: c}}, template: {metadata: {labels: {app: c}}, spec: {containers: [{name: app, ports: [{containerPort: 80}]}]}}}}
- {apiVersion: v1, kind: Pod, metadata: {name: c-1, namespace: alike, labels: {app: c}}, spec: {nodeName: n1, containers: [{name: app, ports: [{containerPort: 80}]}]},
  status: {phase: Running, conditions: [{type: Ready, status: "True"}], containerStatuses: [{name: app, ready: true, state: {running: {}}}]}}
- {apiVersion: v1, kind: Service, metadata: {name: c, namespace: alike}, spec: {selector: {app: c}, ports: [{port: 80}]}}
- {apiVersion: apps/v1, kind: Deployment, metadata: {name: late, namespace: alike, creationTimestamp: "2026-01-01T02:00:00Z"}, status: {replicas: 1, readyReplicas: 1},
  spec: {replicas: 1, selector: {matchLabels: {app: late}}, template: {metadata: {labels: {app: late}}, spec: {containers: [{name: app, ports: [{containerPort: 80}]}]}}}}
- {apiVersion: v1, kind: Pod, metadata: {name: late-1, namespace: alike, labels: {app: late}}, spec: {nodeName: n1, containers: [{name: app, ports: [{containerPort: 80}]}]},
  status: {phase: Running, conditions: [{type: Ready, status: "True"}], containerStatuses: [{name: app, ready: true, state: {running: {}}}]}}
