package bundle

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
	"sigs.k8s.io/yaml"
	"sigs.k8s.io/yaml/kyaml"

	"cmt/snapshot"
)

// Two pods as kubectl prints them, with the values that YAML makes hard.
const (
	cleanYAML = `apiVersion: v1
items:
- apiVersion: v1
  kind: Pod
  metadata:
    annotations:
      note: café
      script: |
        - not an item
        ---
        items: &x *y
    creationTimestamp: "2024-05-01T10:00:00Z"
    labels:
      "on": "yes"
      version: "1.10"
    name: a
    namespace: demo
  spec:
    activeDeadlineSeconds: 9007199254740993
    hostNetwork: true
- apiVersion: v1
  kind: Pod
  metadata:
    name: b
    namespace: demo
  status:
    phase: Running
kind: List
metadata:
  resourceVersion: ""
`
	cleanJSON = `{
    "apiVersion": "v1",
    "items": [
        {
            "apiVersion": "v1",
            "kind": "Pod",
            "metadata": {
                "annotations": {
                    "note": "café",
                    "script": "- not an item\n---\nitems: \u0026x *y\n"
                },
                "creationTimestamp": "2024-05-01T10:00:00Z",
                "labels": {
                    "on": "yes",
                    "version": "1.10"
                },
                "name": "a",
                "namespace": "demo"
            },
            "spec": {
                "activeDeadlineSeconds": 9007199254740993,
                "hostNetwork": true
            }
        },
        {
            "apiVersion": "v1",
            "kind": "Pod",
            "metadata": {
                "name": "b",
                "namespace": "demo"
            },
            "status": {
                "phase": "Running"
            }
        }
    ],
    "kind": "List",
    "metadata": {
        "resourceVersion": ""
    }
}
`
)

// values returns the objects with the order of their keys forgotten.
func (r *result) values(tb testing.TB) map[string]any {
	tb.Helper()
	values := map[string]any{}
	for name, o := range r.objects {
		decoder := json.NewDecoder(strings.NewReader(string(o.JSON)))
		decoder.UseNumber()
		var value any
		must(tb, decoder.Decode(&value))
		values[name] = value
	}
	return values
}

func TestYAMLGivesTheBytesOfJSON(t *testing.T) {
	if diff := cmp.Diff(readBytes(t, []byte(cleanJSON)).objects, readBytes(t, []byte(cleanYAML)).objects); diff != "" {
		t.Error(diff)
	}
}

func encoded(e encoding.Encoding) func(string) string {
	return func(text string) string {
		out, _ := e.NewEncoder().String(strings.ReplaceAll(text, "\n", "\r\n"))
		return out
	}
}

func replacing(pairs ...string) func(string) string { return strings.NewReplacer(pairs...).Replace }

func between(before, after string) func(string) string {
	return func(text string) string { return before + text + after }
}

// savings are ways in which people save a file, none of which may matter.
var savings = map[string]func(string) string{
	"UTF-16 from PowerShell": encoded(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)),
	"UTF-16 big-endian":      encoded(unicode.UTF16(unicode.BigEndian, unicode.UseBOM)),
	"UTF-8 with a mark":      encoded(unicode.UTF8BOM),
	"CR CR LF":               replacing("\n", "\r\r\n"),
	"CR alone":               replacing("\n", "\r"),
	"no last line feed":      strings.TrimSpace,
	"padded with NUL":        between("", "\x00"),
	"bash prompt":            between("[me@box ~]$ cat pods.yaml\n", "[me@box ~]$ "),
	"zsh prompt":             between("me@box:~/x$ k get po\n", "➜  ~ \n"),
	"coloured prompt":        between("\x1b[01;32mme@box\x1b[00m:~$ k get po\n", "\x1b[01;32mme@box\x1b[00m:~$ "),
	"PowerShell prompt":      between("PS C:\\Users\\me> kubectl get pods\n\n", "PS C:\\Users\\me>\n"),
	"warnings": between("Warning: v1 Endpoints is deprecated in v1.33+; use: discovery\n"+
		"W0501 10:00:00.000000   1 warnings.go:70] old: yes\n", "Warning: late\n"),
	"a table first":    between("NAME   READY\na      1/1\n$ kubectl get pods -o yaml\n", ""),
	"a remark":         between("Note: here is the dump\n\n- it is small\n\n", ""),
	"Markdown fence":   between("```yaml\n", "```\n"),
	"empty documents":  between("%YAML 1.1\n---\n# nothing\n---\n\n--- # this one\n", "...\n---\n"),
	"indented":         func(text string) string { return "    " + strings.ReplaceAll(text, "\n", "\n    ") },
	"twice":            func(text string) string { return text + text },
	"twice with marks": func(text string) string { return "\ufeff" + text + "\ufeff" + text },
	"YAML and JSON":    between(cleanYAML+cleanJSON, cleanYAML),
}

