package rules_test

import (
	"fmt"
	"strings"

	"cmt/analyze/triage"
)

// A fault is staged in a namespace of its own on a real control plane. It must
// give exactly one serious finding there, with Events and without.
type fault struct {
	namespace string
	rule      string
	severity  triage.Severity
	// message is a pattern for what the finding's message must say.
	message string
	objects []string
	// then lists kubectl commands to run once the objects have settled.
	then []string
	// onlyEvents marks a fault that leaves no trace in any object.
	onlyEvents bool
}

// workload makes one named app. Container and pod are further fields in YAML's flow style.
func workload(kind, spec, image, container, pod string) string {
	return fmt.Sprintf(`{apiVersion: apps/v1, kind: %s, metadata: {name: app}, spec: {selector: {matchLabels: {app: app}}, %s template: %s}}`,
		kind, spec, template(image, container, pod))
}

func template(image, container, pod string) string {
	return fmt.Sprintf(`{metadata: {labels: {app: app}}, spec: {%s containers: [{name: main, image: %q, %s}]}}`, pod, image, container)
}

func deployment(image, container, pod string) string {
	return workload("Deployment", "replicas: 2,", image, container, pod)
}

func plain(kind, name, fields string) string {
	apiVersion, kind, _ := strings.Cut(kind, " ")
	return fmt.Sprintf(`{apiVersion: %s, kind: %s, metadata: {name: %s}, %s}`, apiVersion, kind, name, fields)
}

// renamed gives a workload and its pods another name than app.
func renamed(name, object string) string { return strings.ReplaceAll(object, ": app}", ": "+name+"}") }

func service(spec string) string { return plain("v1 Service", "app", "spec: {"+spec+"}") }

func ingress(port, spec string) string {
	return plain("networking.k8s.io/v1 Ingress", "app", "spec: {"+spec+" defaultBackend: {service: {name: app, port: {"+port+"}}}}")
}

func claim(name, spec string) string {
	return plain("v1 PersistentVolumeClaim", name, "spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 5Gi}}, "+spec+"}")
}

// volume is for the claim "data" of the namespace of the same name.
func volume(name, spec string) string {
	return plain("v1 PersistentVolume", name, fmt.Sprintf(`spec: {accessModes: [ReadWriteOnce], capacity: {storage: 5Gi}, `+
		`csi: {driver: disk.example.com, volumeHandle: %[1]s}, claimRef: {namespace: %[1]s, name: data}, %s}`, name, spec))
}

func autoscaler(target string) string {
	return plain("autoscaling/v2 HorizontalPodAutoscaler", "app", "spec: {maxReplicas: 4, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: "+target+"}}")
}

func job(spec, image, container string) string {
	return plain("batch/v1 Job", "app", "spec: {"+spec+" template: "+template(image, container, "restartPolicy: Never,")+"}")
}

// webhook is asked about the pods of one namespace.
func webhook(namespace, serviceNamespace string) string {
	return plain("admissionregistration.k8s.io/v1 ValidatingWebhookConfiguration", namespace, fmt.Sprintf(`webhooks: [{name: %[1]s.example.com, `+
		`sideEffects: None, admissionReviewVersions: [v1], clientConfig: {service: {namespace: %[2]s, name: app}}, `+
		`namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: %[1]s}}, rules: [{operations: [CREATE], apiGroups: [""], apiVersions: [v1], resources: [pods]}]}]`,
		namespace, serviceNamespace))
}

func flux(kind, name, spec, ready, message string) string {
	group := map[string]string{"GitRepository": "source", "Kustomization": "kustomize"}[kind]
	return plain(group+".toolkit.fluxcd.io/v1 "+kind, name, fmt.Sprintf(`spec: {%s}, status: {conditions: [{type: Ready, status: %q, message: %q}]}`, spec, ready, message))
}

const (
	httpPort   = "ports: [{name: http, containerPort: 8080}],"
	toHTTP     = "selector: {app: app}, ports: [{port: 80, targetPort: http}]"
	mountsData = "volumes: [{name: data, persistentVolumeClaim: {claimName: data}}],"
	smallCPU   = "resources: {requests: {cpu: 50m}},"
	// expiredCertificate is replaced by one that is made when the fault is staged.
	expiredCertificate = "EXPIRED-CERTIFICATE"
)

