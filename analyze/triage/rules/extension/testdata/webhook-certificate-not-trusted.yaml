# Two webhooks of one server fail custom resources. An Event about a healthy object is history.
# want warning webhook-fails: webhook a.example.com has a certificate that the API server does not trust.* -> Widget Widget$
apiVersion: v1
kind: List
items:
- {apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: n1, namespace: kube-node-lease},
  spec: {renewTime: "2026-01-01T12:00:00Z"}}
- {apiVersion: example.com/v1, kind: Widget, metadata: {name: a, namespace: mail, creationTimestamp: "2026-01-01T01:00:00Z"},
  status: {conditions: [{type: Ready, status: "False", reason: ApplyFailed, lastTransitionTime: "2026-01-01T01:00:00Z",
    message: 'Internal error occurred: failed calling webhook "a.example.com": failed to call webhook: Post "https://hook.hooks.svc:443/a?timeout=10s": tls: failed to verify certificate: x509: certificate signed by unknown authority'}]}}
- {apiVersion: example.com/v1, kind: Widget, metadata: {name: b, namespace: shop, creationTimestamp: "2026-01-01T01:00:00Z"},
  status: {conditions: [{type: Ready, status: "False", reason: ApplyFailed, lastTransitionTime: "2026-01-01T01:00:00Z",
    message: 'Internal error occurred: failed calling webhook "b.example.com": failed to call webhook: Post "https://hook.hooks.svc:443/b?timeout=10s": tls: failed to verify certificate: x509: certificate signed by unknown authority'}]}}
- {apiVersion: example.com/v1, kind: Widget, metadata: {name: c, namespace: shop}, status: {conditions: [{type: Ready, status: "True"}]}}
- {apiVersion: v1, kind: Event, metadata: {name: c.1, namespace: shop}, type: Warning, reason: ApplyFailed, lastTimestamp: "2026-01-01T11:59:30Z",
  involvedObject: {apiVersion: example.com/v1, kind: Widget, name: c, namespace: shop},
  message: 'Internal error occurred: failed calling webhook "c.example.com": failed to call webhook: Post "https://hook.hooks.svc:443/c?timeout=10s": tls: failed to verify certificate: x509: certificate signed by unknown authority'}
