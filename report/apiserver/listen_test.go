package apiserver_test

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"

	"cmt/fixtures/build"
	"cmt/report/apiserver"
	"cmt/snapshot"
)

func listen(t *testing.T) *apiserver.Endpoint {
	t.Helper()
	r := build.Edit(t, build.FromYAML(t, dump), func(m *snapshot.Manifest) { m.Cluster.Context, m.Cluster.Namespace = "arn:eks/prod", "shop" })
	endpoint, err := newServer(t, r).Listen(t.Context(), "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = endpoint.Close() })
	return endpoint
}

func configOf(t *testing.T, e *apiserver.Endpoint, path string) *rest.Config {
	t.Helper()
	if err := e.WriteKubeconfig(path); err != nil {
		t.Fatal(err)
	}
	config, err := clientcmd.BuildConfigFromFlags("", path)
	if err != nil {
		t.Fatal(err)
	}
	return config
}

func TestOnlyItsKubeconfigLetsIn(t *testing.T) {
	path := filepath.Join(t.TempDir(), "kubeconfig")
	earlier := configOf(t, listen(t), path)
	own := configOf(t, listen(t), path)
	status := func(token string, ca []byte) int {
		client, err := rest.HTTPClientFor(&rest.Config{BearerToken: token, TLSClientConfig: rest.TLSClientConfig{CAData: ca}})
		if err != nil {
			t.Fatal(err)
		}
		response, err := client.Get(own.Host + "/api/v1/pods")
		if err != nil {
			return 0
		}
		defer response.Body.Close()
		return response.StatusCode
	}
	got := [...]int{status(own.BearerToken, own.CAData), status("", own.CAData), status(earlier.BearerToken, own.CAData), status(own.BearerToken, earlier.CAData)}
	if want := [...]int{http.StatusOK, http.StatusUnauthorized, http.StatusUnauthorized, 0}; got != want {
		t.Errorf("with its own token, none, an earlier one and an earlier certificate: got %v, want %v", got, want)
	}
}

func TestKubeconfigFile(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "kubeconfig")
	earlier, e := listen(t), listen(t)
	configOf(t, earlier, path)
	configOf(t, e, path)
	earlier.RemoveKubeconfig(path)
	config, err := clientcmd.LoadFromFile(path)
	if err != nil {
		t.Fatal(err)
	}
	if name := config.CurrentContext; name != "snapshot-arn-eks-prod" || config.Contexts[name].Namespace != "shop" {
		t.Errorf("got the context %s, %+v", name, config.Contexts[name])
	}
	if info, _ := os.Stat(path); info.Mode().Perm() != 0o600 {
		t.Errorf("got the mode %v", info.Mode())
	}
	e.RemoveKubeconfig(path)
	if left, _ := os.ReadDir(dir); len(left) > 0 {
		t.Errorf("left %v behind", left)
	}

	const users = "apiVersion: v1\nkind: Config\nclusters: [{name: prod}]\nusers: [{name: me, user: {token: mine}}]\n"
	if err := os.WriteFile(path, []byte(users), 0o600); err != nil {
		t.Fatal(err)
	}
	err = e.WriteKubeconfig(path)
	e.RemoveKubeconfig(path)
	if kept, _ := os.ReadFile(path); err == nil || !strings.Contains(err.Error(), "not a kubeconfig that cmt wrote") || string(kept) != users {
		t.Errorf("over a user's kubeconfig: got %v, and left %q", err, kept)
	}
}