var (
	web        = deployment("runs", httpPort, "")
	statefulOn = func(container, pod string) string {
		return workload("StatefulSet", "replicas: 2,", "runs", container, pod)
	}
	oneReplica = func(image, pod string) string { return workload("Deployment", "replicas: 1,", image, "", pod) }
)

var faults = []fault{
	{namespace: "no-configmap", rule: "configmap-missing", severity: triage.Critical, message: `ConfigMap settings is missing \(there is: setings\)`, objects: []string{
		deployment("runs", httpPort+"envFrom: [{configMapRef: {name: settings}}]", ""), plain("v1 ConfigMap", "setings", ""), service(toHTTP), ingress("number: 80", ""),
	}},
	{namespace: "no-secret", rule: "secret-missing", severity: triage.Critical, message: "Secret tls is missing", objects: []string{
		deployment("runs", "volumeMounts: [{name: v, mountPath: /v}]", "volumes: [{name: v, secret: {secretName: tls}}],"),
	}},
	{namespace: "no-key", rule: "key-missing", severity: triage.Critical, message: `Secret db has no key password \(there is: passwd\)`, objects: []string{
		deployment("runs", "env: [{name: P, valueFrom: {secretKeyRef: {name: db, key: password}}}]", ""), plain("v1 Secret", "db", "stringData: {passwd: x}"),
	}},
	{
		namespace: "deleted-configmap", rule: "configmap-missing", severity: triage.Warning, message: "settings is missing; the next pod",
		objects: []string{plain("v1 ConfigMap", "settings", ""), deployment("runs", "envFrom: [{configMapRef: {name: settings}}]", "")},
		then:    []string{"delete configmap settings"},
	},
	{namespace: "projected-key", rule: "key-missing", severity: triage.Critical, message: "ConfigMap conf has no key app.ini", objects: []string{
		statefulOn("volumeMounts: [{name: v, mountPath: /v}]", "volumes: [{name: v, projected: {sources: [{configMap: {name: conf, items: [{key: app.ini, path: a}]}}]}}],"),
		plain("v1 ConfigMap", "conf", "data: {other: x}"),
	}},
	{namespace: "init-secret", rule: "secret-missing", severity: triage.Critical, message: "Secret env is missing", objects: []string{
		workload("DaemonSet", "", "runs", "", "initContainers: [{name: i, image: completes, envFrom: [{secretRef: {name: env}}]}],"),
	}},
	{namespace: "job-configmap", rule: "configmap-missing", severity: triage.Warning, message: "ConfigMap input is missing$", objects: []string{
		job("", "completes", "envFrom: [{configMapRef: {name: input}}]"),
	}},
	{namespace: "job-image", rule: "image-pull", severity: triage.Warning, message: "unpullable:3", objects: []string{job("", "example.com/unpullable:3", "")}},
	{namespace: "bare-oom", rule: "oom-killed", severity: triage.Critical, message: `OOMKilled \(\d+ restarts\); it has no memory limit`, objects: []string{
		plain("v1 Pod", "app", "spec: {containers: [{name: main, image: oom}]}"),
	}},
	{namespace: "bad-tag", rule: "image-pull", severity: triage.Critical, message: "example.com/unpullable:9", objects: []string{deployment("example.com/unpullable:9", "", "")}},
	{namespace: "no-pull-secret", rule: "image-pull", severity: triage.Critical, message: "pull Secret registry is missing", objects: []string{
		deployment("example.com/private:1", "", "imagePullSecrets: [{name: registry}],"),
	}},
	{namespace: "crash", rule: "crash-loop", severity: triage.Critical, message: `container main exits 3: FATAL: no database`, objects: []string{
		deployment("example.com/fatal:1", httpPort, ""), service(toHTTP), plain("policy/v1 PodDisruptionBudget", "app", "spec: {minAvailable: 1, selector: {matchLabels: {app: app}}}"),
	}},
	{namespace: "init-crash", rule: "crash-loop", severity: triage.Critical, message: "init container schema exits 1", objects: []string{
		deployment("runs", "", "initContainers: [{name: schema, image: crashes}],"),
	}},
	{namespace: "sidecar-crash", rule: "crash-loop", severity: triage.Critical, message: "sidecar proxy exits 1", objects: []string{
		deployment("runs", "", "initContainers: [{name: proxy, image: crashes, restartPolicy: Always}],"),
	}},
	{namespace: "oom", rule: "oom-killed", severity: triage.Critical, message: "OOMKilled at its memory limit of 64Mi", objects: []string{
		deployment("oom", "resources: {limits: {memory: 64Mi}}", ""),
	}},
	{namespace: "unready", rule: "probe-fails", severity: triage.Critical, message: `readiness probe \(GET :9090/ready\).*declares only port 8080`, objects: []string{
		deployment("not-ready", httpPort+"readinessProbe: {httpGet: {path: /ready, port: 9090}}", ""), service(toHTTP),
	}},
	{namespace: "not-live", rule: "probe-kills", severity: triage.Critical, message: `liveness probe \(TCP :8080\)`, objects: []string{
		deployment("fails-liveness", "livenessProbe: {tcpSocket: {port: 8080}}", ""),
	}},
	{namespace: "gated", rule: "scheduling-gated", severity: triage.Critical, message: "example.com/approval", objects: []string{
		deployment("runs", "", "schedulingGates: [{name: example.com/approval}],"),
	}},
	{
		namespace: "evicted", rule: "pod-evicted", severity: triage.Warning, message: "evicted .* ephemeral-storage", objects: []string{oneReplica("runs", "")},
		then: []string{`patch POD --subresource status -p {"status":{"phase":"Failed","reason":"Evicted","message":"low␣on␣ephemeral-storage"}}`},
	},

	{namespace: "too-large", rule: "unschedulable", severity: triage.Critical, message: "asks for 64 CPU", objects: []string{deployment("runs", "resources: {requests: {cpu: 64}}", "")}},
	{namespace: "no-such-node", rule: "unschedulable", severity: triage.Critical, message: "disk=ssd", objects: []string{deployment("runs", "", "nodeSelector: {disk: ssd},")}},
	{namespace: "tainted", rule: "unschedulable", severity: triage.Critical, message: "taint accelerator", objects: []string{deployment("runs", "", "nodeSelector: {pool: gpu},")}},
	{namespace: "host-port", rule: "unschedulable", severity: triage.Warning, message: "host port 8443", objects: []string{
		workload("Deployment", "replicas: 3,", "runs", "ports: [{containerPort: 8443, hostPort: 8443}]", ""),
	}},
	{namespace: "anti-affinity", rule: "unschedulable", severity: triage.Warning, message: "anti-affinity", objects: []string{
		workload("Deployment", "replicas: 3,", "runs", "", "affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: "+
			"[{topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: app}}}]}},"),
	}},
	{namespace: "no-scheduler", rule: "scheduler-down", severity: triage.Critical, message: "scheduler custom", objects: []string{oneReplica("runs", "schedulerName: custom,")}},

	{namespace: "quota-claims", rule: "quota-exceeded", severity: triage.Critical, message: "requests.storage used, and the next claim needs 5Gi", objects: []string{
		plain("v1 ResourceQuota", "team", "spec: {hard: {requests.storage: 1Gi}}"),
		workload("StatefulSet", "volumeClaimTemplates: [{metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 5Gi}}}}],", "runs", "", ""),
	}},
	{namespace: "quota-sets", rule: "quota-exceeded", severity: triage.Critical, message: "count/replicasets.apps", objects: []string{
		plain("v1 ResourceQuota", "team", "spec: {hard: {count/replicasets.apps: 0}}"), web,
	}},
	{namespace: "job-account", rule: "service-account-missing", severity: triage.Warning, message: "ServiceAccount robot is missing$", objects: []string{
		plain("batch/v1 Job", "app", "spec: {template: "+template("completes", "", "restartPolicy: Never, serviceAccountName: robot,")+"}"),
	}},
	{namespace: "hook-parked", rule: "webhook-down", severity: triage.Critical, message: "Deployment app is scaled to zero", objects: []string{
		webhook("hook-parked", "hook-parked"), workload("Deployment", "replicas: 0,", "runs", "", ""), service("selector: {app: app}, ports: [{port: 443}]"),
		renamed("once", job("", "completes", "")),
	}},
	{namespace: "quota", rule: "quota-exceeded", severity: triage.Warning, message: "ResourceQuota team .* 50m of 70m requests.cpu used", objects: []string{
		plain("v1 ResourceQuota", "team", "spec: {hard: {requests.cpu: 70m}}"), statefulOn(smallCPU, ""),
	}},
	{namespace: "quota-wants-limits", rule: "quota-exceeded", severity: triage.Critical, message: "limits.memory", objects: []string{
		plain("v1 ResourceQuota", "team", "spec: {hard: {limits.memory: 1Gi}}"), web, service(toHTTP),
	}},
	{namespace: "limit-range", rule: "limit-range-violated", severity: triage.Warning, message: "LimitRange small .* memory limit of 2Gi, and the maximum is 1Gi", objects: []string{
		plain("v1 LimitRange", "small", "spec: {limits: [{type: Container, max: {memory: 1Gi}}]}"), job("", "completes", "resources: {limits: {memory: 2Gi}}"),
	}},
	{namespace: "pod-security", rule: "pod-security-violated", severity: triage.Critical, message: `PodSecurity "baseline".*privileged`, objects: []string{
		`{apiVersion: v1, kind: Namespace, metadata: {name: pod-security, labels: {pod-security.kubernetes.io/enforce: baseline}}}`,
		workload("DaemonSet", "", "runs", "securityContext: {privileged: true}", ""),
	}},
	{namespace: "no-account", rule: "service-account-missing", severity: triage.Critical, message: "ServiceAccount robot", objects: []string{statefulOn("", "serviceAccountName: robot,")}},
	{namespace: "no-priority", rule: "priority-class-missing", severity: triage.Critical, message: "PriorityClass urgent is missing$", objects: []string{deployment("runs", "", "priorityClassName: urgent,")}},
	{namespace: "no-runtime", rule: "runtime-class-missing", severity: triage.Critical, message: "RuntimeClass sandbox", objects: []string{deployment("runs", "", "runtimeClassName: sandbox,")}},
	{namespace: "hook-gone", rule: "service-missing", severity: triage.Critical, message: "Service app is missing; webhook hook-gone.example.com", objects: []string{
		webhook("hook-gone", "hook-gone"), statefulOn("", ""),
	}},
	// The next two are one fault.
	{namespace: "hook-server", rule: "oom-killed", severity: triage.Critical, message: "OOMKilled.*webhook hooked.example.com", objects: []string{
		deployment("oom", httpPort, ""), service("selector: {app: app}, ports: [{port: 443, targetPort: http}]"),
	}},
	{namespace: "hooked", rule: "oom-killed", severity: triage.Critical, message: "webhook hooked.example.com", objects: []string{webhook("hooked", "hook-server"), web}},

	{
		namespace: "bad-rollout", rule: "crash-loop", severity: triage.Warning, message: "changed the image from runs to crashes, and revision 1 still serves",
		objects: []string{web, service(toHTTP)}, then: []string{"set image deploy/app main=crashes"},
	},
	{
		namespace: "stalled", rule: "workload-unavailable", severity: triage.Warning, message: "rollout stalled: revision 2 changed the image",
		objects: []string{workload("Deployment", "replicas: 2, progressDeadlineSeconds: 15,", "runs", "", "")}, then: []string{"set image deploy/app main=creating"},
	},
	{namespace: "ordinal", rule: "crash-loop", severity: triage.Critical, message: "stuck on app-0", objects: []string{workload("StatefulSet", "replicas: 3,", "crashes", "", "")}},
	{namespace: "daemon-gap", rule: "unschedulable", severity: triage.Warning, message: "memory.*no ready pod on worker-2", objects: []string{
		workload("DaemonSet", "", "runs", "resources: {requests: {memory: 20Gi}}", ""),
	}},
	{namespace: "job", rule: "job-failed", severity: triage.Warning, message: "exits 1.*backoff limit of 0", objects: []string{job("backoffLimit: 0,", "crashes", "")}},
	{
		namespace: "cron-missed", rule: "cronjob-missed", severity: triage.Warning, message: "missed its schedule.*startingDeadlineSeconds",
		objects: []string{plain("batch/v1 CronJob", "app", `spec: {schedule: "0 0 1 1 *", startingDeadlineSeconds: 10, jobTemplate: {spec: {template: `+
			template("completes", "", "restartPolicy: Never,")+"}}}")},
		then: []string{`patch cronjob/app --subresource status -p {"status":{"lastScheduleTime":"2020-01-01T00:00:00Z"}}`},
	},
	{
		namespace: "cron-failed", rule: "job-failed", severity: triage.Warning, message: "exits 1",
		objects: []string{plain("batch/v1 CronJob", "app", `spec: {schedule: "0 0 29 2 *", failedJobsHistoryLimit: 3, jobTemplate: {spec: {backoffLimit: 0, template: `+
			template("crashes", "", "restartPolicy: Never,")+"}}}")},
		then: []string{"create job one --from cronjob/app", "create job two --from cronjob/app"},
	},
	{namespace: "hpa-target", rule: "autoscaler-without-target", severity: triage.Warning, message: `Deployment ap, is missing \(there is: app\)`, objects: []string{web, autoscaler("ap")}},
	{namespace: "hpa-requests", rule: "autoscaler-without-requests", severity: triage.Warning, message: "no cpu request", objects: []string{web, autoscaler("app")}},
	{namespace: "hpa-metrics", rule: "autoscaler-without-metrics", severity: triage.Warning, message: "metrics.k8s.io", objects: []string{deployment("runs", smallCPU, ""), autoscaler("app")}},
	{namespace: "budget", rule: "budget-blocks-drain", severity: triage.Warning, message: "minAvailable is 2, of 2 pods", objects: []string{
		web, plain("policy/v1 PodDisruptionBudget", "app", "spec: {minAvailable: 2, selector: {matchLabels: {app: app}}}"),
	}},
	{namespace: "two-budgets", rule: "budget-blocks-drain", severity: triage.Warning, message: "PodDisruptionBudgets a, b block", objects: []string{
		web, plain("policy/v1 PodDisruptionBudget", "a", "spec: {minAvailable: 1, selector: {}}"), plain("policy/v1 PodDisruptionBudget", "b", "spec: {maxUnavailable: 1, selector: {}}"),
	}},
	{namespace: "bare-budget", rule: "budget-blocks-drain", severity: triage.Warning, message: "no controller", objects: []string{
		plain("v1 Pod", "app", "spec: {containers: [{name: main, image: runs}]}"), plain("policy/v1 PodDisruptionBudget", "app", "spec: {maxUnavailable: 1, selector: {}}"),
	}},

	{namespace: "selector", rule: "selector-matches-nothing", severity: triage.Critical, message: `selector name=app .* \(nearest: app=app\)`, objects: []string{
		web, service("selector: {name: app}, ports: [{port: 80}]"),
	}},
	{namespace: "port-name", rule: "target-port-missing", severity: triage.Critical, message: "target port web.*8080 http", objects: []string{
		web, service("selector: {app: app}, ports: [{port: 80, targetPort: web}]"), ingress("number: 80", ""),
	}},
	{namespace: "port-number", rule: "target-port-missing", severity: triage.Warning, message: "target port 9090", objects: []string{
		web, service("selector: {app: app}, ports: [{port: 80, targetPort: 9090}]"),
	}},
	{namespace: "no-backend", rule: "service-missing", severity: triage.Critical, message: "Service app is missing", objects: []string{ingress("number: 80", "")}},
	{namespace: "backend-port", rule: "backend-port-missing", severity: triage.Critical, message: "port 8080 of Service app", objects: []string{web, service(toHTTP), ingress("number: 8080", "")}},
	{namespace: "no-class", rule: "ingress-class-missing", severity: triage.Critical, message: "IngressClass nginx", objects: []string{
		web, service(toHTTP), ingress("number: 80", "ingressClassName: nginx,"),
	}},
	{namespace: "no-tls", rule: "secret-missing", severity: triage.Warning, message: "Secret cert is missing$", objects: []string{
		web, service(toHTTP), ingress("number: 80", "tls: [{secretName: cert}],"),
	}},
	{namespace: "expired", rule: "certificate-expiry", severity: triage.Critical, message: "shop.example in Secret cert expired", objects: []string{
		web, service(toHTTP), ingress("number: 80", "tls: [{secretName: cert}],"),
		plain("v1 Secret", "cert", "type: kubernetes.io/tls, data: {tls.key: eA==, tls.crt: "+expiredCertificate+"}"),
	}},
	{namespace: "route", rule: "service-missing", severity: triage.Critical, message: "Service api is missing", objects: []string{
		plain("gateway.networking.k8s.io/v1 HTTPRoute", "app", "spec: {rules: [{backendRefs: [{name: api, port: 80}]}]}"),
	}},
	{namespace: "gateway", rule: "gateway-class-missing", severity: triage.Critical, message: "GatewayClass edge is missing", objects: []string{
		plain("gateway.networking.k8s.io/v1 Gateway", "app", "spec: {gatewayClassName: edge}"),
	}},
	{namespace: "balancer", rule: "load-balancer-pending", severity: triage.Warning, message: "load balancer", objects: []string{web, service(toHTTP + ", type: LoadBalancer")}},
	{namespace: "dns", rule: "dns-down", severity: triage.Critical, message: "DNS is down", objects: []string{
		strings.ReplaceAll(strings.Replace(workload("Deployment", "replicas: 0,", "runs", "", ""), "name: app", "name: coredns", 1), "app: app", "k8s-app: kube-dns"),
	}},

	{namespace: "no-claim", rule: "claim-missing", severity: triage.Critical, message: "PersistentVolumeClaim data is missing", objects: []string{oneReplica("runs", mountsData)}},
	{namespace: "no-storage-class", rule: "storage-class-missing", severity: triage.Critical, message: "StorageClass fast is missing", objects: []string{
		claim("data", "storageClassName: fast"), oneReplica("runs", mountsData),
	}},
	{namespace: "no-default-class", rule: "claim-pending", severity: triage.Critical, message: "none is the default", objects: []string{claim("data", ""), oneReplica("runs", mountsData)}},
	{namespace: "no-provisioner", rule: "claim-pending", severity: triage.Warning, message: "provisioner disk.example.com", objects: []string{claim("data", "storageClassName: cloud")}},
	{namespace: "no-local-volume", rule: "unschedulable", severity: triage.Critical, message: "data", objects: []string{claim("data", "storageClassName: local"), oneReplica("runs", mountsData)}},
	{namespace: "zone", rule: "unschedulable", severity: triage.Critical, message: "zone", objects: []string{
		volume("zone", "nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: topology.kubernetes.io/zone, operator: In, values: [z]}]}]}}"),
		claim("data", `storageClassName: ""`), oneReplica("runs", mountsData),
	}},
	{
		namespace: "lost", rule: "volume-missing", severity: triage.Critical, message: "PersistentVolume lost is missing; claim data is Lost",
		objects: []string{volume("lost", ""), claim("data", `storageClassName: ""`)},
		then:    []string{"delete pv lost --wait=false", `patch pv lost -p {"metadata":{"finalizers":null}}`},
	},
	{
		namespace: "attach", rule: "volume-attachment", severity: triage.Critical, message: "cannot be attached to node worker-1: disk is busy",
		objects: []string{
			volume("attach", ""), claim("data", `storageClassName: ""`), oneReplica("creating", mountsData+"nodeName: worker-1,"),
			plain("storage.k8s.io/v1 VolumeAttachment", "attach", "spec: {attacher: disk.example.com, nodeName: worker-1, source: {persistentVolumeName: attach}}"),
		},
		then: []string{`patch volumeattachment attach --subresource status -p {"status":{"attachError":{"message":"disk␣is␣busy"}}}`},
	},
	{namespace: "multi-attach", rule: "volume-multi-attach", severity: triage.Critical, message: "data is ReadWriteOnce and in use on node worker-2", objects: []string{
		volume("multi-attach", ""), claim("data", `storageClassName: ""`), oneReplica("creating", mountsData+"nodeName: worker-1,"),
		plain("v1 Pod", "holder", "spec: {"+mountsData+" nodeName: worker-2, containers: [{name: main, image: runs}]}"),
	}},
	{
		namespace: "mount", rule: "pod-not-set-up", severity: triage.Critical, message: "hostPath type check failed", onlyEvents: true,
		objects: []string{
			plain("v1 Pod", "app", "spec: {containers: [{name: main, image: creating}]}"),
			plain("v1 Event", "mount", "type: Warning, reason: FailedMount, message: hostPath type check failed, involvedObject: {kind: Pod, namespace: mount, name: app}"),
		},
	},

	// The node is killed after the commands, and the second replica finds no other.
	{namespace: "dead-node", rule: "node-not-ready", severity: triage.Critical, message: "^the kubelet on node edge-1 stopped reporting; no other node has pool=edge$", objects: []string{
		deployment("runs", httpPort, "nodeSelector: {pool: edge}, tolerations: [{key: edge}],"), service(toHTTP), ingress("number: 80", ""),
	}},
	{
		namespace: "pressure", rule: "node-pressure", severity: triage.Warning, message: "full-1 is short of disk space: DiskPressure",
		objects: []string{oneReplica("runs", "nodeSelector: {pool: full}, tolerations: [{key: full}],")},
		then: []string{
			`patch node full-1 --subresource status -p {"status":{"conditions":[{"type":"DiskPressure","status":"True"}]}}`,
			`wait node full-1 --for jsonpath={.spec.taints[1]}`, "scale deploy/app --replicas 2",
		},
	},
	{
		namespace: "broken-api", rule: "apiservice-unavailable", severity: triage.Critical, message: "v1.broken.example.com is unavailable.*namespace broken-api",
		objects: []string{plain("apiregistration.k8s.io/v1 APIService", "v1.broken.example.com", `spec: {group: broken.example.com, version: v1, `+
			`groupPriorityMinimum: 1, versionPriority: 1, insecureSkipTLSVerify: true, service: {namespace: kube-public, name: parked}}`)},
		then: []string{"delete namespace broken-api --wait=false"},
	},
	{namespace: "leader", rule: "leader-lease-stale", severity: triage.Warning, message: "operator-1 last renewed", objects: []string{
		plain("coordination.k8s.io/v1 Lease", "operator", `spec: {holderIdentity: operator-1, leaseDurationSeconds: 15, renewTime: "2020-01-01T00:00:00.000000Z"}`),
	}},
	{
		namespace: "finalizer", rule: "deletion-stuck", severity: triage.Warning, message: "finalizer example.com/backup",
		objects: []string{plain("v1 ConfigMap", "old, finalizers: [example.com/backup]", "")}, then: []string{"delete configmap old --wait=false"},
	},
	{namespace: "flux", rule: "resource-degraded", severity: triage.Warning, message: "GitRepository fleet: .*authentication required", objects: []string{
		flux("GitRepository", "fleet", "", "False", "authentication required"),
		flux("Kustomization", "infra", "sourceRef: {kind: GitRepository, name: fleet}", "False", "Source artifact not found"),
		flux("Kustomization", "apps", "sourceRef: {kind: GitRepository, name: fleet}, dependsOn: [{name: infra}]", "False", "dependency 'flux/infra' is not ready"),
	}},
	{namespace: "crossplane", rule: "resource-degraded", severity: triage.Warning, message: "Bucket leaf: .*access denied", objects: []string{
		plain("example.com/v1 Bucket", "leaf", `status: {conditions: [{type: Synced, status: "False", reason: ReconcileError, message: access denied}]}`),
		plain("example.com/v1 Bucket", "composite", `spec: {resourceRefs: [{apiVersion: example.com/v1, kind: Bucket, name: leaf}]}, `+
			`status: {conditions: [{type: Ready, status: "False", reason: Unavailable, message: "Unready resources: leaf"}]}`),
	}},
}

