# One test failed, and with it the plugin's pod. An earlier run left a pod that fits nowhere, on purpose.
# file _/plugins/e2e/results/global/junit_01.xml <testsuite><testcase name="passes"/><testcase name="is skipped"><skipped/></testcase>
# file _/plugins/e2e/results/global/junit_01.xml <testcase name="resolves"><failure>test/e2e/dns.go:12&#xA;Mar  1 11:50:00.006: No answer came&#xA;dns.go:40</failure></testcase>
# file _/plugins/e2e/results/global/junit_01.xml </testsuite>
# file _/plugins/other/results/junit.xml <testsuite><testcase name="passes"/><testcase name="is cut off
# want warning tests-failed: 1 of 2 e2e tests failed: No answer came( ->|$)
# want info test-leftovers: .* -> Pod
apiVersion: v1
kind: List
items:
- {apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: n1, namespace: kube-node-lease}, spec: {renewTime: '2026-03-01T12:00:00.000000Z'}}
- {apiVersion: v1, kind: Node, metadata: {name: n1}, status: {conditions: [{type: Ready, status: 'True'}]}}
- apiVersion: v1
  kind: Namespace
  metadata: {name: quota-1, labels: {e2e-framework: quota, e2e-run: r1}, creationTimestamp: '2026-03-01T11:20:00Z'}
- apiVersion: v1
  kind: Pod
  metadata: {name: fixture, namespace: quota-1, creationTimestamp: '2026-03-01T11:20:00Z'}
  spec: {nodeSelector: {unsatisfiable: 'yes'}, containers: [{name: main, image: app}]}
  status: {phase: Pending, conditions: [{type: PodScheduled, status: 'False', reason: Unschedulable}]}
- apiVersion: v1
  kind: Pod
  metadata: {name: e2e-job, namespace: sonobuoy, labels: {sonobuoy-plugin: e2e}, creationTimestamp: '2026-03-01T11:40:00Z'}
  spec: {nodeName: n1, restartPolicy: Never, containers: [{name: e2e, image: conformance}]}
  status: {phase: Failed, containerStatuses: [{name: e2e, state: {terminated: {exitCode: 1, reason: Error}}}]}
