# Keeps two weeks of history on a volume. See "In the cluster" in history.md.
apiVersion: v1
kind: Namespace
metadata:
  name: cmt
  labels: {pod-security.kubernetes.io/enforce: restricted}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: cmt, namespace: cmt}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: cmt-capture}
rules:
  # Not "get": on nodes/proxy that would allow running commands in any pod.
  - {apiGroups: ["*"], resources: ["*"], verbs: [list]}
  - {apiGroups: [""], resources: [namespaces], resourceNames: [kube-system], verbs: [get]}
  - {apiGroups: [""], resources: [pods/log], verbs: [get]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: cmt-capture}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: cmt-capture}
subjects:
  - {kind: ServiceAccount, name: cmt, namespace: cmt}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: history, namespace: cmt}
spec:
  accessModes: [ReadWriteOnce]
  resources: {requests: {storage: 10Gi}}
---
apiVersion: batch/v1
kind: CronJob
metadata: {name: capture, namespace: cmt}
spec:
  schedule: "*/5 * * * *"
  concurrencyPolicy: Forbid
  jobTemplate:
    spec:
      backoffLimit: 0 # the next run is the retry
      activeDeadlineSeconds: 1800
      template:
        spec:
          serviceAccountName: cmt
          restartPolicy: Never
          securityContext:
            runAsNonRoot: true
            runAsUser: 65532
            fsGroup: 65532
            seccompProfile: {type: RuntimeDefault}
          containers:
            - name: cmt
              image: registry.example.com/cmt:1
              command: [/cmt]
              args: [capture, /history/cluster.db, --keep, 14d]
              env:
                - name: CMT_REDACTION_KEY
                  valueFrom: {secretKeyRef: {name: cmt, key: key}}
                - {name: TMPDIR, value: /history}
              resources:
                requests: {cpu: 100m, memory: 256Mi}
              securityContext:
                allowPrivilegeEscalation: false
                readOnlyRootFilesystem: true
                capabilities: {drop: [ALL]}
              volumeMounts:
                - {name: history, mountPath: /history}
          volumes:
            - name: history
              persistentVolumeClaim: {claimName: history}
