//go:build e2e

package rules_test

import (
	"context"
	"crypto/ed25519"
	"crypto/rand"
	"crypto/x509"
	"encoding/base64"
	"encoding/pem"
	"flag"
	"fmt"
	"math/big"
	"slices"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"cmt/analyze/triage"
	"cmt/analyze/triage/rules/internal/facts"
	"cmt/fixtures/build"
	"cmt/fixtures/controlplane"
	"cmt/fixtures/controlplane/kubelet"
	"cmt/fixtures/described"
	"cmt/snapshot"
	"cmt/snapshot/capture"
	"cmt/store"
)

var record = flag.Bool("record", false, "write "+recording+" anew")

type stage struct {
	*testing.T
	*controlplane.Cluster
}

func (s stage) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

// TestStagedFaults has the real controllers and scheduler react to every fault.
func TestStagedFaults(t *testing.T) {
	// With this, the server finds that a Service has no endpoints without dialling it.
	cluster, err := controlplane.Start(t.Context(), controlplane.Options{APIServerFlags: []string{"--enable-aggregator-routing"}})
	s := stage{t, cluster}
	s.must(err)
	t.Cleanup(cluster.Stop)
	s.prepare()

	// Policies and webhooks must be in force before the pods that they refuse.
	isWorkload := func(o string) bool { return strings.Contains(o, "containers: [") }
	s.apply(func(o string) bool { return !isWorkload(o) })
	s.settle("resourcequotas,serviceaccounts,persistentvolumeclaims")
	s.apply(isWorkload)
	s.settle("pods")
	for _, f := range faults {
		for _, command := range f.then {
			s.kubectl(f.namespace, command)
		}
	}
	s.must(cluster.Kubelet.KillNode(t.Context(), "edge-1"))
	s.kubectl("dead-node", "scale deploy/app --replicas 3")
	time.Sleep(facts.Grace + 10*time.Second)
	s.must(cluster.Pause())

	opts := capture.DefaultOptions()
	opts.Exclude = []string{"*.flowcontrol.apiserver.k8s.io", "clusterroles", "clusterrolebindings"}
	captured, err := store.InMemory(t.Context(), withoutSchemas(capture.Source(capture.Kubeconfig{Path: cluster.Kubeconfig}, opts)))
	s.must(err)
	defer captured.Close()
	t.Run("described", func(t *testing.T) {
		tables := described.Transcript(t, cluster.Kubectl, "get -A -o wide "+described.Kinds)
		text := build.FromYAML(t, tables+described.Transcript(t, cluster.Kubectl,
			"describe -A "+described.Kinds+",gitrepositories,kustomizations,httproutes,gateways,gatewayclasses,buckets",
			"get events -A",
		))
		after, err := store.InMemory(t.Context(), capture.Source(capture.Kubeconfig{Path: cluster.Kubeconfig}, opts))
		s.must(err)
		defer after.Close()
		if got, want := described.Compare(t, text, captured, after)["Pod"], captured.Manifest().Count(snapshot.PodKind); got != want {
			t.Errorf("compared %d pods of %d", got, want)
		}
		checkDescribedFaults(t, text)
		checkNoNewFindings(t, text, captured, after)
		checkNoNewFindings(t, build.FromYAML(t, tables), captured, after)
	})
	if checkFaults(t, captured); *record {
		_, err := store.Save(t.Context(), recording, snapshot.Copy(captured, snapshot.Slice{}))
		s.must(err)
	}
}

// unshown has the faults whose cause the text doesn't show, with the rule that tells what it does show, if any.
var unshown = map[string]string{
	// Kinds that are not described.
	"attach": "", "broken-api": "", "leader": "",
	"hook-gone": "webhook-fails", "hook-parked": "webhook-fails", "no-runtime": "pods-refused",
	"hpa-metrics": "metrics-api-down",
	// Fields that describe leaves out.
	"expired": "", "finalizer": "", "projected-key": "pod-not-set-up",
}

// checkDescribedFaults wants the text to give each fault the rule that the objects do.
func checkDescribedFaults(t *testing.T, text snapshot.Reader) {
	t.Helper()
	findings := analyze(t, text, triage.Options{}).Findings
	for _, f := range faults {
		want, isUnshown := unshown[f.namespace]
		if !isUnshown {
			want = f.rule
		}
		// No metrics API is served, which the text tells of every autoscaler.
		got := slices.DeleteFunc(serious(findings, f.namespace), func(found triage.Finding) bool {
			return found.Rule == "metrics-api-down" && want == "autoscaler-without-requests"
		})
		if want != "" && (len(got) != 1 || got[0].Rule != want) {
			t.Errorf("%s: want one %s, got %s", f.namespace, want, brieflyAll(got))
		}
	}
}

// checkNoNewFindings wants each finding in the text to be about an object that is in trouble in a full snapshot.
func checkNoNewFindings(t *testing.T, text snapshot.Reader, full ...snapshot.Reader) {
	t.Helper()
	troubled := map[string]bool{}
	for _, r := range full {
		for _, f := range analyze(t, r, triage.Options{}).Findings {
			for _, object := range append(f.Affected, f.Subject) {
				troubled[object.String()] = true
			}
		}
	}
	for _, f := range analyze(t, text, triage.Options{}).Findings {
		if !troubled[f.Subject.String()] {
			t.Errorf("only the text gives %s: %s", f.Subject, summarize(f))
		}
	}
}

// withoutSchemas keeps the recording small.
func withoutSchemas(src snapshot.Source) snapshot.Source {
	return func(ctx context.Context, w snapshot.Writer) (*snapshot.Manifest, error) {
		return src(ctx, schemaDropper{w})
	}
}

