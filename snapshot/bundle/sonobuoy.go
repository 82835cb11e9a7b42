package bundle

import (
	"strings"
	"unicode"

	"github.com/tidwall/gjson"

	"cmt/snapshot"
	"cmt/snapshot/bundle/internal/archive"
	"cmt/snapshot/catalog"
)

// sonobuoy is the results tarball of Sonobuoy.
type sonobuoy struct{}

func (sonobuoy) name() string { return "sonobuoy" }

func (sonobuoy) marks(dir *folder, p parts) bool {
	if p.is("meta", "config.json") {
		return dir.hasFolder("plugins") || dir.hasFolder("podlogs") || dir.file("meta/run.log") != nil
	}
	_, _, isList := parseSonobuoyPath(p)
	return isList
}

// parseSonobuoyPath reads "apps_v1_deployments.json" and the older "Deployments.json".
func parseSonobuoyPath(p parts) (t catalog.Type, namespace string, isList bool) {
	switch {
	case p.is("resources", "ns", "*", "*.json"):
		namespace = p[2]
	case !p.is("resources", "cluster", "*.json") && !p.is("resources", "non-ns", "*.json"):
		return t, "", false
	}
	if names := strings.Split(p.stem(), "_"); len(names) == 3 && isVersion(names[1]) {
		return typeAt(names[0], names[1], names[2]), namespace, true
	}
	return builtin().named(strings.ToLower(p.stem())), namespace, isCapitalised(p.base())
}

func isCapitalised(name string) bool { return name != "" && unicode.IsUpper(rune(name[0])) }

type sonobuoyRoot struct {
	config gjson.Result
	// listed maps a plural to the type that has files under it.
	listed  map[string]catalog.Type
	queries []sonobuoyQueries
}

type sonobuoyQueries struct {
	file, namespace string
	list            gjson.Result
}

func (sonobuoy) plan(p *plan, dir *folder) error {
	root := &sonobuoyRoot{listed: map[string]catalog.Type{}}
	for at, f := range dir.all() {
		switch t, namespace, isList := parseSonobuoyPath(at); {
		case isList:
			root.listed[t.Plural] = t
			p.objects(f, objectFile{typ: t, cover: func(r *reading, c *contents) {
				r.cover(r.typeOfList(t, c), namespace, root.narrow(r.listVerdict(c)))
			}})
		case at.is("meta", "config.json"), at.is("config.json"):
			p.settings(f, func(_ *reading, doc gjson.Result) { root.config = doc })
		case at.is("serverversion.json"), at.is("serverversion", "serverversion.json"):
			p.document(f, (*reading).setVersion)
		case at.is("meta", "query-time.json"), at.under("resources") && at.base() == "results.json":
			root.planQueries(p, f, namespace)
		case at.is("meta", "run.log"):
			p.text(f, readSonobuoyRunLog)
		case at.under("plugins", "*", "errors", "*"):
			planCollectorErrors(p, f)
		case at.is("podlogs", "*", "*", "logs", "*.txt"):
			p.add(withObjects, f, func(r *reading) error {
				previous := root.config.Get("Limits.PodLogs.Previous").Bool()
				return r.readLog(f, snapshot.Log{Namespace: at[1], Pod: at[2], Container: at.stem(), Previous: previous})
			})
		}
	}
	p.then(root.conclude)
	return nil
}

func (root *sonobuoyRoot) planQueries(p *plan, f *archive.File, namespace string) {
	p.document(f, func(_ *reading, doc gjson.Result) {
		root.queries = append(root.queries, sonobuoyQueries{f.Name, namespace, doc})
	})
}

// readSonobuoyRunLog takes the time of the last line, as the objects are
// queried after the tests, which can run for hours.
func readSonobuoyRunLog(r *reading, text string) {
	for line := range strings.Lines(text) {
		r.clock.record(parseTime(gjson.Get(line, "time").Str))
	}
}

func (root *sonobuoyRoot) narrow(v verdict) verdict {
	if v.state == snapshot.Complete && root.config.Get("Filters.LabelSelector").Str != "" {
		return filtered("Sonobuoy was given a label selector")
	}
	return v
}

func (root *sonobuoyRoot) conclude(r *reading) {
	r.manifest.Logs.Timestamps = root.config.Get("Limits.PodLogs.Timestamps").Bool()
	for _, queries := range root.queries {
		for _, query := range queries.list.Array() {
			root.addQuery(r, queries, query)
		}
	}
}

// addQuery records a query that left no file, because it failed or found nothing.
func (root *sonobuoyRoot) addQuery(r *reading, in sonobuoyQueries, query gjson.Result) {
	namespace := in.namespace
	if own := query.Get("namespace"); own.Exists() {
		namespace = own.Str
	}
	// A query gives just the plural, of the first group that has it.
	name := query.Get("queryobj").Str
	t, hasFiles := root.listed[strings.ToLower(name)]
	if !hasFiles {
		t = r.types.named(strings.ToLower(name))
	}
	t = r.types.complete(t)
	// "Nodes" is also the query for the kubelets' own settings.
	isList := t.Kind != "" && name != "Nodes" && t.Namespaced == (namespace != "")
	switch failure := query.Get("error"); {
	case failure.Type != gjson.Null && isList:
		r.listFailed(in.file, 0, t, namespace, failure.Raw)
	case failure.Type != gjson.Null:
		r.collectorFailed(in.file, 0, failure.Raw)
	case isList:
		r.imply(t, namespace, root.narrow(complete))
	}
}
