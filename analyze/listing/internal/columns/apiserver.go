package columns

import "cmp"

var apiService = []Column{
	name(),
	computed("Service", func(r Row) string {
		if !isSet(r.get("spec.service")) {
			return "Local"
		}
		return r.text("spec.service.namespace") + "/" + r.text("spec.service.name")
	}),
	computed("Available", func(r Row) string {
		available := r.condition("Available")
		status := cmp.Or(available.Get("status").Str, "Unknown")
		if reason := available.Get("reason").Str; reason != "" && !isTrue(available) {
			return status + " (" + reason + ")"
		}
		return status
	}),
	age(),
}

func componentStatus() []Column {
	const healthy = `conditions.#(type=="Healthy")`
	status := computed("Status", func(r Row) string {
		switch condition := r.get(healthy); {
		case isTrue(condition):
			return "Healthy"
		case isSet(condition):
			return "Unhealthy"
		}
		return "Unknown"
	})
	return []Column{name(), status, text("Message", healthy+".message"), text("Error", healthy+".error")}
}

var flowSchema = []Column{
	name(),
	text("PriorityLevel", "spec.priorityLevelConfiguration.name"),
	integer("MatchingPrecedence", "spec.matchingPrecedence"),
	textOr("DistinguisherMethod", "spec.distinguisherMethod.type", none),
	age(),
	computed("MissingPL", func(r Row) string { return cmp.Or(r.condition("Dangling").Get("status").Str, "?") }),
}

func priorityLevel() []Column {
	const queuing = "spec.limited.limitResponse.queuing"
	// setting shows a number of a section that not every level has.
	setting := func(heading, section string, fields ...string) Column {
		return computed(heading, func(r Row) any {
			if found := r.get(section); isSet(found) {
				return Row{Body: found}.get(fields...).Int()
			}
			return none
		})
	}
	return []Column{
		name(),
		text("Type", "spec.type"),
		setting("NominalConcurrencyShares", "spec.limited", "nominalConcurrencyShares", "assuredConcurrencyShares"),
		setting("Queues", queuing, "queues"),
		setting("HandSize", queuing, "handSize"),
		setting("QueueLengthLimit", queuing, "queueLengthLimit"),
		age(),
	}
}