type schemaDropper struct{ snapshot.Writer }

func (w schemaDropper) WriteFile(f snapshot.File) error {
	if strings.HasPrefix(f.Name, snapshot.OpenAPIDir) {
		return nil
	}
	return w.Writer.WriteFile(f)
}

func (s stage) prepare() {
	pool := func(name, pool, taint string) kubelet.Node {
		return kubelet.Node{Name: name, Labels: map[string]string{"pool": pool}, Taints: []corev1.Taint{{Key: taint, Effect: corev1.TaintEffectNoSchedule}}}
	}
	s.must(s.Kubelet.AddNodes(s.Context(), pool("gpu-1", "gpu", "accelerator"), pool("edge-1", "edge", "edge"), pool("full-1", "full", "full"), pool("old-1", "old", "old"),
		kubelet.Node{Name: "worker-1", Capacity: corev1.ResourceList{corev1.ResourceMemory: resource.MustParse("64Gi")}}, kubelet.Node{Name: "worker-2"}))
	s.kubectl("default", `patch node old-1 --subresource status -p {"status":{"nodeInfo":{"kubeletVersion":"v1.29.0"}}}`)
	s.Kubelet.Define("example.com/fatal:1", kubelet.Program{Behavior: kubelet.Crashes, ExitCode: 3, Log: "starting\nFATAL: no database\nbye\n"})
	s.Kubelet.Define("example.com/private:1", kubelet.Program{Behavior: kubelet.Unpullable, Message: "401 Unauthorized"})
	s.Kubelet.Define("example.com/restarted:1", kubelet.Program{Restarts: 1})

	documents := []string{
		plain("storage.k8s.io/v1 StorageClass", "local", "provisioner: kubernetes.io/no-provisioner, volumeBindingMode: WaitForFirstConsumer"),
		plain("storage.k8s.io/v1 StorageClass", "cloud", "provisioner: disk.example.com"),
		plain("storage.k8s.io/v1 CSIDriver", "disk.example.com", "spec: {attachRequired: true}"),
		plain("v1 Namespace", "healthy", ""),
		plain("v1 Service", "parked, namespace: kube-public", "spec: {ports: [{port: 443}]}"),
	}
	for _, f := range faults {
		documents = append(documents, plain("v1 Namespace", f.namespace, ""))
	}
	for _, crd := range [][3]string{
		{"source.toolkit.fluxcd.io", "GitRepository", "gitrepositories"}, {"kustomize.toolkit.fluxcd.io", "Kustomization", "kustomizations"},
		{snapshot.GatewayKind.Group, "HTTPRoute", "httproutes"}, {snapshot.GatewayKind.Group, "Gateway", "gateways"}, {snapshot.GatewayKind.Group, "GatewayClass", "gatewayclasses"},
		{"example.com", "Bucket", "buckets"},
	} {
		scope := map[bool]string{true: "Cluster", false: "Namespaced"}[crd[1] == "GatewayClass"]
		documents = append(documents, plain("apiextensions.k8s.io/v1 CustomResourceDefinition",
			crd[2]+"."+crd[0]+", annotations: {api-approved.kubernetes.io: unapproved}",
			fmt.Sprintf(`spec: {group: %s, names: {kind: %s, plural: %s}, scope: %s, versions: [{name: v1, served: true, storage: true, `+
				`schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]}`, crd[0], crd[1], crd[2], scope)))
	}
	s.must(s.Apply(s.Context(), "---\n"+strings.Join(documents, "\n---\n")))
}

func (s stage) apply(chosen func(string) bool) {
	var documents []string
	for _, f := range append(slices.Clone(faults), fault{namespace: "healthy", objects: healthy}) {
		for _, o := range f.objects {
			if chosen(o) {
				documents = append(documents, strings.Replace(o, "metadata: {", "metadata: {namespace: "+f.namespace+", ", 1))
			}
		}
	}
	s.must(s.Apply(s.Context(), "---\n"+strings.ReplaceAll(strings.Join(documents, "\n---\n"), expiredCertificate, s.expiredCertificate())))
}

// settle waits until no object of the types has changed for two seconds.
func (s stage) settle(types string) {
	var last string
	s.must(controlplane.Wait(s.Context(), types+" to settle", func(ctx context.Context) error {
		time.Sleep(2 * time.Second)
		before := last
		now, err := s.Kubectl(ctx, "get", types, "-A", "-o", "jsonpath={.items[*].metadata.resourceVersion}")
		if last = now; err == nil && now != before {
			err = fmt.Errorf("%s still change", types)
		}
		return err
	}))
}

// kubectl runs a command in which POD is the namespace's pod, and ␣ a space within a word.
func (s stage) kubectl(namespace, command string) {
	args := append([]string{"-n", namespace}, strings.Fields(command)...)
	for i, arg := range args {
		if args[i] = strings.ReplaceAll(arg, "␣", " "); arg == "POD" {
			name, err := s.Kubectl(s.Context(), "get", "pods", "-n", namespace, "-o", "name")
			s.must(err)
			args[i] = strings.TrimSpace(name)
		}
	}
	_, err := s.Kubectl(s.Context(), args...)
	s.must(err)
}

func (s stage) expiredCertificate() string {
	public, private, err := ed25519.GenerateKey(rand.Reader)
	s.must(err)
	template := &x509.Certificate{
		SerialNumber: big.NewInt(1), DNSNames: []string{"shop.example"},
		NotBefore: time.Now().AddDate(0, -3, 0), NotAfter: time.Now().AddDate(0, 0, -2),
	}
	der, err := x509.CreateCertificate(rand.Reader, template, template, public, private)
	s.must(err)
	return base64.StdEncoding.EncodeToString(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der}))
}
