# Each way in which an operation can stop, in Secrets and in a ConfigMap.
# want warning helm-release-stuck: Helm release web has been stuck in pending-upgrade for 59d, at revision 2
# want warning helm-release-stuck: Helm release new has been stuck in pending-install for 60m, at revision 1
# want warning helm-release-stuck: Helm release old has been stuck in uninstalling
# want warning helm-release-failed: Helm release db failed at revision 1
# want warning helm-release-failed: Helm release api failed at revision 10; the last to succeed was 9
apiVersion: v1
kind: List
items:
- {apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: clock, namespace: kube-node-lease}, spec: {renewTime: "2026-03-01T12:00:00.000000Z"}}
- {apiVersion: v1, kind: Secret, metadata: {name: sh.helm.release.v1.web.v2, namespace: app, creationTimestamp: '2026-01-01T00:00:00Z',
    labels: {owner: helm, name: web, version: '2', status: pending-upgrade}}}
- {apiVersion: v1, kind: Secret, metadata: {name: sh.helm.release.v1.db.v1, namespace: app, creationTimestamp: '2026-01-01T00:00:00Z',
    labels: {owner: helm, name: db, version: '1', status: failed}}}
- {apiVersion: v1, kind: ConfigMap, metadata: {name: sh.helm.release.v1.new.v1, namespace: app, creationTimestamp: '2026-03-01T11:00:00Z',
    labels: {owner: helm, name: new, version: '1', status: pending-install}}}
- {apiVersion: v1, kind: Secret, metadata: {name: sh.helm.release.v1.old.v3, namespace: app, creationTimestamp: '2026-01-01T00:00:00Z',
    labels: {owner: helm, name: old, version: '3', status: uninstalling}}}
- {apiVersion: v1, kind: Secret, metadata: {name: sh.helm.release.v1.api.v9, namespace: app, creationTimestamp: '2026-01-01T00:00:00Z',
    labels: {owner: helm, name: api, version: '9', status: deployed}}}
- {apiVersion: v1, kind: Secret, metadata: {name: sh.helm.release.v1.api.v10, namespace: app, creationTimestamp: '2026-01-01T00:00:00Z',
    labels: {owner: helm, name: api, version: '10', status: failed}}}
