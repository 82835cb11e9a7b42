package format

import (
	"bytes"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"cmt/snapshot"
	"cmt/snapshot/bundle/internal/apitypes"
	"cmt/snapshot/bundle/internal/archive"
	"cmt/snapshot/bundle/internal/clock"
	"cmt/snapshot/bundle/internal/coverage"
	"cmt/snapshot/bundle/internal/ingest"
	"cmt/snapshot/bundle/internal/layout"
	"cmt/snapshot/catalog"
)

// bundleKit is Rancher's support-bundle-kit, as Harvester and Longhorn use it.
type bundleKit struct{}

func (bundleKit) name() string { return "support-bundle-kit" }

func (bundleKit) marks(dir *layout.Folder, p layout.Path) bool {
	if p.Is("metadata.yaml") {
		return strings.Contains(strings.ToLower(dir.Head(p.Base())), "bundleversion")
	}
	if !p.Under("yamls", "cluster", "*", "*") && !p.Under("yamls", "namespaced", "*", "*", "*") {
		return false
	}
	parent := p[len(p)-2]
	return apitypes.IsVersion(parent) || parent == "kubernetes" || parent == "harvester"
}

type bundleKitRoot struct {
	namespaces map[string]bool
	// sparse says that an empty list gets no file, as from a recent collector.
	sparse      bool
	hasErrorLog bool
}

func (bundleKit) plan(p *ingest.Plan, dir *layout.Folder) error {
	root := &bundleKitRoot{namespaces: map[string]bool{}, sparse: true}
	for at, f := range dir.All() {
		switch {
		case at.Is("metadata.yaml"):
			p.Document(f, readBundleKitMetadata)
		case at.Is("bundleGenerationError.log"):
			root.hasErrorLog = true
			p.Text(f, func(r *ingest.Reading, text string) { readBundleKitErrors(r, f.Name, text) })
		case at.Is("logs", "*", "*", "*.log"):
			p.Log(f, snapshot.Log{Namespace: at[1], Pod: at[2], Container: at.Stem()})
		case at.Is("logs", "*", "*", "*.log.1"):
			container := strings.TrimSuffix(at[3], ".log.1")
			p.Log(f, snapshot.Log{Namespace: at[1], Pod: at[2], Container: container, Previous: true})
		case !layout.IsDataName(f.Name):
		case at.Under("yamls", "cluster", "*"):
			root.planList(p, f, at[2:], "")
		case at.Under("yamls", "namespaced", "*", "*"):
			root.namespaces[at[2]] = true
			root.planList(p, f, at[3:], at[2])
		}
	}
	p.Then(root.conclude)
	return nil
}

func (root *bundleKitRoot) planList(p *ingest.Plan, f *archive.File, at layout.Path, namespace string) {
	var t catalog.Type
	switch {
	case len(at) == 2 && apitypes.IsVersion(at[0]):
		t = apitypes.At("", at[0], at.Stem())
	case len(at) == 3 && apitypes.IsVersion(at[1]):
		t = apitypes.At(at[0], at[1], at.Stem())
	default: // the first collectors took a few resources, and filed them by product
		root.sparse = false
		if !slices.Contains(at, "harvester") {
			t = apitypes.Builtin().ByPlural[strings.ToLower(at.Stem())]
		}
	}
	p.Objects(f, ingest.ObjectFile{Type: t, Repair: restoreBlanks, Cover: func(r *ingest.Reading, c *ingest.Contents) {
		v := r.ListVerdict(c)
		root.sparse = root.sparse && (c.Objects > 0 || v.State != snapshot.Complete)
		if t.Kind == snapshot.SecretKind.Kind && v.State == snapshot.Complete {
			v = coverage.Filtered("only a few Secrets are collected")
		}
		r.Cover(r.TypeOfList(t, c), namespace, v)
	}})
}

func readBundleKitMetadata(r *ingest.Reading, doc gjson.Result) {
	for key, value := range doc.ForEach {
		switch strings.ToLower(key.Str) {
		case "kubernetesversion":
			r.AssumeVersion(value.Str)
		case "bundlecreatedat":
			r.Clock.Record(clock.ParseTime(value.Str))
		}
	}
}

