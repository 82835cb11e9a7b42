//go:build e2e

package e2e

import (
	"bytes"
	"context"
	"crypto/ed25519"
	"crypto/x509"
	"encoding/base64"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"
	"text/template"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/yaml"
	"k8s.io/client-go/discovery/cached/memory"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/restmapper"

	"cmt/fixtures/controlplane"
)

// A stage is an API server with no controllers, so that objects stay as written.
type stage struct {
	*controlplane.Cluster
	objects dynamic.Interface
	mapper  meta.ResettableRESTMapper
}

func startStage(t *testing.T) *stage {
	t.Helper()
	cluster := startCluster(t, controlplane.Options{APIServerOnly: true, APIServerFlags: []string{
		"--feature-gates=ClusterTrustBundle=true,MutatingAdmissionPolicy=true",
		"--runtime-config=certificates.k8s.io/v1beta1,admissionregistration.k8s.io/v1beta1",
	}})
	config := rest.CopyConfig(cluster.Config)
	config.WarningHandler = rest.NoWarnings{}
	objects, err := dynamic.NewForConfig(config)
	must(t, err)
	mapper := restmapper.NewDeferredDiscoveryRESTMapper(memory.NewMemCacheClient(cluster.Client.Discovery()))
	return &stage{Cluster: cluster, objects: objects, mapper: mapper}
}

// create adds o with its status, and marks it as deleted if it is annotated so.
func (s *stage) create(t *testing.T, o *unstructured.Unstructured) {
	t.Helper()
	var mapping *meta.RESTMapping
	must(t, controlplane.Wait(t.Context(), o.GetKind(), func(context.Context) (err error) {
		kind := o.GroupVersionKind()
		if mapping, err = s.mapper.RESTMapping(kind.GroupKind(), kind.Version); err != nil {
			s.mapper.Reset()
		}
		return err
	}))
	client := s.objects.Resource(mapping.Resource).Namespace(o.GetNamespace())
	doomed := o.GetAnnotations()["delete"] != ""
	if doomed {
		o.SetFinalizers([]string{"example.com/stay"})
	}
	stored, err := client.Create(t.Context(), o, metav1.CreateOptions{FieldValidation: metav1.FieldValidationStrict})
	if status, has := o.Object["status"]; has {
		subresources := []string{"status"}
		if o.GetKind() == "CertificateSigningRequest" {
			subresources = []string{"approval", "status"}
		}
		for _, subresource := range subresources {
			if err == nil {
				stored.Object["status"] = status
				stored, err = client.Update(t.Context(), stored, metav1.UpdateOptions{}, subresource)
			}
		}
	}
	if err == nil && doomed {
		err = client.Delete(t.Context(), o.GetName(), metav1.DeleteOptions{})
	}
	if err != nil {
		t.Errorf("staging %s %s: %v", o.GetKind(), o.GetName(), err)
	}
}

// loadObjects reads the YAML in testdata/get. Its files are templates with the
// delimiters ${ and }, for repeated parts, certificates and times before now.
func (s *stage) loadObjects(t *testing.T) []*unstructured.Unstructured {
	t.Helper()
	now := time.Now().UTC()
	ago := func(layout string) func(string) (string, error) {
		return func(text string) (string, error) {
			d, err := time.ParseDuration(text)
			return now.Add(-d).Format(layout), err
		}
	}
	functions := template.FuncMap{
		"ago": ago(time.RFC3339), "microAgo": ago(metav1.RFC3339Micro),
		"words": strings.Fields, "lower": strings.ToLower,
		"ca":      func() string { return string(s.Config.CAData) },
		"server":  func() string { return s.Config.Host },
		"base64":  func(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) },
		"request": signingRequest,
	}
	files, err := filepath.Glob("testdata/get/*.yaml")
	must(t, err)
	var objects []*unstructured.Unstructured
	for _, file := range files {
		parsed, err := template.New(filepath.Base(file)).Delims("${", "}").Funcs(functions).ParseFiles(file)
		must(t, err)
		var text bytes.Buffer
		must(t, parsed.Execute(&text, nil))
		for decoder := yaml.NewYAMLToJSONDecoder(&text); ; {
			o := &unstructured.Unstructured{}
			err := decoder.Decode(o)
			if errors.Is(err, io.EOF) {
				break
			}
			must(t, err)
			objects = append(objects, o)
		}
	}
	return objects
}

func signingRequest() (string, error) {
	key := ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize))
	der, err := x509.CreateCertificateRequest(nil, &x509.CertificateRequest{}, key)
	return base64.StdEncoding.EncodeToString(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE REQUEST", Bytes: der})), err
}

// dice makes the seeded choices of the tests of get.
type dice struct{ *rand.Rand }