var yamlSavings = map[string]func(string) string{
	"comments":         replacing("\n- apiVersion", "\n# next\n\n- apiVersion", "items:\n", "items: # two\n", "name: b", "name: b # last"),
	"bare words":       replacing(`"on": "yes"`, "on: yes", `"1.10"`, "1.10", `"2024-05-01T10:00:00Z"`, "2024-05-01T10:00:00Z", "true", "yes"),
	"repeated key":     replacing("    name: b\n", "    name: wrong\n    name: b\n", "kind: List\n", "kind: List\napiVersion: v1\nkind: List\n"),
	"a warning within": replacing("  status:\n", "Warning: in between\n  status:\n"),
	"anchors across items": replacing("v1\nitems:", "&version v1\nitems:", "- apiVersion: v1", "- apiVersion: *version",
		"name: a\n    namespace: demo", "name: a\n    <<: &place {namespace: demo}", "name: b\n    namespace: demo", "name: b\n    <<: *place"),
	"indented items": func(text string) string {
		head, rest, _ := strings.Cut(text, "items:")
		items, tail, _ := strings.Cut(rest, "\nkind: List")
		return head + "items:" + strings.ReplaceAll(items, "\n", "\n  ") + "\nkind: List" + tail
	},
	"kind first":         replacing("apiVersion: v1\nitems:", "kind: List\napiVersion: v1\nitems:", "\nkind: List\n", "\n"),
	"dash on its own":    replacing("- apiVersion", "-\n  apiVersion"),
	"items with no type": replacing("- apiVersion: v1\n  kind: Pod\n ", "-", "kind: List", "kind: PodList"),
}

var jsonSavings = map[string]func(string) string{
	"one line":           replacing("\n", ""),
	"tabs":               replacing("    ", "\t"),
	"no indentation":     replacing("    ", ""),
	"comments":           replacing(`"kind": "Pod",`, `"kind": "Pod", // it's "}"`, `"items": [`, `"items": [ /* two ] */`),
	"trailing commas":    replacing(`"Running"`, `"Running",`, "}\n    ],", "},\n    ],"),
	"repeated key":       replacing(`"name": "b",`, `"name": "wrong", "name": "b",`),
	"single quotes":      replacing(`"phase": "Running"`, `'phase': 'Running'`),
	"a bracket too many": between("", "}\n]\n"),
	"KYAML": func(string) string {
		var out strings.Builder
		_ = new(kyaml.Encoder).FromYAML(strings.NewReader(cleanYAML), &out) // a failure shows as no objects
		return out.String()
	},
}

func TestSavedFilesReadAsCleanOnes(t *testing.T) {
	want := readBytes(t, []byte(cleanJSON))
	want.SettlePresumed(true)
	run := func(syntax, clean string, ways map[string]func(string) string) {
		for name, saved := range ways {
			t.Run(syntax+"/"+name, func(t *testing.T) {
				got := readBytes(t, []byte(saved(clean)))
				if diff := cmp.Diff(want.values(t), got.values(t)); diff != "" {
					t.Errorf("objects: %s", diff)
				}
				got.SettlePresumed(true) // One of them is a typed list.
				if diff := cmp.Diff(want.Manifest, got.Manifest); diff != "" {
					t.Errorf("manifest: %s", diff)
				}
			})
		}
	}
	run("yaml", cleanYAML, savings)
	run("yaml", cleanYAML, yamlSavings)
	run("json", cleanJSON, savings)
	run("json", cleanJSON, jsonSavings)
}

