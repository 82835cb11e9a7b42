# Of Prometheus' alerts one is pending, one always fires, and one is about a pod that another rule explains.
# Of Alertmanager's one is silenced, and one ran out long ago.
# file _/monitoring/prometheus/rules.json {"data":{"groups":[{"rules":[{"alerts":[
# file _/monitoring/prometheus/rules.json {"labels":{"alertname":"NodeFilesystemAlmostOutOfSpace","severity":"critical","instance":"n1"},"annotations":{"summary":"It is so."},"state":"firing"},
# file _/monitoring/prometheus/rules.json {"labels":{"alertname":"Soon","severity":"critical"},"annotations":{"summary":"It is so."},"state":"pending"},
# file _/monitoring/prometheus/rules.json {"labels":{"alertname":"Watchdog","severity":"none"},"annotations":{"summary":"It is so."},"state":"firing"},
# file _/monitoring/prometheus/rules.json {"labels":{"alertname":"KubePodCrashLooping","severity":"critical","namespace":"shop","pod":"web"},"annotations":{"summary":"It is so."},"state":"firing"}]}]}]}}
# file _/config/alerts.json [{"labels":{"alertname":"Silenced","severity":"critical"},"annotations":{"summary":"It is so."},"status":{"state":"suppressed"},"endsAt":"2026-03-01T12:04:00Z"},
# file _/config/alerts.json {"labels":{"alertname":"Over","severity":"critical"},"annotations":{"summary":"It is so."},"status":{"state":"active"},"endsAt":"2026-02-01T12:04:00Z"},
# file _/config/alerts.json {"labels":{"alertname":"TargetDown","severity":"warning"},"annotations":{"summary":"It is so."},"status":{"state":"active"},"endsAt":"2026-03-01T12:04:00Z"}]
# want warning alert-firing: alert NodeFilesystemAlmostOutOfSpace is firing: It is so
# want info alert-firing: alert TargetDown
# want critical crash-loop
apiVersion: v1
kind: List
items:
- {apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: n1, namespace: kube-node-lease}, spec: {renewTime: '2026-03-01T12:00:00.000000Z'}}
- {apiVersion: v1, kind: Node, metadata: {name: n1}, status: {conditions: [{type: Ready, status: 'True'}]}}
- apiVersion: v1
  kind: Pod
  metadata: {name: web, namespace: shop}
  spec: {nodeName: n1, containers: [{name: main, image: app}]}
  status:
    phase: Running
    containerStatuses:
    - {name: main, restartCount: 5, state: {waiting: {reason: CrashLoopBackOff}}, lastState: {terminated: {exitCode: 1}}}
