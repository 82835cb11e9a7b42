# The controller says in a condition why two Services have no address.
# want warning load-balancer-pending: .*edge-1 .*no pool holds 192.0.2.1 -> Service$
apiVersion: v1
kind: List
items:
- {apiVersion: v1, kind: Service, metadata: {name: edge-1, creationTimestamp: '2026-01-01T00:00:00Z', uid: u-edge-1, namespace: app}, spec: {type: LoadBalancer,
     ports: [{port: 80}]}, status: {loadBalancer: {}, conditions: [{type: cilium.io/IPAMRequestSatisfied, status: 'False', reason: no_pool, message: no pool
           holds 192.0.2.1, lastTransitionTime: '2026-01-01T00:00:00Z'}]}}
- {apiVersion: v1, kind: Service, metadata: {name: edge-2, creationTimestamp: '2026-01-01T00:00:00Z', uid: u-edge-2, namespace: app}, spec: {type: LoadBalancer,
     ports: [{port: 80}]}, status: {loadBalancer: {}, conditions: [{type: cilium.io/IPAMRequestSatisfied, status: 'False', reason: no_pool, message: no pool
           holds 192.0.2.2, lastTransitionTime: '2026-01-01T00:00:00Z'}]}}
- {apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: clock, creationTimestamp: '2026-01-01T00:00:00Z', uid: u-clock, namespace: kube-node-lease},
   spec: {renewTime: '2026-03-01T12:00:00.000000Z'}}