func TestShapes(t *testing.T) {
	a, b := podJSON("a"), podJSON("b")
	const podA, podB = "apiVersion: v1\nkind: Pod\nmetadata:\n  name: a\n  namespace: demo\n", "apiVersion: v1\nkind: Pod\nmetadata:\n  name: b\n  namespace: demo\n"
	for name, text := range map[string]string{
		"back to back":       a + b,
		"lines":              a + "\n" + b + "\n",
		"commas between":     a + ",\n" + b,
		"array":              "[" + a + ", null, " + b + "]",
		"array of lists":     "[" + listJSON(a) + "," + listJSON(b) + "]",
		"list in a list":     listJSON(a, listJSON(b)),
		"documents":          podA + "---\n" + podB,
		"joined":             podA + podB,
		"after a note":       "note: see below\nand more\n" + podA + "---\nbox: ~$ kubectl get pod b\n" + podB,
		"joined at a prompt": podA + "$ kubectl get pod b -o yaml\n" + podB,
		"flow items":         "apiVersion: v1\nitems: [" + a + ",\n  " + b + "]\nkind: List\n",
		"flow items below":   "apiVersion: v1\nitems:\n  [" + a + ",\n  " + b + "]\nkind: List\n",
		"JSON documents":     "--- " + a + "\n---\n" + b,
	} {
		t.Run(name, func(t *testing.T) {
			got := readBytes(t, []byte(text))
			if diff := cmp.Diff([]string{"Pod demo/a", "Pod demo/b"}, got.names()); diff != "" || len(got.Problems) > 0 {
				t.Error(diff, got.Problems)
			}
			for _, o := range got.objects {
				if len(o.Get("@keys").Array()) != 3 {
					t.Errorf("got %s", o.JSON)
				}
			}
		})
	}
}

func TestKeysBeforeAPIVersionGoWithTheirObject(t *testing.T) {
	const class = "allowVolumeExpansion: true\napiVersion: storage.k8s.io/v1\nkind: StorageClass\nmetadata:\n  name: %s\n"
	got := readBytes(t, fmt.Appendf(nil, "apiVersion: v1\nkind: Node\nmetadata:\n  name: one\n"+class+class, "a", "b"))
	for name, want := range map[string]bool{"Node one": false, "StorageClass.storage.k8s.io a": true, "StorageClass.storage.k8s.io b": true} {
		if o := got.objects[name]; o.Name == "" || o.Get("allowVolumeExpansion").Exists() != want {
			t.Errorf("%s is %s", name, o.JSON)
		}
	}
}

func TestObjectWithItemsIsNoList(t *testing.T) {
	const object = `{"apiVersion":"example.com/v1","items":[{"metadata":{"name":"inner"}},"x"],"kind":"AllowList","metadata":{"name":"a"}}`
	asYAML, err := yaml.JSONToYAML([]byte(object))
	must(t, err)
	for _, text := range []string{object, string(asYAML)} {
		got := readBytes(t, []byte(text))
		if o := got.objects["AllowList.example.com a"]; len(got.objects) != 1 || string(o.JSON) != object || len(got.Coverage) > 0 {
			t.Errorf("got %v, %s, %v", got.names(), o.JSON, got.Coverage)
		}
	}
}

// Each item has an anchor of the same name, or what looks like one, and the second is damaged.
func TestBadItemWithAnchorsSparesTheOthers(t *testing.T) {
	for name, data := range map[string]string{
		"in a block":         "    a: |\n      x: &same NAME\n      y: *same\n    b: NAME\n",
		"in a block, a tab":  "    a: |\n      x: &same NAME\t\n      y: *same\n    b: NAME\n",
		"in a quoted string": "    a: 'x: &same NAME, y: *same' # no anchor\n    b: NAME\n",
		"real":               "    a: &same NAME\n    b: *same\n",
	} {
		t.Run(name, func(t *testing.T) {
			var items strings.Builder
			for _, item := range []string{"one", "bad", "three", "four"} {
				items.WriteString("- apiVersion: v1\n  data:\n" + strings.ReplaceAll(data, "NAME", item) +
					"  kind: ConfigMap\n  metadata:\n    name: " + item + "\n    namespace: demo\n")
			}
			text := "apiVersion: v1\nitems:\n" + items.String()
			got := readBytes(t, []byte(strings.Replace(text, "name: bad", "name: b: ad", 1)+"kind: List\n"))
			if len(got.objects) != 3 || len(got.Problems) != 1 {
				t.Fatal(got.names(), got.Problems)
			}
			for _, o := range got.objects {
				if o.Get("data.b").Str != o.Name {
					t.Errorf("got %s", o.JSON)
				}
			}
		})
	}
}

