package columns

import (
	"cmp"
	"fmt"
	"strconv"
)

// pod's columns all come from the index, so that no pod's body is read.
func pod() []Column {
	return []Column{
		name(),
		computed("Ready", func(r Row) string { return ratio(r.Pod.ReadyContainers, r.Pod.Containers) }).indexed(),
		computed("Status", func(r Row) string { return r.Pod.Status }).indexed(),
		computed("Restarts", restarts).indexed(),
		age(),
		computed("IP", func(r Row) string { return cmp.Or(r.Pod.IP, none) }).indexed().wide(),
		computed("Node", func(r Row) string { return cmp.Or(r.Pod.Node, none) }).indexed().wide(),
		computed("Nominated Node", func(r Row) string { return cmp.Or(r.Pod.NominatedNode, none) }).indexed().wide(),
		computed("Readiness Gates", readinessGates).indexed().wide(),
	}
}

func ratio[N int | int64](have, want N) string {
	return strconv.FormatInt(int64(have), 10) + "/" + strconv.FormatInt(int64(want), 10)
}

func restarts(r Row) measure {
	m := measure{text: strconv.Itoa(r.Pod.Restarts), exact: int64(r.Pod.Restarts)}
	if r.Pod.Restarts != 0 && !r.Pod.LastRestart.IsZero() && !r.Now.IsZero() {
		m.text = fmt.Sprintf("%s (%s ago)", m.text, r.since(r.Pod.LastRestart).text)
	}
	return m
}

func readinessGates(r Row) string {
	if r.Pod.Gates == 0 {
		return none
	}
	return ratio(r.Pod.ReadyGates, r.Pod.Gates)
}

func podTemplate() []Column {
	return []Column{name(), containers("template"), images("template"), labelMap("Pod Labels", "template.metadata.labels")}
}

func containers(template string) Column { return ofContainers("Containers", template, "name") }
func images(template string) Column     { return ofContainers("Images", template, "image") }

func ofContainers(heading, template, field string) Column {
	return computed(heading, func(r Row) string { return commas(each(r.get(template+".spec.containers"), field)) })
}
