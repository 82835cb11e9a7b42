# Two tenants. The slice of shop keeps the cluster-scoped objects that are labelled
# "want", and no others. All that is payroll's has "payroll", "salar" or "hr-" in it.
apiVersion: v1
kind: List
items:
- {apiVersion: v1, kind: Namespace, metadata: {name: shop, labels: {want: kept, team: retail}}}
- {apiVersion: v1, kind: Namespace, metadata: {name: payroll, labels: {team: hr-team}}}
- {apiVersion: v1, kind: Namespace, metadata: {name: shop-payroll}}
- {apiVersion: v1, kind: Namespace, metadata: {name: default}}
- {apiVersion: v1, kind: Namespace, metadata: {name: storage}}
- apiVersion: v1
  kind: Pod
  metadata: {name: web-1, namespace: shop, labels: {app: web}}
  spec:
    nodeName: node-a
    priorityClassName: high
    runtimeClassName: gone
    containers: [{name: app, image: 'nginx:1'}]
    volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]
  status: {phase: Running}
- apiVersion: v1
  kind: Pod
  metadata: {name: salary-run-1, namespace: payroll}
  spec: {nodeName: node-b, priorityClassName: hr-urgent, containers: [{name: app, image: 'example.com/salaries:1'}]}
  status: {phase: Running}
- apiVersion: v1
  kind: PersistentVolumeClaim
  metadata: {name: data, namespace: shop}
  spec: {volumeName: pv-shop, storageClassName: fast}
  status: {phase: Bound}
- apiVersion: v1
  kind: PersistentVolumeClaim
  metadata: {name: taken, namespace: shop}
  spec: {volumeName: pv-taken}
  status: {phase: Pending}
- apiVersion: rbac.authorization.k8s.io/v1
  kind: RoleBinding
  metadata: {name: admins, namespace: shop}
  roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: admin}
  subjects: [{kind: User, name: ann}]
- {apiVersion: example.com/v1, kind: Widget, metadata: {name: w, namespace: shop}, spec: {issuerRef: {kind: ClusterIssuer, name: public}}}
- {apiVersion: example.com/v1, kind: Salary, metadata: {name: s, namespace: payroll}}

- apiVersion: v1
  kind: Node
  metadata:
    name: node-a
    labels: {want: kept, zone: a, tenant: payroll, node-role.kubernetes.io/payroll: '', storage: ssd}
    annotations:
      kubectl.kubernetes.io/last-applied-configuration: '{"metadata":{"labels":{"owner":"hr-team"}}}'
      example.com/last-evicted: salary-run-1
      example.com/owner: AcmePayroll
      payroll.example.com/key: hr-key
    managedFields: [{manager: hr-operator, fieldsV1: {'f:metadata': {'f:labels': {'f:hr-only': {}}}}}]
  spec:
    taints: [{key: dedicated, value: payrolldb, effect: PreferNoSchedule}]
  status:
    conditions: [{type: Ready, status: 'True'}, {type: Deadlock, status: 'False', message: pod hr-x in shop-payroll hung}]
    images:
    - names: ['docker.io/library/nginx:1', 'example.com/hr-proxy:1']
    - names: ['example.com/salaries:1']
    volumesInUse: [kubernetes.io/csi/disk.example.com^vol-1, kubernetes.io/csi/disk.example.com^hr-vol]
    volumesAttached: [{name: kubernetes.io/csi/disk.example.com^vol-1}, {name: kubernetes.io/aws-ebs/hr-vol}]
- {apiVersion: v1, kind: Node, metadata: {name: node-b}}
- {apiVersion: v1, kind: Node, metadata: {name: payroll-pool-1}}
- {apiVersion: storage.k8s.io/v1, kind: CSINode, metadata: {name: node-a, labels: {want: kept}}}
- {apiVersion: storage.k8s.io/v1, kind: CSINode, metadata: {name: node-b}}

