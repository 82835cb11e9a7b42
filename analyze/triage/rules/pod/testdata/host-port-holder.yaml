# Two of k3s's load balancers want one host port, and no nodes were captured.
# want critical unschedulable: .*host port 80 is taken by pod kube-system/svclb-first-a on n1 -> Service
apiVersion: v1
kind: List
items:
- {apiVersion: v1, kind: Pod, metadata: {name: svclb-first-a, creationTimestamp: '2026-01-01T00:00:00Z', uid: u-svclb-first-a, namespace: kube-system, labels: {
       svccontroller.k3s.cattle.io/svcname: first, svccontroller.k3s.cattle.io/svcnamespace: app}}, spec: {nodeName: n1, containers: [{name: main, image: 'example.test/app:1',
         ports: [{containerPort: 80, hostPort: 80}]}]}, status: {phase: Running, conditions: [{type: Ready, status: 'True'}], containerStatuses: [{name: main,
         image: 'example.test/app:1', ready: true, restartCount: 0, state: {running: {startedAt: '2026-01-01T00:00:05Z'}}}]}}
- {apiVersion: v1, kind: Pod, metadata: {name: svclb-second-a, creationTimestamp: '2026-01-01T00:00:00Z', uid: u-svclb-second-a, namespace: kube-system, labels: {
       svccontroller.k3s.cattle.io/svcname: second, svccontroller.k3s.cattle.io/svcnamespace: app}}, spec: {containers: [{name: main, image: 'example.test/lb:1',
         ports: [{containerPort: 80, hostPort: 80}]}], affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchFields: [
                 {key: metadata.name, operator: In, values: [n1]}]}]}}}}, status: {phase: Pending, conditions: [{type: PodScheduled, status: 'False', reason: Unschedulable,
         message: '0/1 nodes are available: 1 node(s) didn''t have free ports for the requested pod ports.'}]}}
- {apiVersion: v1, kind: Service, metadata: {name: first, creationTimestamp: '2026-01-01T00:00:00Z', uid: u-first, namespace: app}, spec: {type: LoadBalancer,
     ports: [{port: 80}]}, status: {loadBalancer: {ingress: [{ip: 192.0.2.1}]}}}
- {apiVersion: v1, kind: Service, metadata: {name: second, creationTimestamp: '2026-01-01T00:00:00Z', uid: u-second, namespace: app}, spec: {type: LoadBalancer,
     ports: [{port: 80}]}, status: {loadBalancer: {}}}
- {apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: clock, creationTimestamp: '2026-01-01T00:00:00Z', uid: u-clock, namespace: kube-node-lease},
   spec: {renewTime: '2026-03-01T12:00:00.000000Z'}}
