# etcd is full. Of its members one is well, one slow and one away.
# file _/etcd_info/alarm_list.json {"header":{},"alarms":[{"memberID":1,"alarm":1},{"memberID":2,"alarm":1}]}
# file _/etcd_info/endpoint_health.json [{"endpoint":"a:2379","health":true,"took":"6.4ms"},
# file _/etcd_info/endpoint_health.json {"endpoint":"b:2379","health":true,"took":"1.2s"},
# file _/etcd_info/endpoint_health.json {"endpoint":"c:2379","health":false,"took":"5s","error":"context deadline exceeded"}]
# want critical etcd-unwell: .*NOSPACE
# want warning etcd-unwell: etcd is slow: member b:2379 took 1.2s
# want warning etcd-unwell: etcd member c:2379 is unhealthy: context deadline exceeded
apiVersion: v1
kind: List
items:
- {apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: n1, namespace: kube-node-lease}, spec: {renewTime: '2026-03-01T12:00:00.000000Z'}}