- apiVersion: v1
  kind: PersistentVolume
  metadata: {name: pv-shop, labels: {want: kept}}
  spec:
    claimRef: {namespace: shop, name: data}
    csi: {driver: disk.example.com, volumeHandle: vol-1, nodeStageSecretRef: {namespace: storage, name: hr-keys}}
- {apiVersion: v1, kind: PersistentVolume, metadata: {name: pv-taken, labels: {want: kept}}, spec: {claimRef: {namespace: payroll, name: salaries, uid: hr-uid}}}
- {apiVersion: v1, kind: PersistentVolume, metadata: {name: pv-released, labels: {want: kept}}, spec: {claimRef: {namespace: shop, name: old}}}
- {apiVersion: v1, kind: PersistentVolume, metadata: {name: pv-spare}, spec: {storageClassName: slow}}
- apiVersion: v1
  kind: PersistentVolume
  metadata: {name: pv-other}
  spec: {claimRef: {namespace: payroll, name: data}, csi: {nodeStageSecretRef: {namespace: shop, name: keys}}}
- {apiVersion: storage.k8s.io/v1, kind: VolumeAttachment, metadata: {name: va-1, labels: {want: kept}}, spec: {nodeName: node-a, source: {persistentVolumeName: pv-shop}}}
- {apiVersion: storage.k8s.io/v1, kind: VolumeAttachment, metadata: {name: va-2}, spec: {nodeName: node-b, source: {persistentVolumeName: pv-taken}}}
- apiVersion: storage.k8s.io/v1
  kind: StorageClass
  metadata: {name: fast, labels: {want: kept}}
  provisioner: disk.example.com
  parameters: {csi.storage.k8s.io/provisioner-secret-namespace: payroll, csi.storage.k8s.io/provisioner-secret-name: salaries}
- {apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: slow}}
- {apiVersion: storage.k8s.io/v1, kind: CSIDriver, metadata: {name: disk.example.com, labels: {want: kept}}}
- {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: high, labels: {want: kept}}}
- {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: hr-urgent}}
- {apiVersion: node.k8s.io/v1, kind: RuntimeClass, metadata: {name: hr-sandbox}}
- {apiVersion: networking.k8s.io/v1, kind: IPAddress, metadata: {name: 10.96.0.6, labels: {want: kept}}, spec: {parentRef: {namespace: shop, name: web}}}
- {apiVersion: networking.k8s.io/v1, kind: IPAddress, metadata: {name: 10.96.0.7}, spec: {parentRef: {namespace: payroll, name: db}}}

- apiVersion: rbac.authorization.k8s.io/v1
  kind: ClusterRole
  metadata: {name: admin, labels: {want: kept}}
  aggregationRule: {}
  rules:
  - {apiGroups: [storage.k8s.io], resources: [storageclasses], verbs: [get]}
  - {apiGroups: [hr-apps.example.org], resources: [salaries], verbs: [get]}
  - {apiGroups: [''], resources: [secrets], resourceNames: [salaries], verbs: [get]}
- {apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: payroll-reader, labels: {want: kept}}}
- {apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: hr-writer}}
- apiVersion: rbac.authorization.k8s.io/v1
  kind: ClusterRoleBinding
  metadata: {name: readers, labels: {want: kept}}
  roleRef: {kind: ClusterRole, name: payroll-reader}
  subjects:
  - {kind: ServiceAccount, namespace: payroll, name: salaries}
  - {kind: ServiceAccount, namespace: default, name: ci}
  - {kind: ServiceAccount, namespace: shop, name: web}
  - {kind: Group, name: 'system:serviceaccounts:hr-unlisted'}
  - {kind: User, name: hr-bob}
  - {kind: User, name: ann}
- apiVersion: rbac.authorization.k8s.io/v1
  kind: ClusterRoleBinding
  metadata: {name: writers}
  roleRef: {kind: ClusterRole, name: hr-writer}
  subjects: [{kind: ServiceAccount, namespace: payroll, name: web}]
