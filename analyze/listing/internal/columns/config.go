package columns

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

func secret() []Column {
	// The server merges a manifest's stringData into data.
	keys := computed("Data", func(r Row) int64 {
		keys := map[string]gjson.Result{}
		maps.Copy(keys, r.get("data").Map())
		maps.Copy(keys, r.get("stringData").Map())
		return int64(len(keys))
	})
	return []Column{name(), textOr("Type", "type", "Opaque"), keys, age()}
}

var resourceQuota = []Column{name(), quotaUse("Request", false), quotaUse("Limit", true), age()}

func quotaUse(heading string, ofLimits bool) Column {
	return computed(heading, func(r Row) string {
		hard, used := r.get("status.hard").Map(), r.get("status.used").Map()
		var uses []string
		for _, resource := range slices.Sorted(maps.Keys(hard)) {
			if strings.HasPrefix(resource, "limits.") == ofLimits {
				uses = append(uses, fmt.Sprintf("%s: %s/%s", resource, quantity(used[resource]), quantity(hard[resource])))
			}
		}
		return strings.Join(uses, ", ")
	})
}

var priorityClass = []Column{
	name(), integer("Value", "value"), boolean("Global-Default", "globalDefault"), age(),
	text("PreemptionPolicy", "preemptionPolicy"),
}
