package anonymize

import (
	"strings"

	"cmt/snapshot/redact/internal/ascii"
)

// domainOf returns the part of a host's name that an organisation registers, or
// "" if the name has one label.
func domainOf(host string) string {
	labels := strings.Split(host, ".")
	n := len(labels)
	switch {
	case n < 2:
		return ""
	case n > 2 && len(labels[n-1]) == len("uk") && secondLevels[labels[n-2]]:
		return strings.Join(labels[n-3:], ".")
	}
	return strings.Join(labels[n-2:], ".")
}

func lastLabel(name string) string { return name[strings.LastIndexByte(name, '.')+1:] }

// isTopLevel tells a common ending from a private one, which may be an organisation's name.
func isTopLevel(label string) bool {
	return len(label) == len("uk") || sureTopLevels[label] || likelyTopLevels[label]
}

var (
	// The endings that make a host's name of any dotted name, and those that do so
	// from three labels on. Many others also end the names of files and fields.
	sureTopLevels   = ascii.Words("com net org edu gov mil internal local localdomain lan corp intranet")
	likelyTopLevels = ascii.Words(`io co ai dev cloud tech biz example eu us uk de fr nl ch at be se dk fi es it
		cz ru cn jp kr au nz ca br`)
	// secondLevels come between an organisation and a country: acme.co.uk.
	secondLevels = ascii.Words("ac co com edu go gob gouv gov ne net or org")
	// fileEndings are no top levels.
	fileEndings = ascii.Words(`sock socket service yaml yml json xml conf cfg ini toml properties txt html log
		pem crt key js go jar`)
)

// publicDomains say nothing of whose cluster it is. Any that an analyzer reads
// must be here or in vendorDomains.
var publicDomains = ascii.Words(`cluster.local in-addr.arpa ip6.arpa localhost.localdomain kubernetes.io k8s.io
	x-k8s.io kb.io cncf.io docker.io quay.io gcr.io ghcr.io github.com golang.org apache.org java.net java.io
	gke.io k8s.aws openshift.io redhat.com redhat.io coreos.com operatorframework.io metal3.io kubevirt.io
	cattle.io k3s.io rke2.io rook.io longhorn.io openebs.io velero.io ovn.org projectcalico.org cilium.io
	metallb.io istio.io linkerd.io containo.us nginx.org envoyproxy.io knative.dev tekton.dev helm.sh fluxcd.io
	argoproj.io crossplane.io k14s.io keda.sh karpenter.sh kyverno.io gatekeeper.sh wgpolicyk8s.io
	openreports.io cert-manager.io external-secrets.io prometheus.io opentelemetry.io strimzi.io cnpg.io`)

// vendorDomains may hold a customer's hosts, but their API groups and labels
// mean the same in every cluster.
var vendorDomains = ascii.Words(`amazonaws.com aws.com azure.com microsoft.com windows.net google.com
	googleapis.com google.internal digitalocean.com oracle.com oraclecloud.com ibm.com alibabacloud.com
	hetzner.cloud openstack.org vmware.com nvidia.com amd.com intel.com netapp.io ceph.com min.io docker.com
	github.io gitlab.com rancher.io rancher.com suse.com tigera.io traefik.io nginx.com konghq.com
	cloudflare.com upbound.io hashicorp.com bitnami.com banzaicloud.com grafana.com datadoghq.com elastic.co
	mongodb.com`)

// publishingLabels start the names of a project's web sites.
var publishingLabels = ascii.Words(`www doc docs blog charts helm download downloads get releases support help
	access community wiki`)

// noHosts are what a field for hosts holds when it names none.
var noHosts = ascii.Words(`true false yes no on off none null nil auto any all default enabled disabled unknown
	unset empty string hidden loopback host hostname port svc local kubernetes http https tcp udp unix sha256
	sha512 eth0 v1 v2`)

// everydayWords may be a host's or a domain's name, but mean something else in
// most places. Each snapshot adds the names of its own fields.
var everydayWords = ascii.Words(`account admin agent alpha amd64 api app application apps arm64 audit auth back
	backend backup beta bound bridge broker build cache certificate client cloud cluster company compute config
	connection console container control control-plane controller core corp dashboard data database demo deploy
	dev development device directory disk dns docker domain driver edge error etcd event example exit external
	failed file frontend gateway global group health home image infra ingress internal intranet job kube kubelet
	lab leader linux live local login logs mail main manager master memory mesh metadata metrics mirror monitor
	monitoring mount mysql name network nginx node nodes oauth2 office operator origin path pending platform pod
	pods policy pool port portal postgres postgresql primary private probe prod production proxy public pull
	queue quota ready redis registry release replica request resource root route running sandbox scheduler
	search secondary secret secure server service services site smtp stable stage staging state status storage
	store svc system target task test testing timeout token upstream user v1 v2 version volume web webhook
	windows worker zone`)