// readBundleKitErrors reads lines such as "Failed to get /api/v1/nodes: why".
func readBundleKitErrors(r *ingest.Reading, file, text string) {
	number := 0
	for line := range strings.Lines(text) {
		number++
		// Every run tries the resources that can't be listed.
		if strings.TrimSpace(line) == "" || strings.Contains(line, "the server does not allow this method") {
			continue
		}
		_, url, _ := strings.Cut(line, "Failed to get ")
		url, message, _ := strings.Cut(url, ": ")
		if t, namespace := apitypes.ParseURL(url); t.Plural != "" {
			r.ListFailed(file, number, t, namespace, message)
		} else {
			r.CollectorFailed(file, number, line)
		}
	}
}

func (root *bundleKitRoot) conclude(r *ingest.Reading) {
	ingest.TimestampedLogs(r)
	if !root.sparse {
		return
	}
	// All resources but Secrets are asked for. One with no file anywhere was
	// empty, if the error log is there to say that it did not fail.
	for _, t := range r.Types.All {
		seen := r.Facts.Kinds[t.GroupKind()] != nil
		noFailure := root.hasErrorLog && t.Group != snapshot.PodMetricsKind.Group
		if t.Kind != snapshot.SecretKind.Kind && (seen || noFailure) {
			r.ImplyIn(t, slices.Sorted(maps.Keys(root.namespaces)), coverage.Complete)
		}
	}
}

// restoreBlanks undoes the collector's rewriting of JSON, in which null and ""
// become "null", and so does the end of a string that ends in a quote.
func restoreBlanks(data []byte) ([]byte, error) {
	if !bytes.Contains(data, []byte(`"`+ingest.BundleKitBlank+`"`)) {
		return data, nil
	}
	return appendRestored(make([]byte, 0, len(data)), gjson.ParseBytes(data), ""), nil
}

// appendRestored appends the value of the named field.
func appendRestored(out []byte, value gjson.Result, field string) []byte {
	switch {
	case value.Type == gjson.String:
		return appendRestoredString(out, value)
	case !value.IsObject() && !value.IsArray() || !strings.Contains(value.Raw, `"`+ingest.BundleKitBlank+`"`):
		return append(out, value.Raw...)
	}
	out = append(out, value.Raw[0])
	start := len(out)
	for key, child := range value.ForEach {
		if value.IsObject() && child.Str == ingest.BundleKitBlank && !wasEmptyString(field, key.Str) {
			continue
		}
		if len(out) > start {
			out = append(out, ',')
		}
		if value.IsObject() {
			out = append(appendRestoredKey(out, key), ':')
		}
		out = appendRestored(out, child, key.Str)
	}
	return append(out, strings.TrimSpace(value.Raw)[len(strings.TrimSpace(value.Raw))-1])
}

func appendRestoredString(out []byte, s gjson.Result) []byte {
	if s.Str == ingest.BundleKitBlank {
		return append(out, `""`...)
	}
	return appendRestoredKey(out, s)
}

func appendRestoredKey(out []byte, s gjson.Result) []byte {
	if text, damaged := strings.CutSuffix(s.Str, `"`+ingest.BundleKitBlank); damaged {
		if quoted, err := jsontext.AppendQuote(out, text+`"`); err == nil {
			return quoted
		}
	}
	return append(out, s.Raw...)
}

// wasEmptyString reports whether a field must come back as "". The others are
// left out, which suits a time, a list or a map, and means the same as "" for
// nearly every string.
func wasEmptyString(parent, key string) bool {
	isLetter := func(r rune) bool { return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' }
	stringMaps := []string{"annotations", "data", "labels", "matchLabels", "nodeSelector", "parameters"}
	return strings.TrimFunc(key, isLetter) != "" ||
		slices.Contains(stringMaps, parent) ||
		parent == "selector" && !strings.HasPrefix(key, "match") ||
		slices.Contains([]string{"apiGroup", "group", "storageClassName", "value"}, key)
}
