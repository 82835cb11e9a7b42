package catalog

import (
	_ "embed"
	"maps"
	"slices"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/runtime/schema"
)

//go:embed builtin.txt
var builtinTable string

// Builtin returns the types of Kubernetes itself, for sources with no discovery. The
// caller must not modify them.
func Builtin() Catalog { return slices.Clip(parseBuiltin()) }

var parseBuiltin = sync.OnceValue(func() Catalog {
	list := func(cell string) []string {
		if cell == "-" {
			return nil
		}
		return strings.Split(cell, ",")
	}
	var c Catalog
	for line := range strings.Lines(builtinTable) {
		if strings.HasPrefix(line, "#") {
			continue
		}
		cells := strings.Fields(line)
		t := Guess(schema.FromAPIVersionAndKind(cells[0], cells[1]), cells[3] == "namespace")
		t.Plural, t.ShortNames, t.Categories = cells[2], list(cells[4]), list(cells[5])
		c = append(c, t)
	}
	return c
})

// Customary returns a guess at each of the types that have [customaryNames].
func Customary() []Type {
	var types []Type
	for _, name := range slices.Sorted(maps.Keys(customaryNames)) {
		kind := schema.ParseGroupKind(name)
		ofCluster := slices.Contains([]string{"config.openshift.io", "machineconfiguration.openshift.io"}, kind.Group) ||
			kind.Kind == "GatewayClass" || kind.Kind == "SecurityContextConstraints"
		types = append(types, Guess(kind.WithVersion("v1"), !ofCluster))
	}
	return types
}

// customaryNames are the short names of types that often come in bundles
// without their discovery or their CRD, by "KIND.GROUP".
var customaryNames = map[string][]string{
	"Application.argoproj.io":                             {"app", "apps"},
	"BuildConfig.build.openshift.io":                      {"bc"},
	"CatalogSource.operators.coreos.com":                  {"catsrc"},
	"Certificate.cert-manager.io":                         {"cert", "certs"},
	"CertificateRequest.cert-manager.io":                  {"cr", "crs"},
	"ClusterOperator.config.openshift.io":                 {"co"},
	"ClusterServiceVersion.operators.coreos.com":          {"csv", "csvs"},
	"ClusterVersion.config.openshift.io":                  nil,
	"DeploymentConfig.apps.openshift.io":                  {"dc"},
	"Gateway.gateway.networking.k8s.io":                   {"gtw"},
	"GatewayClass.gateway.networking.k8s.io":              {"gc"},
	"GitRepository.source.toolkit.fluxcd.io":              {"gitrepo"},
	"HelmRelease.helm.toolkit.fluxcd.io":                  {"hr"},
	"HelmRepository.source.toolkit.fluxcd.io":             {"helmrepo"},
	"ImageStream.image.openshift.io":                      {"is"},
	"Kustomization.kustomize.toolkit.fluxcd.io":           {"ks"},
	"MachineConfig.machineconfiguration.openshift.io":     {"mc"},
	"MachineConfigPool.machineconfiguration.openshift.io": {"mcp"},
	"MachineHealthCheck.machine.openshift.io":             {"mhc", "mhcs"},
	"OperatorGroup.operators.coreos.com":                  {"og"},
	"Route.route.openshift.io":                            nil,
	"SecurityContextConstraints.security.openshift.io":    {"scc"},
	"Subscription.operators.coreos.com":                   {"sub", "subs"},
	"Workflow.argoproj.io":                                {"wf"},
}