func TestAliasesReachAcrossItems(t *testing.T) {
	const item = "- {apiVersion: v1, kind: ConfigMap, metadata: {name: %s, namespace: demo}, data: %s}\n"
	text := "apiVersion: v1\nkind: List\nitems:\n" +
		fmt.Sprintf(item, "first", "&a {version: 1.10, mask: ***HIDDEN***}") +
		fmt.Sprintf(item, "second", `&b {<<: *a, more: "x\n y"}`) +
		fmt.Sprintf(item, "bad", "&a {version: ]}") +
		fmt.Sprintf(item, "stale", "*a") +
		fmt.Sprintf(item, "loop", "&c {self: *c}") +
		fmt.Sprintf(item, "last", "*b")
	got := readBytes(t, []byte(text))
	want := []string{"ConfigMap demo/first", "ConfigMap demo/last", "ConfigMap demo/second"}
	if diff := cmp.Diff(want, got.names()); diff != "" {
		t.Fatal(diff, got.Problems)
	}
	if data := got.objects[want[1]].Get("data").Raw; data != `{"mask":"***HIDDEN***","more":"x\n y","version":"1.10"}` {
		t.Errorf("got %s", data)
	}
}

// A fault in the first pod costs that pod, and not the next.
func TestOneBadField(t *testing.T) {
	for _, tc := range []struct {
		name, clean, old, bad string
		line                  int
	}{
		{"colon in a value", cleanYAML, "note: café", "note: it said: no", 7},
		{"unknown alias", cleanYAML, "note: café", "note: *nothing", 3},
		{"open quote", cleanYAML, "note: café", `note: "café`, 11},
		{"template", cleanYAML, "note: café", "note: {{ .Values.note }}", 3},
		{"control character", cleanYAML, "note: café", "note: \x1b[1mcafé", 3},
		{"tab", cleanYAML, "    name: a", "\tname: a", 16},
		{"indentation", cleanYAML, "    hostNetwork", "   hostNetwork", 19},
		{"wrapped line", cleanYAML, "note: café", "note: ca\nfé", 9},
		{"stray byte in YAML", cleanYAML, "café", "caf\xe9", 7},
		{"stray byte in JSON", cleanJSON, "café", "caf\xe9", 9},
		{"bad escape", cleanJSON, `"café"`, `"caf\é"`, 9},
		{"quote in a string", cleanJSON, `"café"`, `"ca"fé"`, 8},
		{"missing comma", cleanJSON, `"café",`, `"café"`, 9},
	} {
		t.Run(tc.name, func(t *testing.T) {
			got := readBytes(t, []byte(strings.Replace(tc.clean, tc.old, tc.bad, 1)))
			if diff := cmp.Diff([]string{"Pod demo/b"}, got.names()); diff != "" {
				t.Fatal(diff, got.Problems)
			}
			if len(got.Problems) != 1 || !got.Problems[0].Damage || got.Problems[0].Line != tc.line {
				t.Fatalf("problems %v, want damage at line %d", got.Problems, tc.line)
			}
			if message := got.Problems[0].Message; !strings.HasSuffix(message, "one object was lost") {
				t.Errorf("the message is %q", message)
			}
			if state := got.Coverage.Of(snapshot.PodKind, "demo").State; state != snapshot.Failed {
				t.Errorf("pods are %s", state)
			}
		})
	}
}

func TestBadLineAroundItems(t *testing.T) {
	got := readBytes(t, []byte(cleanYAML+"  continue: a: b\n"))
	state := got.Coverage.Of(snapshot.PodKind, "demo").State
	if len(got.objects) != 2 || len(got.Problems) != 1 || state != snapshot.Failed {
		t.Errorf("objects %v, problems %v, pods %s", got.names(), got.Problems, state)
	}
}

// Such a file is named even if nothing in its name says that it holds objects.
func TestOtherEncodingsAreReported(t *testing.T) {
	for name, e := range map[string]encoding.Encoding{
		"UTF-16 with no mark": unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM),
		"UTF-32":              utf32.UTF32(utf32.LittleEndian, utf32.UseBOM),
		"Windows-1252":        charmap.Windows1252,
	} {
		got := readBytes(t, tarOf(t, filesOf("c.json", podJSON("c"), "dump.yaml", encoded(e)(cleanYAML))))
		if len(got.Problems) != 1 {
			t.Fatalf("%s: problems %v", name, got.Problems)
		}
		if p := got.Problems[0]; p.File != "dump.yaml" || !p.Damage || !strings.Contains(p.Message, "not text in UTF-8") {
			t.Errorf("%s: %v", name, p)
		}
	}
}

