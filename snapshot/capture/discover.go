package capture

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/discovery"

	"cmt/snapshot"
	"cmt/snapshot/catalog"
)

// An api is what discovery said.
type api struct {
	catalog.Discovery
	// broken holds the versions whose aggregated server does not answer.
	broken map[schema.GroupVersion]error
}

func (c *capture) discover(ctx context.Context) (api, error) {
	client, err := discovery.NewDiscoveryClientForConfigAndClient(c.config, c.http)
	if err != nil {
		return api{}, err
	}
	var found api
	err = c.retry(ctx, listAttempts, func() (err error) {
		// Older servers need a request per group, so this gets more time than one.
		ctx, cancel := context.WithTimeout(ctx, 2*c.timeout)
		defer cancel()
		found.Groups, found.Resources, err = client.ServerGroupsAndResourcesWithContext(ctx)
		var partial bool
		if found.broken, partial = discovery.GroupDiscoveryFailedErrorGroups(err); partial && len(found.Resources) > 0 {
			return nil
		}
		if errors.Is(ctx.Err(), context.DeadlineExceeded) {
			return hangError(2 * c.timeout)
		}
		return err
	})
	if err == nil && len(found.Resources) == 0 {
		err = errors.New("its discovery lists no resources")
	}
	if err != nil {
		return api{}, contactError(c.manifest.Cluster.Server, err)
	}
	file, err := found.File()
	if err != nil {
		return api{}, err
	}
	return found, c.w.WriteFile(file)
}

// plan returns the types to list, and records why the others are not listed.
func (c *capture) plan(found api) (catalog.Catalog, error) {
	served := slices.DeleteFunc(found.Types(), func(t catalog.Type) bool {
		// Deprecated, and listing it makes the server probe fixed local ports.
		return t.Group == "" && t.Plural == "componentstatuses"
	})
	known := served.With(found.brokenTypes()...)
	excluded, err := known.Excluded(c.opts.Include, c.opts.Exclude)
	if err != nil {
		return nil, err
	}
	var wanted catalog.Catalog
	for i, t := range known {
		switch {
		case excluded.Has(t):
			c.record(t.Listing("", snapshot.NotTaken, "left out of the capture"))
		case found.isRequest(t):
			c.record(t.Listing("", snapshot.NotTaken, "it takes requests, and holds no objects"))
		case t.GroupKind() == appliedQuotaKind && len(c.opts.Namespaces) == 0:
			c.record(t.Listing("", snapshot.NotTaken, "it shows clusterresourcequotas, one namespace at a time"))
		case i >= len(served):
			reason := fmt.Sprintf("the aggregated API %s/%s is unavailable", t.Group, t.Version)
			c.record(t.Listing("", snapshot.Failed, reason))
		default:
			wanted = append(wanted, t)
		}
	}
	return wanted, nil
}

// appliedQuotaKind answers a list of all namespaces with an empty one.
var appliedQuotaKind = schema.GroupKind{Group: "quota.openshift.io", Kind: "AppliedClusterResourceQuota"}

// isRequest recognises a resource that takes what is created and never gives it
// back. To list OpenShift's projectrequests is to ask whether one may make one.
func (a api) isRequest(t catalog.Type) bool {
	verbs := a.Verbs(t.GroupVersionKind().GroupVersion().String(), t.Plural)
	return slices.Contains(verbs, "create") && !slices.Contains(verbs, "get") && !slices.Contains(verbs, "watch")
}

// brokenTypes stands in for what broken APIs would have served: their types
// where those are well known, and otherwise one without a name for the group.
func (a api) brokenTypes() []catalog.Type {
	var types []catalog.Type
	for _, gv := range slices.SortedFunc(maps.Keys(a.broken), func(a, b schema.GroupVersion) int {
		return strings.Compare(a.String(), b.String())
	}) {
		wellKnown := slices.DeleteFunc(slices.Clone(catalog.Builtin()), func(t catalog.Type) bool {
			return t.GroupVersionKind().GroupVersion() != gv
		})
		if types = append(types, wellKnown...); len(wellKnown) == 0 {
			types = append(types, catalog.Type{Group: gv.Group, Version: gv.Version})
		}
	}
	return types
}

// apiPath gives "api/v1" or "apis/apps/v1".
func apiPath(groupVersion string) string {
	if strings.Contains(groupVersion, "/") {
		return "apis/" + groupVersion
	}
	return "api/" + groupVersion
}

// fetchSchemas stores the OpenAPI v3 document of each group version that has one.
func (c *capture) fetchSchemas(ctx context.Context, found api) error {
	var index struct {
		Paths map[string]jsontext.Value `json:"paths"`
	}
	if err := c.get(ctx, request{path: "/openapi/v3", read: decoding(&index)}); err != nil {
		c.problem(snapshot.OpenAPIDir, err)
		return fatal(ctx, err)
	}
	var paths []string
	for _, list := range found.Resources {
		gv, err := schema.ParseGroupVersion(list.GroupVersion)
		if path := apiPath(list.GroupVersion); err == nil && found.broken[gv] == nil && index.Paths[path] != nil {
			paths = append(paths, snapshot.OpenAPIDir+path)
		}
	}
	return each(ctx, c, "schemas", paths, func(ctx context.Context, path string) error {
		file := snapshot.File{Name: path + ".json"}
		err := c.get(ctx, request{path: path, read: func(body io.Reader) (err error) {
			file.Data, err = io.ReadAll(body)
			return err
		}})
		if err != nil {
			c.problem(file.Name, err)
			return fatal(ctx, err)
		}
		return c.w.WriteFile(file)
	})
}
