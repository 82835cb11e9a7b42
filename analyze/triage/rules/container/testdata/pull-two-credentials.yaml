# One credential was accepted, and was told that the tag does not exist.
# want critical image-pull: cannot pull image \S+ not found ->
apiVersion: v1
kind: List
items:
- {apiVersion: v1, kind: Node, metadata: {name: n1, uid: u-n1, creationTimestamp: '2026-05-22T12:00:00Z', labels: {kubernetes.io/hostname: n1}},
  spec: {}, status: {allocatable: {cpu: '4', memory: 16Gi, pods: '110'}, conditions: [{type: Ready, status: 'True', lastHeartbeatTime: '2026-06-01T12:00:00Z',
        lastTransitionTime: '2026-05-31T12:00:00Z'}]}}
- {apiVersion: v1, kind: Pod, metadata: {name: web, namespace: demo, uid: u-web, creationTimestamp: '2026-06-01T11:00:00Z'}, spec: {containers: [
      {name: app, image: 'registry.example/team/app:1.0'}], restartPolicy: Always, nodeName: n1}, status: {phase: Pending, conditions: [
      {type: PodScheduled, status: 'True', lastTransitionTime: '2026-06-01T11:00:00Z'}, {type: Ready, status: 'False', lastTransitionTime: '2026-06-01T11:50:00Z'}],
    containerStatuses: [{name: app, image: 'registry.example/team/app:1.0', ready: false, restartCount: 0, state: {waiting: {reason: ImagePullBackOff,
            message: 'Back-off pulling image "registry.example/team/app:1.0"'}}}]}}
- {apiVersion: v1, kind: Event, metadata: {name: web.18, namespace: demo, creationTimestamp: '2026-06-01T11:30:00Z'}, involvedObject: {
    apiVersion: v1, kind: Pod, name: web, namespace: demo, uid: u-web, fieldPath: 'spec.containers{app}'}, type: Warning, reason: Failed,
  message: 'Failed to pull image "registry.example/team/app:1.0": [rpc error: code = NotFound desc = failed to pull and unpack image
    "registry.example/team/app:1.0": failed to resolve reference "registry.example/team/app:1.0": registry.example/team/app:1.0: not
    found, failed to pull and unpack image "registry.example/team/app:1.0": failed to resolve reference "registry.example/team/app:1.0":
    failed to authorize: failed to fetch anonymous token: unexpected status from GET request to https://registry.example/oauth2/token:
    401 Unauthorized]', count: 5, firstTimestamp: '2026-06-01T11:30:00Z', lastTimestamp: '2026-06-01T11:59:00Z', source: {component: kubelet}}