func TestDecoratedFilesAreReported(t *testing.T) {
	keys := regexp.MustCompile(`(?m)^([ -]*)("?\w+"?):`)
	for _, clean := range []string{cleanJSON, cleanYAML} {
		coloured := keys.ReplaceAllString(clean, "$1\x1b[34;1m$2\x1b[0m:")
		for _, text := range []string{coloured, strings.ReplaceAll(clean, "  ", "\u00a0 ")} {
			got := readBytes(t, tarOf(t, filesOf("c.json", podJSON("c"), "dump.yaml", text)))
			if len(got.objects) != 1 || len(got.Problems) == 0 || !got.Problems[0].Damage {
				t.Errorf("%.40q: objects %v, problems %v", text, got.names(), got.Problems)
			}
		}
	}
}

func TestOneBadItem(t *testing.T) {
	for name, text := range map[string]string{
		"missing bracket": strings.Replace(cleanJSON, "                },\n", "", 1),
		"extra bracket":   strings.Replace(cleanJSON, "                },\n", "                }}},\n", 1),
		"one line each":   listJSON(`{"apiVersion":"v1","kind":"Pod","metadata":{"na`, podJSON("b")),
		"start of JSON":   strings.Join(strings.Split(cleanJSON, "\n")[12:], "\n"),
		"start of YAML":   strings.Join(strings.Split(cleanYAML, "\n")[12:], "\n"),
		"YAML":            strings.Replace(cleanYAML, "  spec:\n", " [[\n ]: }\n\t- {\n ' \n", 1),
	} {
		t.Run(name, func(t *testing.T) {
			got := readBytes(t, []byte(text))
			if got.objects["Pod demo/b"].Name == "" || len(got.Problems) == 0 || !got.Problems[0].Damage {
				t.Errorf("objects %v, problems %v", got.names(), got.Problems)
			}
			if state := got.Coverage.Of(snapshot.PodKind, "demo").State; state == snapshot.Complete {
				t.Errorf("pods are %s", state)
			}
		})
	}
}

// Wherever a list is cut, what is read is whole, and what is lost is admitted.
func TestCutAnywhere(t *testing.T) {
	for _, clean := range []string{cleanJSON, cleanYAML} {
		whole := readBytes(t, []byte(clean))
		most := 0
		for n := range len(clean) {
			got, err := tryRead(t, "-", Options{Stdin: strings.NewReader(clean[:n])})
			if err != nil {
				if most > 0 {
					t.Fatalf("cut at %d: %v", n, err)
				}
				continue
			}
			for name, o := range got.objects {
				if string(o.JSON) != string(whole.objects[name].JSON) {
					t.Fatalf("cut at %d: read %s", n, o.JSON)
				}
			}
			state := got.Coverage.Of(snapshot.PodKind, "demo").State
			if len(got.objects) < most || len(got.objects) < 2 && (state != snapshot.Failed || len(got.Problems) != 1) {
				t.Fatalf("cut at %d: objects %v, pods %s, problems %v", n, got.names(), state, got.Problems)
			}
			most = len(got.objects)
		}
	}
}

// A list too long to hold back, whose items learn their type only after it.
func TestLongLists(t *testing.T) {
	const count = 300
	padding := strings.Repeat("x", 20<<10)
	var asJSON, asYAML strings.Builder
	for i := range count {
		fmt.Fprintf(&asJSON, "{\"metadata\": {\"name\": \"c%d\"},\n\"data\": {\"k\": %q}},\n", i, padding)
		fmt.Fprintf(&asYAML, "- metadata:\n    name: c%d\n  # %s\n", i, padding)
	}
	for name, text := range map[string]string{
		"JSON": `{"apiVersion": "v1", "items": [` + asJSON.String() + `{"metadata": {}}], "kind": "ConfigMapList"}`,
		"YAML": "apiVersion: v1\nitems:\n" + asYAML.String() + "- metadata: {}\nkind: ConfigMapList\n",
	} {
		got := readBytes(t, []byte(text))
		lastLine := map[string]int{"JSON": 2*count + 1, "YAML": 3*count + 3}[name]
		if len(got.objects) != count || got.objects["ConfigMap c7"].Name == "" || len(got.Problems) != 1 || got.Problems[0].Line != lastLine {
			t.Errorf("%s: %d objects, problems %v", name, len(got.objects), got.Problems)
		}
	}
}
