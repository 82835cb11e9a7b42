package snapshot

import (
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

func TestNewObject(t *testing.T) {
	deployment := schema.GroupVersionKind{Group: "apps", Version: "v1", Kind: "Deployment"}
	for _, test := range []struct{ name, in, want, wantErr string }{
		{
			name: "an untyped item takes its list's type", in: `{"metadata":{"name":"a"}}`,
			want: `{"apiVersion":"apps/v1","kind":"Deployment","metadata":{"name":"a"}}`,
		},
		{
			name: "an item's own type wins", in: `{"kind":"Pod","apiVersion":"v1","metadata":{"name":"a"}}`,
			want: `{"kind":"Pod","apiVersion":"v1","metadata":{"name":"a"}}`,
		},
		{
			name: "empty type fields are filled in place", in: `{"kind":"","metadata":{"name":"a"},"apiVersion":null}`,
			want: `{"kind":"Deployment","metadata":{"name":"a"},"apiVersion":"apps/v1"}`,
		},
		{
			name: "indentation goes, and numbers and escapes stay",
			in:   "{\n \"apiVersion\": \"v1\", \"kind\": \"X\",\r\n \"metadata\": {\"name\": \"a\"}, \"n\": 12345678901234567890.0, \"s\": \"\\u003c \"}\n",
			want: `{"apiVersion":"v1","kind":"X","metadata":{"name":"a"},"n":12345678901234567890.0,"s":"\u003c "}`,
		},
		{name: "no name", in: `{"metadata":{}}`, wantErr: "no metadata.name"},
		{name: "no object", in: `[1]`, wantErr: "not a JSON object"},
	} {
		t.Run(test.name, func(t *testing.T) {
			o, err := NewObject([]byte(test.in), deployment)
			if string(o.JSON) != test.want || (err == nil) != (test.wantErr == "") || err != nil && !strings.Contains(err.Error(), test.wantErr) {
				t.Errorf("got %s, %v; want %s, %q", o.JSON, err, test.want, test.wantErr)
			}
		})
	}
}

func TestDecodeSurvivesBadFields(t *testing.T) {
	pod := Decode[corev1.Pod](Object{JSON: []byte(`{
		"metadata": {"creationTimestamp": "null", "name": "p"},
		"spec": {"priority": "***HIDDEN***", "containers": [{"resources": {"requests": {"cpu": "lots"}}, "name": "app"}], "nodeName": "n1"},
		"status": {"phase": "Running"}}`)})
	if pod.Name != "p" || pod.Spec.NodeName != "n1" || pod.Spec.Containers[0].Name != "app" || pod.Status.Phase != corev1.PodRunning {
		t.Errorf("the fields after a bad one were lost: %+v", pod)
	}
}

func TestDecodeRefusesQuantitiesThatWouldNeverFinish(t *testing.T) {
	got := *Decode[corev1.ResourceList](Object{JSON: []byte(`{"tiny": "1e-999999999", "vast": 1e999999999, "cpu": 0.5, "memory": "1Ki"}`)})
	tiny, vast := got["tiny"], got["vast"]
	if !tiny.IsZero() || !vast.IsZero() || got.Cpu().MilliValue() != 500 || got.Memory().Value() != 1024 {
		t.Errorf("got %v", got)
	}
}

func TestCompareRefsIsTheServersOrder(t *testing.T) {
	refs := []Ref{{Namespace: "shop", Name: "b"}, {Namespace: "shop2", Name: "a"}, {Namespace: "shop-eu", Name: "z"}, {Namespace: "shop", Name: "a"}}
	slices.SortFunc(refs, CompareRefs)
	// In etcd's keys, "-" < "/" < "2".
	want := []Ref{{Namespace: "shop-eu", Name: "z"}, {Namespace: "shop", Name: "a"}, {Namespace: "shop", Name: "b"}, {Namespace: "shop2", Name: "a"}}
	if !slices.Equal(refs, want) {
		t.Errorf("got %v, want %v", refs, want)
	}
}

func TestUnits(t *testing.T) {
	for _, test := range []struct {
		name       corev1.ResourceName
		text, want string
	}{
		{"cpu", "1.5", "1500"},
		{"cpu", "1200001n", "2"},
		{"memory", "1288490188800m", "1288490189"},
		{"memory", "1e6", "1000000"},
		{"memory", "1e30", "1" + strings.Repeat("0", 30)},
		{"nvidia.com/gpu", "2", "2"},
	} {
		quantity, ok := ParseQuantity(test.text)
		if got := Units(test.name, quantity).String(); !ok || got != test.want {
			t.Errorf("%s %s = %s, %t; want %s", test.name, test.text, got, ok, test.want)
		}
	}
	for _, text := range []string{"", "lots", "Mi", ".", "1GB", "1e999999999"} {
		if quantity, ok := ParseQuantity(text); ok {
			t.Errorf("%q was read as %s", text, &quantity)
		}
	}
}
