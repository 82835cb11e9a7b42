package graph

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"cmt/snapshot"
)

// ephemeralClaim names the claim that is made for a pod's ephemeral volume.
func ephemeralClaim(ref *reference, volume gjson.Result, pod snapshot.Borrowed) {
	if ref.name = pod.Name + "-" + ref.name; !volume.Get("ephemeral").IsObject() {
		ref.name = ""
	}
}

// optionalOnceBound is for what a claim needs only until it has its volume.
func optionalOnceBound(ref *reference, _ gjson.Result, claim snapshot.Borrowed) {
	ref.Optional = claim.Get("spec.volumeName").Str != ""
}

// looseWithoutWeight is for a backend, which gets no traffic at a weight of zero.
func looseWithoutWeight(ref *reference, backend gjson.Result, _ snapshot.Borrowed) {
	ref.Loose = backend.Get("weight").Raw == "0"
}

func azureSecretNamespace(ref *reference, source gjson.Result, volume snapshot.Borrowed) {
	ref.namespace = cmp.Or(source.Get("secretNamespace").Str, ref.namespace, volume.Get("spec.claimRef.namespace").Str)
}

// clusterDNSName reads "NAME.NAMESPACE.svc.cluster.local". Any other name is outside.
func clusterDNSName(ref *reference, _ gjson.Result, _ snapshot.Borrowed) {
	parts := strings.Split(strings.TrimSuffix(strings.TrimSuffix(ref.name, "."), ".cluster.local"), ".")
	if ref.name = ""; len(parts) == 3 && parts[2] == "svc" {
		ref.name, ref.namespace = parts[0], parts[1]
	}
}

// withNamespace reads "NAMESPACE/NAME".
func withNamespace(ref *reference, _ gjson.Result, _ snapshot.Borrowed) {
	ref.namespace, ref.name, _ = strings.Cut(ref.name, "/")
}

// inventoryID reads "NAMESPACE_NAME_GROUP_KIND", in which "__" is a name's colon.
func inventoryID(ref *reference, _ gjson.Result, _ snapshot.Borrowed) {
	parts := strings.Split(ref.name, "_")
	if ref.name = ""; len(parts) >= 4 {
		last := len(parts) - 1
		ref.namespace, ref.name = parts[0], strings.ReplaceAll(strings.Join(parts[1:last-1], "_"), "__", ":")
		ref.kind = snapshot.Canonical(kind{Group: parts[last-1], Kind: parts[last]})
	}
}

// fluxRelease names the Helm release that a HelmRelease installs.
func fluxRelease(ref *reference, _ gjson.Result, o snapshot.Borrowed) {
	if target := o.Get("spec.targetNamespace").Str; target != "" {
		ref.namespace, ref.name = target, target+"-"+ref.name
	}
	ref.name = cmp.Or(o.Get("spec.releaseName").Str, ref.name)
}

func externalSecretTarget(ref *reference, _ gjson.Result, o snapshot.Borrowed) {
	ref.name = cmp.Or(o.Get("spec.target.name").Str, ref.name)
}
