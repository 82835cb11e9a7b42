package bundle

import (
	"bytes"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"cmt/snapshot"
	"cmt/snapshot/bundle/internal/archive"
	"cmt/snapshot/catalog"
)

// bundleKit is Rancher's support-bundle-kit, as Harvester and Longhorn use it.
type bundleKit struct{}

// bundleKitBlank is what the collector writes for both null and "".
const bundleKitBlank = "null"

func (bundleKit) name() string { return "support-bundle-kit" }

func (bundleKit) marks(dir *folder, p parts) bool {
	if p.is("metadata.yaml") {
		return strings.Contains(strings.ToLower(dir.head(p.base())), "bundleversion")
	}
	if !p.under("yamls", "cluster", "*", "*") && !p.under("yamls", "namespaced", "*", "*", "*") {
		return false
	}
	parent := p[len(p)-2]
	return isVersion(parent) || parent == "kubernetes" || parent == "harvester"
}

type bundleKitRoot struct {
	namespaces map[string]bool
	// sparse says that an empty list gets no file, as from a recent collector.
	sparse      bool
	hasErrorLog bool
}

func (bundleKit) plan(p *plan, dir *folder) error {
	root := &bundleKitRoot{namespaces: map[string]bool{}, sparse: true}
	for at, f := range dir.all() {
		switch {
		case at.is("metadata.yaml"):
			p.document(f, readBundleKitMetadata)
		case at.is("bundleGenerationError.log"):
			root.hasErrorLog = true
			p.text(f, func(r *reading, text string) { readBundleKitErrors(r, f.Name, text) })
		case at.is("logs", "*", "*", "*.log"):
			p.log(f, snapshot.Log{Namespace: at[1], Pod: at[2], Container: at.stem()})
		case at.is("logs", "*", "*", "*.log.1"):
			p.log(f, snapshot.Log{Namespace: at[1], Pod: at[2], Container: strings.TrimSuffix(at[3], ".log.1"), Previous: true})
		case !isDataName(f.Name):
		case at.under("yamls", "cluster", "*"):
			root.planList(p, f, at[2:], "")
		case at.under("yamls", "namespaced", "*", "*"):
			root.namespaces[at[2]] = true
			root.planList(p, f, at[3:], at[2])
		}
	}
	p.then(root.conclude)
	return nil
}

func (root *bundleKitRoot) planList(p *plan, f *archive.File, at parts, namespace string) {
	var t catalog.Type
	switch {
	case len(at) == 2 && isVersion(at[0]):
		t = typeAt("", at[0], at.stem())
	case len(at) == 3 && isVersion(at[1]):
		t = typeAt(at[0], at[1], at.stem())
	default: // the first collectors took a few resources, and filed them by product
		root.sparse = false
		if !slices.Contains(at, "harvester") {
			t = builtin().byPlural[strings.ToLower(at.stem())]
		}
	}
	p.objects(f, objectFile{typ: t, repair: restoreBlanks, cover: func(r *reading, c *contents) {
		v := r.listVerdict(c)
		root.sparse = root.sparse && (c.objects > 0 || v.state != snapshot.Complete)
		if t.Kind == "Secret" && v.state == snapshot.Complete {
			v = filtered("only a few Secrets are collected")
		}
		r.cover(r.typeOfList(t, c), namespace, v)
	}})
}

func readBundleKitMetadata(r *reading, doc gjson.Result) {
	for key, value := range doc.ForEach {
		switch strings.ToLower(key.Str) {
		case "kubernetesversion":
			r.assumeVersion(value.Str)
		case "bundlecreatedat":
			r.clock.record(parseTime(value.Str))
		}
	}
}

// readBundleKitErrors reads lines such as "Failed to get /api/v1/nodes: why".
func readBundleKitErrors(r *reading, file, text string) {
	number := 0
	for line := range strings.Lines(text) {
		number++
		// Every run tries the resources that can't be listed.
		if strings.TrimSpace(line) == "" || strings.Contains(line, "the server does not allow this method") {
			continue
		}
		_, url, _ := strings.Cut(line, "Failed to get ")
		url, message, _ := strings.Cut(url, ": ")
		if t, namespace := parseURL(url); t.Plural != "" {
			r.listFailed(file, number, t, namespace, message)
		} else {
			r.collectorFailed(file, number, line)
		}
	}
}

func (root *bundleKitRoot) conclude(r *reading) {
	timestampedLogs(r)
	if !root.sparse {
		return
	}
	// All resources but Secrets are asked for. One with no file anywhere was
	// empty, if the error log is there to say that it did not fail.
	for _, t := range r.types.all {
		seen := r.facts.kinds[t.GroupKind()] != nil
		if t.Kind != "Secret" && (seen || root.hasErrorLog && t.Group != "metrics.k8s.io") {
			r.implyIn(t, slices.Sorted(maps.Keys(root.namespaces)), complete)
		}
	}
}

// restoreBlanks undoes the collector's rewriting of JSON, in which null and ""
// become "null", and so does the end of a string that ends in a quote.
func restoreBlanks(data []byte) ([]byte, error) {
	if !bytes.Contains(data, []byte(`"`+bundleKitBlank+`"`)) {
		return data, nil
	}
	return appendRestored(make([]byte, 0, len(data)), gjson.ParseBytes(data), ""), nil
}

// appendRestored appends the value of the named field.
func appendRestored(out []byte, value gjson.Result, field string) []byte {
	switch {
	case value.Type == gjson.String:
		return appendRestoredString(out, value)
	case !value.IsObject() && !value.IsArray() || !strings.Contains(value.Raw, `"`+bundleKitBlank+`"`):
		return append(out, value.Raw...)
	}
	out = append(out, value.Raw[0])
	start := len(out)
	for key, child := range value.ForEach {
		if value.IsObject() && child.Str == bundleKitBlank && !wasEmptyString(field, key.Str) {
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
	if s.Str == bundleKitBlank {
		return append(out, `""`...)
	}
	return appendRestoredKey(out, s)
}

func appendRestoredKey(out []byte, s gjson.Result) []byte {
	if text, damaged := strings.CutSuffix(s.Str, `"`+bundleKitBlank); damaged {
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
	return strings.TrimFunc(key, isLetter) != "" ||
		slices.Contains([]string{"annotations", "data", "labels", "matchLabels", "nodeSelector", "parameters"}, parent) ||
		parent == "selector" && !strings.HasPrefix(key, "match") ||
		slices.Contains([]string{"apiGroup", "group", "storageClassName", "value"}, key)
}
