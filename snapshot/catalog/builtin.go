package catalog

import (
	_ "embed"
	"slices"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/runtime/schema"
)

//go:embed builtin.txt
var builtinTable string

// Builtin returns the types of Kubernetes itself, for sources with no discovery.
func Builtin() Catalog { return slices.Clone(parseBuiltin()) }

var parseBuiltin = sync.OnceValue(func() Catalog {
	list := func(cell string) []string {
		if cell == "-" {
			return nil
		}
		return strings.Split(cell, ",")
	}
	var c Catalog
	for line := range strings.Lines(builtinTable) {
		if strings.HasPrefix(line, "#") {
			continue
		}
		cells := strings.Fields(line)
		t := Guess(schema.FromAPIVersionAndKind(cells[0], cells[1]), cells[3] == "namespace")
		t.Plural, t.ShortNames, t.Categories = cells[2], list(cells[4]), list(cells[5])
		c = append(c, t)
	}
	return c
})
