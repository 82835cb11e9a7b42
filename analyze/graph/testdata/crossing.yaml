# Every namespace but "apart" bears on "demo", each in its own way.
{apiVersion: v1, kind: Service, metadata: {name: web, namespace: demo}}
---
{apiVersion: v1, kind: Service, metadata: {name: web, namespace: alias}, spec: {type: ExternalName, externalName: web.demo.svc.cluster.local}}
---
{apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {name: b, namespace: audit}, subjects: [{kind: ServiceAccount, name: web, namespace: demo}]}
---
{apiVersion: gateway.networking.k8s.io/v1, kind: HTTPRoute, metadata: {name: web, namespace: demo}, spec: {parentRefs: [{name: g, namespace: edge}]}}
---
{apiVersion: gateway.networking.k8s.io/v1, kind: Gateway, metadata: {name: g, namespace: edge}, spec: {listeners: [{tls: {certificateRefs: [{name: tls, namespace: certs}]}}]}}
---
{apiVersion: v1, kind: Secret, metadata: {name: tls, namespace: certs}}
---
{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data, namespace: demo}, spec: {volumeName: v}}
---
{apiVersion: v1, kind: PersistentVolume, metadata: {name: v}, spec: {csi: {nodeStageSecretRef: {name: key, namespace: csi}}}}
---
{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingWebhookConfiguration, metadata: {name: w}, webhooks: [{clientConfig: {service: {name: guard, namespace: hooks}}}]}
---
{apiVersion: example.org/v1, kind: App, metadata: {name: a, namespace: demo}, spec: {resourceRef: {apiVersion: example.org/v1, kind: XApp, name: x}}}
---
{apiVersion: example.org/v1, kind: XApp, metadata: {name: x, uid: x}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: c, namespace: composed, ownerReferences: [{apiVersion: example.org/v1, kind: XApp, name: x, uid: x}]}}
---
{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRoleBinding, metadata: {name: b}, subjects: [{kind: ServiceAccount, name: other, namespace: apart}]}
---
{apiVersion: v1, kind: Pod, metadata: {name: p, namespace: apart}, spec: {serviceAccountName: other}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: c, namespace: dashboards, labels: {app.kubernetes.io/managed-by: Helm},
 annotations: {meta.helm.sh/release-name: web, meta.helm.sh/release-namespace: demo}}}
