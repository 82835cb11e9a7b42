package rules_test

import (
	"os"
	"path/filepath"
	"testing"

	"k8s.io/apimachinery/pkg/util/version"

	"cmt/analyze/triage"
	"cmt/fixtures/build"
)

// TestPublicBundles holds each serious finding of real bundles. What they should be is model-labelled,
// from the bundles' raw files.
func TestPublicBundles(t *testing.T) {
	for bundle, wants := range map[string][]string{
		"bundles/cluster-insight":        nil,
		"bundles/clusterinfo-stream-baf": nil,
		"bundles/sonobuoy-v08":           nil,
		"bundles/sonobuoy-v010":          nil,
		"bundles/troubleshoot-testdata":  nil,
		"bundles/troubleshoot-sbctl":     {`unknown command "server-junk"`},
		"bundles/velero-debug":           {"PartiallyFailed.*no matches for music.example.io"},
		"bundles/mustgather-metal-ipv6":  {"InstallPlan install-b8pzk.*ownerReferences"},
		"bundles/sonobuoy-e2efail":       {"4 of 25 e2e tests failed.*at least 2 nodes"},
		"bundles/sbkit-harvester": {
			"grafana.* on disk sdc .*claim was deleted", "prometheus.* on disk sdb .*claim was deleted",
			"BackingImage default-image-kzndn",
		},
		"collectors/sos.tar.xz":              {"ubuntu:latest.*rate limit"},
		"collectors/istio-bug-report.tar.gz": {"metrics.* -> .*HorizontalPodAutoscaler"},
		"collectors/insights.tar.xz": {
			"ports?.* -> .*ClusterOperator", "could not connect to hana", "LokiStack.*storage secret",
			"StorageCluster", "DataHub.*Expired",
			"Init:0/1|vsystem-iptables", // A symptom: the archive does not show why the pod waits.
		},
	} {
		t.Run(filepath.Base(bundle), func(t *testing.T) {
			t.Parallel()
			c := testCase{path: filepath.Join(shared, bundle)}
			if _, err := os.Stat(c.path); err != nil {
				t.Skip(err)
			}
			for _, want := range wants {
				c.text += "# want .*(" + want + ")\n"
			}
			c.check(t, serious(analyze(t, build.FromPath(t, c.path), triage.Options{}).Findings))
		})
	}
}

func TestAnAPIThatIsStillCalledBlocksItsUpgrade(t *testing.T) {
	r := readCase(t, "kept/testdata/api-request-count.yaml").open(t)
	for minor, want := range map[uint]int{21: 0, 22: 1} {
		got := serious(analyze(t, r, triage.Options{TargetVersion: version.MajorMinor(1, minor)}).Findings)
		if len(got) != want {
			t.Errorf("for 1.%d, want %d serious findings, got %s", minor, want, brieflyAll(got))
		}
	}
}