// healthy is odd but legitimate, and must give no serious finding.
var healthy = []string{
	deployment("example.com/restarted:1", httpPort+"envFrom: [{configMapRef: {name: absent, optional: true}}]", "imagePullSecrets: [{name: absent}],"),
	service(toHTTP), ingress("number: 80", ""),
	renamed("parked", workload("Deployment", "replicas: 0,", "runs", "envFrom: [{secretRef: {name: absent}}]", "")),
	plain("v1 Service", "parked", "spec: {selector: {app: parked}, ports: [{port: 443}]}"),
	plain("v1 Service", "manual", "spec: {ports: [{port: 80}]}"),
	plain("v1 Service", "external", "spec: {type: ExternalName, externalName: db.example}"),
	plain("v1 Service", "metrics", "spec: {selector: {app: app}, ports: [{name: a, port: 80, targetPort: 8080}, {name: b, port: 9100}]}"),
	renamed("starting", deployment("creating", httpPort, "")),
	plain("v1 Service", "starting", "spec: {selector: {app: starting}, ports: [{port: 80, targetPort: http}]}"),
	claim("later", "storageClassName: local"),
	renamed("done", job("", "completes", "")),
	renamed("suspended", job("suspend: true,", "crashes", "")),
	plain("batch/v1 CronJob", "paused", `spec: {schedule: "* * * * *", suspend: true, jobTemplate: {spec: {template: `+template("crashes", "", "restartPolicy: Never,")+"}}}"),
	plain("policy/v1 PodDisruptionBudget", "app", "spec: {maxUnavailable: 1, selector: {matchLabels: {app: app}}}"),
	plain("rbac.authorization.k8s.io/v1 RoleBinding", "dangling", "roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: absent}"),
	flux("GitRepository", "config", "", "True", "stored"),
}
