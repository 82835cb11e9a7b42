package capture

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"
	"k8s.io/apimachinery/pkg/version"
)

// A Context is one context of a kubeconfig.
type Context struct {
	Current   bool   `json:"current"`
	Name      string `json:"name"`
	Cluster   string `json:"cluster"`
	User      string `json:"user"`
	Namespace string `json:"namespace"`
	Server    string `json:"server"`

	// These are set by [Kubeconfig.Ping]. A server that refuses the credentials
	// is reachable, and has an Error.
	Reachable *bool  `json:"reachable,omitzero"`
	Version   string `json:"version,omitempty"`
	Error     string `json:"error,omitempty"`
}

// Contexts lists k's contexts by name. It dials nothing and runs no plugin.
func (k Kubeconfig) Contexts() ([]Context, error) {
	raw, err := k.load().RawConfig()
	if err != nil {
		return nil, err
	}
	var contexts []Context
	for _, name := range slices.Sorted(maps.Keys(raw.Contexts)) {
		entry := raw.Contexts[name]
		c := Context{
			Current: name == cmp.Or(k.Overrides.CurrentContext, raw.CurrentContext),
			Name:    name, Cluster: entry.Cluster, User: entry.AuthInfo, Namespace: entry.Namespace,
		}
		if cluster := raw.Clusters[entry.Cluster]; cluster != nil {
			c.Server = withoutCredentials(cluster.Server)
		}
		contexts = append(contexts, c)
	}
	return contexts, nil
}

// Ping asks the server of each context for its version, once, and notes the outcome.
func (k Kubeconfig) Ping(ctx context.Context, contexts []Context, timeout time.Duration) {
	const atOnce = 16
	var group errgroup.Group
	group.SetLimit(atOnce)
	for i := range contexts {
		c := &contexts[i]
		group.Go(func() error {
			own := k
			own.Overrides.CurrentContext = c.Name
			info, err := own.ping(ctx, timeout)
			c.Reachable, c.Version = new(err == nil || statusCode(err) != 0), info.GitVersion
			if err != nil {
				c.Error = err.Error()
			}
			return nil
		})
	}
	_ = group.Wait() // Failures are in the contexts.
}

func (k Kubeconfig) ping(ctx context.Context, timeout time.Duration) (info version.Info, err error) {
	config, _, err := k.resolve()
	if err != nil {
		return info, err
	}
	if config.ExecProvider != nil {
		config.ExecProvider.StdinUnavailable = true // Several can't prompt at once.
	}
	c, err := newClient(config, 1, timeout)
	if err != nil {
		return info, err
	}
	defer c.http.CloseIdleConnections()
	err = c.send(ctx, request{path: "/version", read: decoding(&info)})
	return info, err
}
