//go:build e2e

package e2e

import (
	"context"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"cmt/fixtures/controlplane"
)

// testRollout gives a workload of each kind a second revision, compares cmt's
// answers with kubectl's, and runs the rollback that cmt prints.
func testRollout(t *testing.T, cluster *controlplane.Cluster) {
	t.Helper()
	workloads := []string{"deployment/web", "daemonset/cache", "statefulset/db"}
	inShop := func(args ...string) string { return kubectl(t, cluster, append(args, "-n", "shop")...) }
	template := func(workload string) string { return inShop("get", workload, "-o", "jsonpath={.spec.template}") }
	original := map[string]string{}
	for _, workload := range workloads {
		original[workload] = template(workload)
		inShop("set", "env", workload, "MODE=fast")
	}
	for _, workload := range workloads {
		must(t, controlplane.Wait(t.Context(), workload, func(ctx context.Context) error {
			_, err := cluster.Kubectl(ctx, "rollout", "status", workload, "-n", "shop", "--timeout=30s")
			return err
		}))
	}
	w := newWorkstation(t, cluster.Kubeconfig)
	w.expect(t, 0, "capture", "--no-redact", "--logs=none", "--include=*.apps")

	for _, args := range []string{
		"deploy/web -n shop", "ds/cache -n shop", "sts/db -n shop",
		"deploy/checkout -n checkout", "deploy/gateway -n payments", "ds/kube-proxy -n kube-system",
	} {
		want := kubectlWith(t, cluster, cluster.Kubeconfig, "rollout status --watch=false "+args)
		got := w.run(t, strings.Fields("rollout status snapshot.db "+args)...)
		if complete := strings.HasSuffix(args, "shop"); got.stdout != want.stdout+strings.TrimPrefix(want.stderr, "error: ") || (got.status == 0) != complete {
			t.Errorf("rollout status %s: got %+v; kubectl gave %+v", args, got, want)
		}
	}
	for _, workload := range workloads {
		_, want, _ := strings.Cut(inShop("rollout", "history", workload, "--revision=2"), "\n")
		history := w.expect(t, 0, "rollout", "history", "snapshot.db", workload, "-n", "shop", "--revision=2").stdout
		wantText(t, strings.Join(strings.Fields(history), " "), strings.Join(strings.Fields(inNewerWords(want)), " "), "From revision 1 to 2", "env[name=MODE]")

		plan := decode[struct {
			Changes  []any      `json:"changes"`
			Commands [][]string `json:"commands"`
		}](t, w.expect(t, 0, "rollout", "undo", "snapshot.db", workload, "-n", "shop", "-o", "json").stdout)
		if len(plan.Commands) != 1 || len(plan.Changes) != strings.Count(template(workload), `"MODE"`) {
			t.Fatalf("undo %s: got %+v, want one command that removes each MODE", workload, plan)
		}
		kubectl(t, cluster, plan.Commands[0][1:]...)
		if diff := cmp.Diff(original[workload], template(workload)); diff != "" {
			t.Errorf("%s after %q (-want +got):\n%s", workload, plan.Commands[0], diff)
		}
	}
}
