//go:build e2e

package e2e

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// selectableFields holds every field that the server selects on, beyond name
// and namespace, with values to try.
var selectableFields = map[string]map[string][]string{
	"pods": {
		"spec.nodeName": {"worker-2", "worker-10"}, "spec.host": {"worker-2"}, "spec.restartPolicy": {"Always", "Never"},
		"spec.schedulerName": {"own", "default-scheduler"}, "spec.serviceAccountName": {"robot"}, "spec.hostNetwork": {"true", "false"},
		"status.phase": {"Running", "Failed", "running"}, "status.podIP": {"10.1.0.1"}, "status.podIPs": {"10.1.0.1"},
		"status.nominatedNodeName": {"worker-2"}, "metadata.name": {"random-7", `a\,b`}, "metadata.namespace": {"shop", "shop-eu"},
	},
	"events": {
		"involvedObject.kind": {"Pod"}, "involvedObject.namespace": {"shop"}, "involvedObject.name": {"web"},
		"involvedObject.uid": {"u1"}, "involvedObject.apiVersion": {"v1"}, "involvedObject.resourceVersion": {"7"},
		"involvedObject.fieldPath": {"spec.containers{a}"}, "reason": {"BackOff"}, "type": {"Warning"},
		"source": {"kubelet", "default-scheduler"}, "reportingComponent": {"kubelet", "default-scheduler"},
	},
	"events.events.k8s.io": {
		"regarding.kind": {"Node"}, "regarding.namespace": {"shop"}, "regarding.name": {"db"}, "regarding.uid": {"u1"},
		"regarding.apiVersion": {"v1"}, "regarding.resourceVersion": {"7"}, "regarding.fieldPath": {"spec.containers{a}"},
		"reportingController": {"default-scheduler"},
	},
	"services":               {"spec.type": {"ClusterIP", "LoadBalancer"}, "spec.clusterIP": {"None", "10.96.7.7"}},
	"secrets":                {"type": {"Opaque"}},
	"replicationcontrollers": {"status.replicas": {"0", "2"}},
	"jobs.batch":             {"status.successful": {"0", "2"}},
	"nodes":                  {"spec.unschedulable": {"true", "false"}},
	"namespaces":             {"status.phase": {"Active"}},
	"widgets.example.com": {
		"spec.color": {"red"}, "spec.size": {"0", "3"}, "spec.shiny": {"true", "false"}, "spec.unused": {"x"},
	},
	"certificatesigningrequests.certificates.k8s.io": {"spec.signerName": {"example.com/a"}},
	"resourceslices.resource.k8s.io":                 {"spec.nodeName": {"worker-2"}, "spec.driver": {"gpu.example.com"}},
}

// A listRequest is put to both the server and cmt.
type listRequest struct{ resource, namespace, labels, fields string }

// listRequests tries each selectable field with each value, and then random
// selectors on pods.
func listRequests() []listRequest {
	d := newDice(2)
	var requests []listRequest
	for _, resource := range slices.Sorted(maps.Keys(selectableFields)) {
		for _, field := range slices.Sorted(maps.Keys(selectableFields[resource])) {
			for _, value := range append([]string{""}, selectableFields[resource][field]...) {
				requests = append(requests, listRequest{resource: resource, fields: field + oneOf(d, "=", "==", "!=") + value})
			}
		}
	}
	for range 300 {
		requests = append(requests, listRequest{
			resource: "pods", namespace: oneOf(d, "", "", "shop", "shop-eu"),
			labels: randomTerms(d, 1+d.IntN(3), randomLabelTerm), fields: randomTerms(d, d.IntN(3), randomFieldTerm),
		})
	}
	return requests
}

func testGetSelectors(t *testing.T, s *stage, w *workstation) {
	t.Helper()
	requests := listRequests()
	var refused, empty, answered int
	for i, request := range requests {
		args := []string{request.resource, "-l", request.labels, "--field-selector", request.fields, "-o", "name"}
		if request.namespace != "" {
			args = append(args, "-n", request.namespace)
		}
		got := w.run(t, append([]string{"get", "exact.db"}, args...)...)
		want, err := s.names(t, request)
		if apierrors.IsBadRequest(err) {
			if refused++; got.status != 2 || got.stdout != "" {
				t.Errorf("get %q: exit status %d, but the server refuses it: %v", args, got.status, err)
			}
			continue
		}
		must(t, err)
		if want == "" {
			empty++
		} else {
			answered++
		}
		// Starting kubectl is slow, and it only passes selectors on.
		if i%20 == 0 && request.resource == "pods" {
			want = kubectlGet(t, s.Cluster, args...)
		}
		if diff := cmp.Diff(want, got.stdout); diff != "" || got.status != 0 {
			t.Errorf("get %q: exit status %d %s(-server +cmt):\n%s", args, got.status, got.stderr, diff)
		}
	}
	t.Logf("%d selectors found objects, %d found none, %d were refused", answered, empty, refused)
	if answered < len(requests)/2 || empty == 0 || refused == 0 {
		t.Error("the selectors are too one-sided to prove much")
	}
}

// names returns the server's answer as -o name prints it.
func (s *stage) names(t *testing.T, r listRequest) (string, error) {
	t.Helper()
	list, err := s.objects.Resource(schema.ParseGroupResource(r.resource).WithVersion("v1")).Namespace(r.namespace).
		List(t.Context(), metav1.ListOptions{LabelSelector: r.labels, FieldSelector: r.fields})
	if err != nil {
		return "", err
	}
	var names strings.Builder
	for _, item := range list.Items {
		// cmt files the Events of both groups under the core one.
		kind := strings.TrimSuffix(item.GroupVersionKind().GroupKind().String(), ".events.k8s.io")
		fmt.Fprintf(&names, "%s/%s\n", strings.ToLower(kind), item.GetName())
	}
	return names.String(), nil
}

func randomTerms(d dice, count int, term func(dice) string) string {
	terms := make([]string, count)
	for i := range terms {
		terms[i] = term(d)
	}
	return strings.Join(terms, ",")
}

func randomLabelTerm(d dice) string {
	key := oneOf(d, labelKeys...)
	// The values of a set differ, since 1.34 refuses two empty ones in a row.
	var values []string
	for _, i := range d.Perm(len(labelValues))[:1+d.IntN(4)] {
		values = append(values, labelValues[i])
	}
	if d.IntN(40) == 0 {
		return key + oneOf(d, " in (web", "=a=b", " like web", ">web", "=-web")
	}
	return oneOf(d,
		key,
		"!"+key,
		key+oneOf(d, "=", "==", " = ")+values[0],
		key+"!="+values[0],
		key+" in ("+strings.Join(values, ",")+")",
		key+" notin ("+strings.Join(values, ",")+")",
		key+oneOf(d, ">", "<")+oneOf(d, "3", "10"),
	)
}

func randomFieldTerm(d dice) string {
	if d.IntN(40) == 0 {
		return oneOf(d, "spec.nodename=worker-2", "status.phaze!=Running", "status.phase", "status=Running", "spec.nodeName=a=b")
	}
	fields := selectableFields["pods"]
	field := oneOf(d, slices.Sorted(maps.Keys(fields))...)
	return field + oneOf(d, "=", "==", "!=", "!=", "!=") + oneOf(d, append([]string{""}, fields[field]...)...)
}
