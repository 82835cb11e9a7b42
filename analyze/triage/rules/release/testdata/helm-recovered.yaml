# A failure that was rolled back, a pending revision that was overtaken, operations that began a
# minute ago, and a release that was uninstalled.
apiVersion: v1
kind: List
items:
- {apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: clock, namespace: kube-node-lease}, spec: {renewTime: "2026-03-01T12:00:00.000000Z"}}
- {apiVersion: v1, kind: Secret, metadata: {name: sh.helm.release.v1.db.v9, namespace: app, creationTimestamp: '2026-01-01T00:00:00Z',
    labels: {owner: helm, name: db, version: '9', status: failed}}}
- {apiVersion: v1, kind: Secret, metadata: {name: sh.helm.release.v1.db.v10, namespace: app, creationTimestamp: '2026-01-01T00:00:00Z',
    labels: {owner: helm, name: db, version: '10', status: deployed}}}
- {apiVersion: v1, kind: Secret, metadata: {name: sh.helm.release.v1.web.v1, namespace: app, creationTimestamp: '2026-01-01T00:00:00Z',
    labels: {owner: helm, name: web, version: '1', status: pending-install}}}
- {apiVersion: v1, kind: Secret, metadata: {name: sh.helm.release.v1.web.v2, namespace: app, creationTimestamp: '2026-01-01T00:00:00Z',
    labels: {owner: helm, name: web, version: '2', status: deployed}}}
- {apiVersion: v1, kind: Secret, metadata: {name: sh.helm.release.v1.api.v1, namespace: app, creationTimestamp: '2026-03-01T11:59:00Z',
    labels: {owner: helm, name: api, version: '1', status: pending-install}}}
- {apiVersion: v1, kind: Secret, metadata: {name: sh.helm.release.v1.old.v1, namespace: app, creationTimestamp: '2026-01-01T00:00:00Z',
    labels: {owner: helm, name: old, version: '1', status: uninstalling, modifiedAt: '1772366340'}}}
- {apiVersion: v1, kind: Secret, metadata: {name: sh.helm.release.v1.gone.v1, namespace: app, creationTimestamp: '2026-01-01T00:00:00Z',
    labels: {owner: helm, name: gone, version: '1', status: uninstalled}}}
