package capture

import (
	"context"
	"io"

	"github.com/go-json-experiment/json/jsontext"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"cmt/snapshot"
)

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