- {apiVersion: certificates.k8s.io/v1, kind: CertificateSigningRequest, metadata: {name: csr-1}, spec: {username: 'system:serviceaccount:payroll:web'}}

- apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingWebhookConfiguration
  metadata: {name: policy, labels: {want: kept}}
  webhooks:
  - name: all.example.com
    clientConfig: {caBundle: hr-certificate, service: {namespace: payroll, name: salaries, path: /salaries}}
    namespaceSelector:
      matchExpressions:
      - {key: kubernetes.io/metadata.name, operator: NotIn, values: [hr-gone]}
      - {key: team, operator: In, values: [retail, hr-team]}
    matchConditions: [{name: c, expression: 'request.namespace != "payroll"'}]
    rules: [{apiGroups: [''], resources: [pods], operations: [CREATE]}]
  - name: hr-only.example.com
    namespaceSelector: {matchLabels: {team: hr-team}}
    rules: [{apiGroups: ['*'], resources: ['*']}]
- apiVersion: admissionregistration.k8s.io/v1
  kind: MutatingWebhookConfiguration
  metadata: {name: others}
  webhooks:
  - {name: a.example.com, rules: [{apiGroups: [example.com], resources: [salaries]}]}
  - {name: b.example.com, objectSelector: {matchLabels: {app: salaries}}, rules: [{apiGroups: [''], resources: [pods]}]}
- {apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicy, metadata: {name: limits, labels: {want: kept}}}
- {apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicyBinding, metadata: {name: limits, labels: {want: kept}}, spec: {policyName: limits}}
- apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingAdmissionPolicyBinding
  metadata: {name: strict}
  spec: {policyName: limits, matchResources: {namespaceSelector: {matchLabels: {team: hr-team}}}}

- {apiVersion: apiregistration.k8s.io/v1, kind: APIService, metadata: {name: v1.example.com, labels: {want: kept}}}
- {apiVersion: apiregistration.k8s.io/v1, kind: APIService, metadata: {name: v1.hr-apps.example.org}}
- apiVersion: apiextensions.k8s.io/v1
  kind: CustomResourceDefinition
  metadata: {name: widgets.example.com, labels: {want: kept}}
  spec: {group: example.com, names: {kind: Widget, plural: widgets}, conversion: {webhook: {clientConfig: {url: 'https://salaries.hr-hooks.svc/'}}}}
- {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: salaries.example.com}, spec: {group: example.com, names: {kind: Salary, plural: salaries}}}
- {apiVersion: example.com/v1, kind: ClusterIssuer, metadata: {name: public, labels: {want: kept}}}
- {apiVersion: example.com/v1, kind: ClusterIssuer, metadata: {name: hr-private}}
- apiVersion: example.com/v1
  kind: Tenancy
  metadata: {name: all, labels: {want: kept}}
  spec:
    namespaces: [shop, hr-future]
    quotas: {shop: {owner: ann}, payroll: {owner: hr-bob}}
    teams: [{name: payroll, owner: hr-bob}]
- {apiVersion: project.openshift.io/v1, kind: Project, metadata: {name: shop, labels: {want: kept}}}
- {apiVersion: project.openshift.io/v1, kind: Project, metadata: {name: payroll}}

- {apiVersion: v1, kind: Pod, metadata: {name: tool, namespace: default}, spec: {nodeName: node-a}, status: {phase: Running}}
- {apiVersion: v1, kind: Event, metadata: {name: e1, namespace: default}, involvedObject: {kind: Node, name: node-a}, message: evicting payroll/salaries}
- {apiVersion: v1, kind: Event, metadata: {name: e2, namespace: default}, involvedObject: {kind: PersistentVolume, name: pv-other}, message: hr-disk failed}
- {apiVersion: v1, kind: Event, metadata: {name: e3, namespace: default}, involvedObject: {kind: Pod, namespace: default, name: tool}}
