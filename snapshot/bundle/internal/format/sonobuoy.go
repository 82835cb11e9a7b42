package format

import (
	"strings"
	"unicode"

	"github.com/tidwall/gjson"

	"cmt/snapshot"
	"cmt/snapshot/bundle/internal/apitypes"
	"cmt/snapshot/bundle/internal/clock"
	"cmt/snapshot/bundle/internal/coverage"
	"cmt/snapshot/bundle/internal/ingest"
	"cmt/snapshot/bundle/internal/layout"
	"cmt/snapshot/catalog"
)

// sonobuoy is the results tarball of Sonobuoy.
type sonobuoy struct{}

func (sonobuoy) name() string { return "sonobuoy" }

func (sonobuoy) marks(dir *layout.Folder, p layout.Path) bool {
	if p.Is("meta", "config.json") {
		return dir.HasFolder("plugins") || dir.HasFolder("podlogs") || dir.File("meta/run.log") != nil
	}
	_, _, isList := parseSonobuoyPath(p)
	return isList
}

// parseSonobuoyPath reads "apps_v1_deployments.json" and the older "Deployments.json".
func parseSonobuoyPath(p layout.Path) (t catalog.Type, namespace string, isList bool) {
	switch {
	case p.Is("resources", "ns", "*", "*.json"):
		namespace = p[2]
	case !p.Is("resources", "cluster", "*.json") && !p.Is("resources", "non-ns", "*.json"):
		return t, "", false
	}
	if names := strings.Split(p.Stem(), "_"); len(names) == 3 && apitypes.IsVersion(names[1]) {
		return apitypes.At(names[0], names[1], names[2]), namespace, true
	}
	return apitypes.Builtin().Named(strings.ToLower(p.Stem())), namespace, isCapitalised(p.Base())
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

func (sonobuoy) plan(p *ingest.Plan, dir *layout.Folder) error {
	root := &sonobuoyRoot{listed: map[string]catalog.Type{}}
	for at, f := range dir.All() {
		switch t, namespace, isList := parseSonobuoyPath(at); {
		case isList:
			root.listed[t.Plural] = t
			p.Objects(f, ingest.ObjectFile{Type: t, Cover: func(r *ingest.Reading, c *ingest.Contents) {
				r.Cover(r.TypeOfList(t, c), namespace, root.narrow(r.ListVerdict(c)))
			}})
		case at.Is("meta", "config.json"), at.Is("config.json"):
			p.Settings(f, func(_ *ingest.Reading, doc gjson.Result) { root.config = doc })
		case at.Is("serverversion.json"), at.Is("serverversion", "serverversion.json"):
			p.Document(f, (*ingest.Reading).SetVersion)
		case at.Is("meta", "query-time.json"), at.Under("resources") && at.Base() == "results.json":
			p.Document(f, func(_ *ingest.Reading, doc gjson.Result) {
				root.queries = append(root.queries, sonobuoyQueries{f.Name, namespace, doc})
			})
		case at.Is("meta", "run.log"):
			p.Text(f, readSonobuoyRunLog)
		case at.Under("plugins", "*", "errors", "*"):
			planCollectorErrors(p, f)
		case at.Is("podlogs", "*", "*", "logs", "*.txt"):
			p.Add(ingest.WithObjects, f, func(r *ingest.Reading) error {
				previous := root.config.Get("Limits.PodLogs.Previous").Bool()
				log := snapshot.Log{Namespace: at[1], Pod: at[2], Container: at.Stem(), Previous: previous}
				return r.ReadLog(f, log)
			})
		}
	}
	p.Then(root.conclude)
	return nil
}

// readSonobuoyRunLog takes the time of the last line, as the objects are
// queried after the tests, which can run for hours.
func readSonobuoyRunLog(r *ingest.Reading, text string) {
	for line := range strings.Lines(text) {
		r.Clock.Record(clock.ParseTime(gjson.Get(line, "time").Str))
	}
}

func (root *sonobuoyRoot) narrow(v coverage.Verdict) coverage.Verdict {
	if v.State == snapshot.Complete && root.config.Get("Filters.LabelSelector").Str != "" {
		return coverage.Filtered("Sonobuoy was given a label selector")
	}
	return v
}

func (root *sonobuoyRoot) conclude(r *ingest.Reading) {
	r.Manifest.Logs.Timestamps = root.config.Get("Limits.PodLogs.Timestamps").Bool()
	for _, queries := range root.queries {
		for _, query := range queries.list.Array() {
			root.addQuery(r, queries, query)
		}
	}
}

// addQuery records a query that left no file, because it failed or found nothing.
func (root *sonobuoyRoot) addQuery(r *ingest.Reading, in sonobuoyQueries, query gjson.Result) {
	namespace := in.namespace
	if own := query.Get("namespace"); own.Exists() {
		namespace = own.Str
	}
	// A query gives just the plural, of the first group that has it.
	name := query.Get("queryobj").Str
	t, hasFiles := root.listed[strings.ToLower(name)]
	if !hasFiles {
		t = r.Types.Named(strings.ToLower(name))
	}
	t = r.Types.Complete(t)
	// "Nodes" is also the query for the kubelets' own settings.
	isList := t.Kind != "" && name != "Nodes" && t.Namespaced == (namespace != "")
	switch failure := query.Get("error"); {
	case failure.Type != gjson.Null && isList:
		r.ListFailed(in.file, 0, t, namespace, failure.Raw)
	case failure.Type != gjson.Null:
		r.CollectorFailed(in.file, 0, failure.Raw)
	case isList:
		r.Imply(t, namespace, root.narrow(coverage.Complete))
	}
}
