//go:build e2e

package e2e

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"

	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"cmt/fixtures/controlplane"
	"cmt/fixtures/faultproxy"
	"cmt/snapshot"
)

// manySecrets takes three pages to list.
const manySecrets = 1100

func TestCaptureThroughFaults(t *testing.T) {
	cluster := startCluster(t, controlplane.Options{APIServerOnly: true})
	var group errgroup.Group
	group.SetLimit(16)
	for i := range manySecrets {
		group.Go(func() error {
			secret := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Name: fmt.Sprint("s", i)}, StringData: map[string]string{"key": "value"}}
			_, err := cluster.Client.CoreV1().Secrets("default").Create(t.Context(), secret, metav1.CreateOptions{})
			return err
		})
	}
	must(t, group.Wait())

	const always = -1
	secrets := faultproxy.Path("/secrets")
	laterPages := faultproxy.Continued(secrets)
	for name, test := range map[string]struct {
		times int
		match faultproxy.Match
		fault faultproxy.Fault
		// The state of the list of Secrets, part of its reason, and the least number kept.
		state  snapshot.State
		reason string
		kept   int
	}{
		"throttled":             {3, secrets, faultproxy.RetryAfter(1, faultproxy.Status(429)), snapshot.Complete, "", manySecrets},
		"throttled from start":  {2, faultproxy.Any, faultproxy.Status(429), snapshot.Complete, "", manySecrets},
		"passing 500":           {2, laterPages, faultproxy.Status(500), snapshot.Complete, "", manySecrets},
		"discovery hiccup":      {2, faultproxy.Path("/apis"), faultproxy.Status(503), snapshot.Complete, "", manySecrets},
		"dropped":               {3, secrets, faultproxy.Drop, snapshot.Complete, "", manySecrets},
		"dropped in mid-page":   {2, laterPages, faultproxy.MidBody(faultproxy.Drop), snapshot.Complete, "", manySecrets},
		"hangs once":            {1, secrets, faultproxy.MidBody(faultproxy.Hang), snapshot.Complete, "", manySecrets},
		"expired with a token":  {1, laterPages, faultproxy.ExpiredWithToken, snapshot.Complete, "expired midway", manySecrets},
		"expired without one":   {1, laterPages, faultproxy.Expired, snapshot.Complete, "expired midway", manySecrets},
		"always expires":        {always, laterPages, faultproxy.Expired, snapshot.Complete, "expired midway", manySecrets},
		"forbidden":             {always, secrets, faultproxy.Status(403), snapshot.Forbidden, "", 0},
		"later pages fail":      {always, laterPages, faultproxy.Status(503), snapshot.Failed, "503", 500},
		"always hangs":          {always, secrets, faultproxy.Hang, snapshot.Failed, "timed out after 3s", 0},
		"always drops mid-page": {always, secrets, faultproxy.MidBody(faultproxy.Drop), snapshot.Failed, "broke off", 200},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			proxy, kubeconfig := startProxy(t, cluster)
			if test.times == always {
				proxy.Inject(test.match, test.fault)
			} else {
				proxy.InjectN(test.times, test.match, test.fault)
			}
			w, status := newWorkstation(t, kubeconfig), 0
			if test.state != snapshot.Complete {
				status = 3
			}
			w.expect(t, status, "capture", "--include", "secrets,namespaces", "--request-timeout", "3s", "--qps", "500")

			m, kind := w.manifest(t, "snapshot.db"), schema.GroupKind{Kind: "Secret"}
			list, kept := m.Coverage.Of(kind), m.Count(kind)
			if list.State != test.state || !strings.Contains(list.Reason, test.reason) || kept < test.kept || kept > manySecrets {
				t.Errorf("kept %d Secrets in a list that is %+v; want %d, %s, %q", kept, list, test.kept, test.state, test.reason)
			}
			if m.Count(snapshot.NamespaceKind) == 0 || !slices.ContainsFunc(proxy.Requests(), func(r faultproxy.Request) bool { return r.Faulted }) {
				t.Error("the other list was lost, or no request met the fault")
			}
		})
	}

	t.Run("interrupted", func(t *testing.T) {
		t.Parallel()
		testInterruptedCapture(t, cluster)
	})
}

func testInterruptedCapture(t *testing.T, cluster *controlplane.Cluster) {
	proxy, kubeconfig := startProxy(t, cluster)
	w := newWorkstation(t, kubeconfig)
	w.expect(t, 0, "capture", "--include", "namespaces")
	before, err := os.ReadFile(w.path("snapshot.db"))
	must(t, err)

	proxy.Inject(faultproxy.Continued(faultproxy.Path("/secrets")), faultproxy.Hang)
	capture := w.command(t, "capture")
	must(t, capture.Start())
	must(t, controlplane.Wait(t.Context(), "the capture to be midway", func(context.Context) error {
		if !slices.ContainsFunc(proxy.Requests(), func(r faultproxy.Request) bool { return r.Faulted && r.Method == http.MethodGet }) {
			return errors.New("no request hangs")
		}
		return nil
	}))
	w.expect(t, 0, "get", "snapshot.db", "namespaces")
	must(t, capture.Process.Signal(os.Interrupt))
	if err := capture.Wait(); capture.ProcessState.ExitCode() != 130 {
		t.Errorf("the capture ended with %v", err)
	}

	after, err := os.ReadFile(w.path("snapshot.db"))
	must(t, err)
	if files, _ := os.ReadDir(w.dir); !bytes.Equal(before, after) || len(files) != 1 {
		t.Errorf("the database changed, or more than it is left of %v", files)
	}
}
