//go:build e2e

package e2e

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"cmt/analyze/validate"
)

// TestEveryKind stages an object of every kind, for serve, describe and validate.
func TestEveryKind(t *testing.T) {
	s := startStage(t)
	objects := s.loadObjects(t)
	for _, o := range objects {
		s.create(t, o.DeepCopy())
	}
	definition, err := os.ReadFile("../../../analyze/validate/testdata/crd.yaml")
	must(t, err)
	must(t, s.Apply(t.Context(), string(definition)))
	kubectl(t, s.Cluster, "wait", "crd/buckets.test.example.com", "--for=condition=Established")
	w := newWorkstation(t, s.Kubeconfig)
	w.expect(t, 0, "capture", "--logs=none", "--no-redact", "--qps=500")

	t.Run("serve", func(t *testing.T) { testServeEveryKind(t, s, w) })
	t.Run("validate cases", func(t *testing.T) { testValidateCases(t, s) })
	t.Run("validate mutants", func(t *testing.T) { testValidateMutants(t, s, w, objects) })
}

// testValidateCases has kubectl and the server confirm what the unit tests expect.
func testValidateCases(t *testing.T, s *stage) {
	t.Helper()
	cases, err := os.ReadFile("../../../analyze/validate/testdata/cases.yaml")
	must(t, err)
	for document := range strings.SplitSeq(string(cases), "\n---\n") {
		cmd := s.KubectlCommand(t.Context(), "create", "--dry-run=server", "--validate=strict", "-f", "-")
		cmd.Stdin = strings.NewReader(document)
		if r := outcomeOf(t, cmd); (r.status != 0) != strings.Contains(document, "# want ") {
			t.Errorf("kubectl gave %+v for:\n%s", r, document)
		}
	}
}

// A mutant is an object with one thing changed.
type mutant struct {
	object *unstructured.Unstructured
	change string
	// removal says that only the server's own checks may be able to tell.
	removal bool
}

// mutate calls found after each change that it makes within value, and undoes it.
func mutate(value any, path string, found func(change string, removal bool)) {
	switch v := value.(type) {
	case []any:
		for _, item := range v {
			mutate(item, path+"[]", found)
		}
	case map[string]any:
		v["unheardOf"] = "1"
		found("add "+path+".unheardOf", false)
		delete(v, "unheardOf")
		for _, key := range slices.Sorted(maps.Keys(v)) {
			kept := v[key]
			delete(v, key)
			found("remove "+path+"."+key, true)
			v[key] = []any{true}
			found("mistype "+path+"."+key, false)
			v[key] = kept
			mutate(kept, path+"."+key, found)
		}
	}
}

func mutantsOf(objects []*unstructured.Unstructured) (mutants []mutant) {
	seen := map[string]bool{}
	for _, o := range objects {
		kind := o.GetKind()
		mutants = append(mutants, mutant{object: o.DeepCopy(), change: "keep " + kind})
		mutate(o.Object, kind, func(change string, removal bool) {
			// Without these the client can't tell where to send it.
			routed := slices.ContainsFunc([]string{".apiVersion", ".kind", ".metadata", ".metadata.name", ".metadata.namespace"},
				func(field string) bool { return strings.HasSuffix(change, " "+kind+field) })
			if !seen[change] && !routed {
				seen[change], mutants = true, append(mutants, mutant{o.DeepCopy(), change, removal})
			}
		})
	}
	return mutants
}

// testValidateMutants wants cmt to refuse nothing that the server's strict dry
// run accepts, and all that it can't decode.
func testValidateMutants(t *testing.T, s *stage, w *workstation, objects []*unstructured.Unstructured) {
	t.Helper()
	mutants := mutantsOf(objects)
	var file []byte
	for _, m := range mutants {
		data, err := json.Marshal(m.object.Object)
		must(t, err)
		file = fmt.Appendf(file, "%s\n---\n", data)
	}
	must(t, os.WriteFile(w.path("mutants.yaml"), file, 0o600))
	results := decode[validate.Report](t, w.expect(t, 1, "validate", "snapshot.db", "-f", "mutants.yaml", "-o", "json").stdout).Results
	if len(results) != len(mutants) {
		t.Fatalf("%d results for %d objects", len(results), len(mutants))
	}
	agreed := 0
	for i, m := range mutants {
		kind := m.object.GroupVersionKind()
		mapping, err := s.mapper.RESTMapping(kind.GroupKind(), kind.Version)
		must(t, err)
		_, err = s.objects.Resource(mapping.Resource).Namespace(m.object.GetNamespace()).Create(t.Context(), m.object,
			metav1.CreateOptions{DryRun: []string{metav1.DryRunAll}, FieldValidation: metav1.FieldValidationStrict})
		accepted := err == nil || apierrors.IsAlreadyExists(err)
		switch outcome := results[i].Outcome; {
		case outcome == validate.Valid && accepted, outcome == validate.Invalid && !accepted:
			agreed++
		case outcome != validate.Valid || apierrors.IsBadRequest(err) && !m.removal:
			t.Errorf("%s: cmt says %s %v, and the server %v", m.change, outcome, results[i].Errors, err)
		}
	}
	t.Logf("cmt and the server agree on %d of %d objects; the others fail checks that are in no schema", agreed, len(mutants))
}
