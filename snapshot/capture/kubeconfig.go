package capture

import (
	"cmp"
	"fmt"
	"net/url"
	"strings"

	// Clusters that sign users in through an auth provider need its plugin.
	_ "k8s.io/client-go/plugin/pkg/client/auth"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"

	"cmt/snapshot"
)

// A Kubeconfig finds a cluster as kubectl does: in the file at Path, else
// through KUBECONFIG, else in ~/.kube/config, else from inside a pod.
type Kubeconfig struct {
	Path      string
	Overrides clientcmd.ConfigOverrides
}

func (k Kubeconfig) load() clientcmd.ClientConfig {
	rules := clientcmd.NewDefaultClientConfigLoadingRules()
	rules.ExplicitPath = k.Path
	rules.MigrationRules = nil // they would write to the user's folder
	return clientcmd.NewNonInteractiveDeferredLoadingClientConfig(rules, &k.Overrides)
}

// Context returns the name of the context that k chooses at present, if any.
func (k Kubeconfig) Context() string {
	raw, _ := k.load().RawConfig() // A capture reports what is wrong with it.
	return cmp.Or(k.Overrides.CurrentContext, raw.CurrentContext)
}

// resolve returns how to reach the chosen cluster, and what it is called.
func (k Kubeconfig) resolve() (*rest.Config, snapshot.Cluster, error) {
	loaded := k.load()
	config, err := loaded.ClientConfig()
	if clientcmd.IsEmptyConfig(err) {
		err = fmt.Errorf("no cluster is configured in %s; set KUBECONFIG, or pass --kubeconfig or --context",
			strings.Join(loaded.ConfigAccess().GetLoadingPrecedence(), ", "))
	}
	if err != nil {
		return nil, snapshot.Cluster{}, err
	}
	raw, err := loaded.RawConfig()
	if err != nil {
		return nil, snapshot.Cluster{}, fmt.Errorf("reading the kubeconfig: %w", err)
	}
	cluster := snapshot.Cluster{
		Server:  withoutCredentials(config.Host),
		Name:    k.Overrides.Context.Cluster,
		Context: cmp.Or(k.Overrides.CurrentContext, raw.CurrentContext),
	}
	if context := raw.Contexts[cluster.Context]; context != nil {
		cluster.Name = cmp.Or(cluster.Name, context.Cluster)
	}
	cluster.Namespace, _, err = loaded.Namespace()
	return config, cluster, err
}

func withoutCredentials(server string) string {
	u, err := url.Parse(server)
	if err != nil || u.User == nil {
		return server
	}
	u.User = nil
	return u.String()
}
