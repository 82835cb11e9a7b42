package format

import (
	"path"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"cmt/snapshot"
	"cmt/snapshot/bundle/internal/apitypes"
	"cmt/snapshot/bundle/internal/coverage"
	"cmt/snapshot/bundle/internal/ingest"
	"cmt/snapshot/bundle/internal/layout"
	"cmt/snapshot/catalog"
)

// insights is the archive of OpenShift's Insights Operator: a file for each
// object, most of them with no kind.
type insights struct{}

// insightsKinds has OpenShift's own kinds, as "KIND.VERSION.GROUP", by the path of
// their file or the name of their folder.
var insightsKinds = map[string]string{
	"config/apiserver.json":      "APIServer.v1.config.openshift.io",
	"config/authentication.json": "Authentication.v1.config.openshift.io",
	"config/featuregate.json":    "FeatureGate.v1.config.openshift.io",
	"config/image.json":          "Image.v1.config.openshift.io",
	"config/infrastructure.json": "Infrastructure.v1.config.openshift.io",
	"config/ingress.json":        "Ingress.v1.config.openshift.io",
	"config/network.json":        "Network.v1.config.openshift.io",
	"config/oauth.json":          "OAuth.v1.config.openshift.io",
	"config/proxy.json":          "Proxy.v1.config.openshift.io",
	"config/version.json":        "ClusterVersion.v1.config.openshift.io",

	"config/clusteroperator/imageregistry.operator.openshift.io/config/cluster.json": "Config.v1." + imageRegistryGroup,

	"clusteroperator":           "ClusterOperator.v1.config.openshift.io",
	"imagepruner":               "ImagePruner.v1." + imageRegistryGroup,
	"imagestreams":              "ImageStream.v1.image.openshift.io",
	"schedulers":                "Scheduler.v1.config.openshift.io",
	"securitycontextconstraint": "SecurityContextConstraints.v1.security.openshift.io",
}

const imageRegistryGroup = "imageregistry.operator.openshift.io"

func (insights) name() string { return "insights" }

func (insights) marks(dir *layout.Folder, p layout.Path) bool {
	return p.Is("insights-operator", "gathers.json") || p.Is("config", "clusteroperator", "*.json") ||
		p.Is("config", "id") && dir.File("config/version.json") != nil
}

func (insights) plan(p *ingest.Plan, root *layout.Folder) error {
	for at, f := range root.All() {
		container, run, _ := strings.Cut(at.Stem(), "_")
		switch {
		case at.Under("config", "configmaps"), at.Under("config", "secrets"):
			p.Skip(f, ingest.NotRead(ingest.ReasonKeys))
		case at.Is("config", "pod", "*", "logs", "*", "*.log") && (run == "current" || run == "previous"):
			p.Log(f, snapshot.Log{Namespace: at[2], Pod: at[4], Container: container, Previous: run == "previous"})
		case at.Is("conditional", "namespaces", "*", "pods", "*", "containers", "*", "*", "*.log"):
			p.Log(f, snapshot.Log{Namespace: at[2], Pod: at[4], Container: at[6], Previous: at[7] == "logs-previous"})
		case at.Is("config", "olm_operators.json"):
			p.Excerpt(f, `#.{name,version,"condition":csv_conditions.@reverse.0}`)
		case at.Is("config", "node", "logs", "*"):
			p.Leave(f, ingest.Hint{Node: at.Stem(), Keep: true})
		// These logs are a few chosen lines, these Events name no object, and the metrics have the alerts.
		case at.Under("config", "pod", "*", "logs"), at.Under("events"), at.Is("config", "metrics"):
			p.Leave(f, ingest.Hint{Keep: true})
		case layout.IsDataName(f.Name):
			t := insightsType(at)
			p.Objects(f, ingest.ObjectFile{Type: t, Incidental: t.Kind == ""})
		}
	}
	p.Then(coverInsights)
	inferVersionAndTime(p, root)
	return nil
}

func insightsType(at layout.Path) catalog.Type {
	file := strings.Join(at, "/")
	for _, key := range []string{file, path.Base(path.Dir(file))} {
		if kind, _ := schema.ParseKindArg(insightsKinds[key]); kind != nil {
			return catalog.Guess(*kind, false)
		}
	}
	if at.Is("config", "node", "*") {
		return apitypes.Called("nodes")
	}
	return catalog.Type{}
}

// coverInsights knows that only two lists are gathered in full.
func coverInsights(r *ingest.Reading) {
	for kind := range r.Facts.Kinds {
		v := coverage.Filtered("Insights gathers a selection")
		if kind == snapshot.NodeKind || kind.Kind == "ClusterOperator" {
			v = coverage.Complete
		}
		r.Imply(r.Types.ByKind[kind], "", v)
	}
}
