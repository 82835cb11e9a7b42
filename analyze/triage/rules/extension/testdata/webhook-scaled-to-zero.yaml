# A webhook that is scaled to zero.
# want critical webhook-down: .*Deployment web is scaled to zero -> Service
apiVersion: v1
kind: List
items:
- {apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingWebhookConfiguration, metadata: {name: policy},
  webhooks: [{name: policy.example.com, clientConfig: {service: {namespace: demo, name: web}}}]}
- {apiVersion: v1, kind: Service, metadata: {name: web, namespace: demo}, spec: {selector: {app: web}, ports: [{port: 80}]}}
- {apiVersion: apps/v1, kind: Deployment, metadata: {name: web, namespace: demo},
  spec: {replicas: 0, selector: {matchLabels: {app: web}}, template: {metadata: {labels: {app: web}}, spec: {containers: [{name: app}]}}},
  status: {observedGeneration: 1}}
- {apiVersion: v1, kind: Pod, metadata: {name: other, namespace: demo},
  spec: {nodeName: n1, containers: [{name: app, image: "app:1"}]},
  status: {phase: Running, containerStatuses: [{name: app, ready: true, state: {running: {}}}]}}