func newDice(seed uint64) dice { return dice{rand.New(rand.NewPCG(seed, seed))} }

func (d dice) flip() bool { return d.IntN(2) == 0 }

func oneOf[T any](d dice, choices ...T) T { return choices[d.IntN(len(choices))] }

var (
	labelKeys   = []string{"app", "tier", "example.com/zone", "pod-template-hash", "rank"}
	labelValues = []string{"", "web", "Web", "db", "a.b-c_d", "3", "20", "in"}
)

// randomPod has any labels, and any mix of states that the server will accept.
func randomPod(t *testing.T, d dice, number int) *unstructured.Unstructured {
	t.Helper()
	pod := &corev1.Pod{
		TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "Pod"},
		ObjectMeta: metav1.ObjectMeta{
			Name: fmt.Sprint("random-", number), Namespace: oneOf(d, "shop", "shop-eu"), Labels: map[string]string{},
			Annotations: map[string]string{"delete": oneOf(d, "true", "", "", "", "", "", "", "")},
		},
		Spec: corev1.PodSpec{
			NodeName: oneOf(d, "", "worker-2", "worker-10"), HostNetwork: d.IntN(4) == 0,
			SchedulerName: oneOf(d, "", "own"), ServiceAccountName: oneOf(d, "", "robot"),
			RestartPolicy: oneOf(d, corev1.RestartPolicyAlways, corev1.RestartPolicyNever),
		},
		Status: corev1.PodStatus{
			Phase:  oneOf(d, corev1.PodPending, corev1.PodRunning, corev1.PodRunning, corev1.PodSucceeded, corev1.PodFailed),
			Reason: oneOf(d, "NodeLost", "Evicted", "", "", "", ""),
			PodIP:  oneOf(d, "", "10.1.0.1", "10.1.0.2"),
		},
	}
	if pod.Spec.NodeName == "" {
		pod.Status.NominatedNodeName = oneOf(d, "", "worker-2")
	}
	for _, key := range labelKeys {
		if d.flip() {
			pod.Labels[key] = oneOf(d, labelValues...)
		}
	}
	for _, condition := range []corev1.PodConditionType{corev1.PodReady, corev1.PodInitialized, "example.com/gate"} {
		status := oneOf(d, corev1.ConditionTrue, corev1.ConditionFalse)
		pod.Status.Conditions = append(pod.Status.Conditions, corev1.PodCondition{Type: condition, Status: status})
		if d.IntN(4) == 0 {
			pod.Spec.ReadinessGates = append(pod.Spec.ReadinessGates, corev1.PodReadinessGate{ConditionType: condition})
		}
	}
	for i := range d.IntN(3) {
		c := corev1.Container{Name: fmt.Sprint("init-", i), Image: "init:1"}
		if d.flip() {
			c.RestartPolicy = new(corev1.ContainerRestartPolicyAlways)
		}
		pod.Spec.InitContainers = append(pod.Spec.InitContainers, c)
		pod.Status.InitContainerStatuses = append(pod.Status.InitContainerStatuses, randomStatus(d, c.Name))
	}
	for i := range 1 + d.IntN(3) {
		c := corev1.Container{Name: fmt.Sprint("main-", i), Image: "main:1"}
		pod.Spec.Containers = append(pod.Spec.Containers, c)
		pod.Status.ContainerStatuses = append(pod.Status.ContainerStatuses, randomStatus(d, c.Name))
	}
	object, err := runtime.DefaultUnstructuredConverter.ToUnstructured(pod)
	must(t, err)
	return &unstructured.Unstructured{Object: object}
}

func randomStatus(d dice, name string) corev1.ContainerStatus {
	status := corev1.ContainerStatus{Name: name, Ready: d.flip(), Started: new(d.flip()), RestartCount: oneOf[int32](d, 0, 0, 1, 14)}
	switch d.IntN(3) {
	case 0:
		status.State.Running = &corev1.ContainerStateRunning{}
	case 1:
		status.State.Waiting = &corev1.ContainerStateWaiting{Reason: oneOf(d, "", "PodInitializing", "CrashLoopBackOff")}
	default:
		status.State.Terminated = &corev1.ContainerStateTerminated{
			Reason: oneOf(d, "", "Completed", "Completed", "Error"), ExitCode: oneOf[int32](d, 0, 0, 1), Signal: oneOf[int32](d, 0, 9),
		}
	}
	if d.flip() {
		finished := time.Now().Add(-time.Duration(d.IntN(1000)) * time.Minute)
		status.LastTerminationState.Terminated = &corev1.ContainerStateTerminated{FinishedAt: metav1.NewTime(finished)}
	}
	return status
}
