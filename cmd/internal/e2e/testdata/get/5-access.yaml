{apiVersion: v1, kind: ServiceAccount, metadata: {name: robot, namespace: shop}, secrets: [{name: keys}, {name: login}]}
---
{apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: reader, namespace: shop}}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: readers, namespace: shop}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: view}
subjects:
- {kind: User, name: zoe}
- {kind: ServiceAccount, name: robot}
- {kind: Group, name: support}
- {kind: User, name: abe}
- {kind: ServiceAccount, name: robot, namespace: shop-eu}
---
${define "request"}request: ${request}, usages: [client auth]${end}
{apiVersion: certificates.k8s.io/v1, kind: CertificateSigningRequest, metadata: {name: pending}, spec: {${template "request"}, signerName: example.com/a}}
---
apiVersion: certificates.k8s.io/v1
kind: CertificateSigningRequest
metadata: {name: issued}
spec: {${template "request"}, signerName: example.com/b, expirationSeconds: 86400}
status: {conditions: [{type: Approved, status: "True"}], certificate: ${base64 ca}}
---
apiVersion: certificates.k8s.io/v1
kind: CertificateSigningRequest
metadata: {name: failed}
spec: {${template "request"}, signerName: example.com/b}
status: {conditions: [{type: Approved, status: "True"}, {type: Failed, status: "True"}]}
---
apiVersion: certificates.k8s.io/v1
kind: CertificateSigningRequest
metadata: {name: denied}
spec: {${template "request"}, signerName: example.com/a}
status: {conditions: [{type: Denied, status: "True"}]}
---
{apiVersion: certificates.k8s.io/v1beta1, kind: ClusterTrustBundle, metadata: {name: roots}, spec: {trustBundle: ${printf "%q" ca}}}
---
# The webhooks have no rules, so the server never calls them.
${define "webhook"}clientConfig: {url: "${server}"}, sideEffects: None, admissionReviewVersions: [v1]${end}
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: {name: two}
webhooks: [{name: a.example.com, ${template "webhook"}}, {name: b.example.com, ${template "webhook"}}]
---
{apiVersion: admissionregistration.k8s.io/v1, kind: MutatingWebhookConfiguration, metadata: {name: none}}
---
${define "match"}matchConstraints: {resourceRules: [{apiGroups: [unused.example.com], apiVersions: [v1], operations: [CREATE], resources: [things]}]}${end}
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: with-params}
spec: {${template "match"}, paramKind: {apiVersion: v1, kind: ConfigMap}, validations: [{expression: "true"}, {expression: "true"}]}
---
apiVersion: admissionregistration.k8s.io/v1beta1
kind: MutatingAdmissionPolicy
metadata: {name: plain}
spec: {${template "match"}, reinvocationPolicy: Never, mutations: [{patchType: JSONPatch, jsonPatch: {expression: "[JSONPatch{op: 'remove', path: '/a'}]"}}]}
---
{apiVersion: admissionregistration.k8s.io/v1beta1, kind: MutatingAdmissionPolicyBinding, metadata: {name: plain}, spec: {policyName: plain}}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: by-name}
spec: {policyName: with-params, validationActions: [Warn], paramRef: {name: settings, parameterNotFoundAction: Allow}}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: by-namespace}
spec: {policyName: with-params, validationActions: [Warn], paramRef: {name: settings, namespace: shop, parameterNotFoundAction: Allow}}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: by-selector}
spec: {policyName: with-params, validationActions: [Warn], paramRef: {selector: {matchLabels: {a: b}}, parameterNotFoundAction: Allow}}
