# A webhook whose Service has no selector and no endpoints.
# want critical webhook-down: .*no endpoints
apiVersion: v1
kind: List
items:
- {apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingWebhookConfiguration, metadata: {name: policy},
  webhooks: [{name: policy.example.com, clientConfig: {service: {namespace: demo, name: web}}}]}
- {apiVersion: v1, kind: Service, metadata: {name: web, namespace: demo}, spec: {ports: [{port: 80}]}}
- {apiVersion: v1, kind: Endpoints, metadata: {name: web, namespace: demo}}
