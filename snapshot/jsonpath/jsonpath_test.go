package jsonpath

import (
	"errors"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

const pod = `{
  "metadata": {
    "name": "web",
    "labels": {"z": "last", "app.kubernetes.io/name": "shop", "pod-template-hash": "7d9", "a b": "space", "it's": "quote", "ü": "umlaut"}
  },
  "spec": {"big": 9007199254740993, "half": 0.5, "nothing": null, "grid": [[1, 2], [3]], "containers": [
    {"name": "app", "image": "app:1", "args": ["<a>", "b"], "ports": [{"containerPort": 80}, {"containerPort": 443}]},
    {"name": "log", "image": "log:2"},
    {"name": "proxy", "image": "proxy:3", "ports": [{"containerPort": 15001}]}
  ]},
  "status": {"conditions": [
    {"type": "Ready", "status": "False", "reason": "Down (a && b)", "count": 3, "limit": 3},
    {"type": "Scheduled", "status": "True", "count": 10, "limit": 20, "final": true}
  ]}
}`

func TestFind(t *testing.T) {
	for path, want := range map[string]string{
		`metadata.name`:        "web",
		`.metadata.name`:       "web",
		`$.metadata.name`:      "web",
		` { .metadata.name } `: "web",
		`{metadata.name}`:      "web",
		`['metadata']["name"]`: "web",
		`['metadata.name']`:    "web",
		`metadata.absent.name`: "",
		`metadata.name.deeper`: "",

		`/metadata/labels/app.kubernetes.io~1name`:     "shop",
		`/spec/containers/1/name`:                      "log",
		`spec.containers[name=log].image`:              "log:2",
		`status.conditions[type=Ready,count=3].status`: "False",
		`status.conditions[type=Ready,count=4].status`: "",

		`metadata.labels.pod-template-hash`:           "7d9",
		`metadata.labels.app\.kubernetes\.io/name`:    "shop",
		`metadata.labels['app.kubernetes.io/name']`:   "shop",
		`metadata.labels['app\.kubernetes\.io/name']`: "shop",
		`metadata.labels."app.kubernetes.io/name"`:    "shop",
		`metadata.labels['a b']`:                      "space",
		`metadata.labels['it\'s']`:                    "quote",
		`metadata.labels.ü`:                           "umlaut",
		`metadata.labels.*`:                           "space|shop|quote|7d9|last|umlaut",

		`spec.big`:                               "9007199254740993",
		`spec.half`:                              "0.5",
		`spec.nothing`:                           "null",
		`spec.grid[*][0]`:                        "1|3",
		`spec.containers[0].args`:                `["\u003ca\u003e","b"]`,
		`spec.containers[1]`:                     `{"image":"log:2","name":"log"}`,
		`spec.containers[].name`:                 "app",
		`spec.containers[-1].name`:               "proxy",
		`spec.containers[3].name`:                "",
		`spec.containers[1:].name`:               "log|proxy",
		`spec.containers[::2].name`:              "app|proxy",
		`spec.containers[2,0].name`:              "proxy|app",
		`spec.containers.*.name`:                 "app|log|proxy",
		`spec.containers[:2]['name', 'image']`:   "app|log|app:1|log:2",
		`..name`:                                 "web|app|log|proxy",
		`$..ports[*].containerPort`:              "80|443|15001",
		`..[?(@.containerPort>80)].*`:            "443|15001",
		`spec.containers[0].args[?(@ == 'b')]`:   "b",
		`metadata.labels[?(@ =~ '^s')]`:          "space|shop",
		`spec.containers[?(@.ports)].name`:       "app|proxy",
		`spec.containers[?(!@.ports)].name`:      "log",
		`spec.containers[?@.name == 'log'].name`: "log",

		`spec.containers[?(@.ports[*].containerPort==443)].name`:         "app",
		`spec.containers[?(!(@.ports[*].containerPort==443))].name`:      "log|proxy",
		`spec.containers[?(@.ports[?(@.containerPort>1000)])].name`:      "proxy",
		`spec.containers[?(@.image =~ /^(APP|LOG):\d{1}$/i)].name`:       "app|log",
		`status.conditions[?(@.type=='Ready')].status`:                   "False",
		`status.conditions[?(@.type="Ready" & @.count=3)].status`:        "False",
		`status.conditions[?(@.type==Ready)].status`:                     "False",
		`status.conditions[?(@.reason=='Down (a && b)')].type`:           "Ready",
		`status.conditions[?(@.reason!='Up')].type`:                      "Ready",
		`status.conditions[?(@.absent==@.missing)].type`:                 "",
		`status.conditions[?(@.count=='3')].type`:                        "",
		`status.conditions[?(@.count==@.limit)].type`:                    "Ready",
		`status.conditions[?(@.count>=9.5)].type`:                        "Scheduled",
		`status.conditions[?(5>@.count)].type`:                           "Ready",
		`status.conditions[?(@.final==true)].type`:                       "Scheduled",
		`status.conditions[?(@.final || @.count<5 && @.count>5)].type`:   "Scheduled",
		`status.conditions[?((@.final || @.count<5) && @.count>5)].type`: "Scheduled",
		`status.conditions[?(@.count<5 || @.final && @.reason)].type`:    "Ready",
	} {
		parsed, err := Parse(path)
		if err != nil {
			t.Errorf("%s: %v", path, err)
			continue
		}
		var texts []string
		for _, v := range parsed.Find([]byte(pod)) {
			texts = append(texts, Text(v))
		}
		if got := strings.Join(texts, "|"); got != want {
			t.Errorf("%s = %q, want %q", path, got, want)
		}
	}
}

func TestDecode(t *testing.T) {
	want := map[string]any{"a": []any{int64(1), 1.5, "é\n", true, nil, map[string]any{}, []any{}}, "b\"": 1e30}
	if diff := cmp.Diff(want, Decode([]byte(`{"a":[1,1.5,"\u00e9\n",true,null,{},[]],"b\"":1e30}`))); diff != "" {
		t.Error(diff)
	}
}

// In each text, ^ stands before the place at fault.
func TestSyntaxErrors(t *testing.T) {
	for _, marked := range []string{
		`^`, `a.b^=c`, `a ^b`, `a..^.b`, `a.^,b`, `a\^`, `a[^b]`, `a[0^`, `a[^1-2]`, `a[^99999999999]`, `a[1:2:^0]`, `a[0,^]`,
		`a[^'b]`, `a[?(@.b==1^]`, `a[?(@.b==^)]`, `a[?(@.b <^> 1)]`, `a[?(^b=='c')]`, `a[?(@.b=~^'(')]`,
		`a[?(@.b=~^b)]`, `a[?(@.b && ^)]`, `a[?(@.b==^1.2.3)]`,
		`{.a^`, `{^}`, `{.a}{^end}`, `{range ^}`, `{^"a}`, `{.a}x{.b[^}`, `{range .a[*]}{end ^.b}`,
		`a[0,1][0,1][0,1][0,1][0,1][0,1][0,1][0,1]^[0,1]`,
	} {
		before, after, _ := strings.Cut(marked, "^")
		_, err := ParseTemplate(before + after)
		if syntax, ok := errors.AsType[*SyntaxError](err); !ok || syntax.Offset != len(before) {
			t.Errorf("%s: got %v", marked, err)
		}
	}
}

func TestSyntaxErrorPoints(t *testing.T) {
	_, err := ParseTemplate("{.a}\n{.é[?(@.b=='c']}")
	const want = "bad JSONPath at column 15: expected \")\"\n  {.é[?(@.b=='c']}\n                ^"
	if err == nil || err.Error() != want {
		t.Errorf("got:\n%v\nwant:\n%s", err, want)
	}
}

func TestDeepNestingIsRefused(t *testing.T) {
	for _, unit := range []string{"(", "!", "@[?(", "@)]}{range .a[?("} {
		if _, err := ParseTemplate("{.a[?(" + strings.Repeat(unit, 100_000)); err == nil {
			t.Errorf("%s: no error", unit)
		}
	}
}

func TestParseAt(t *testing.T) {
	const text = `A:a[?(@.b=='=,')].c!=d`
	path, end, err := ParseAt(text, 2)
	if err != nil || path.String() != `a[?(@.b=='=,')].c` || text[end:] != "!=d" {
		t.Errorf("got %v, %d, %v", path, end, err)
	}
}

func TestKeys(t *testing.T) {
	for text, want := range map[string][]string{
		`a['b.c'][0].d[?(@.e)].*`: {"a", "b.c", Element, "d", Element, Element},
		`a..b`:                    nil,
		`a['b','c']`:              nil,
	} {
		path, err := Parse(text)
		if err != nil {
			t.Fatal(err)
		}
		if got, ok := path.Keys(); !cmp.Equal(got, want) || ok != (want != nil) {
			t.Errorf("%s: got %q, %v", text, got, ok)
		}
	}
}

func TestParseSteps(t *testing.T) {
	key := func(name string) Step { return Step{Name: name} }
	item := func(name string) Step { return Step{Name: name, Item: true} }
	for text, want := range map[string][]Step{
		`{.a['b.c'][0].*[*][]}`: {key("a"), key("b.c"), item("0"), key("*"), item("*"), item("*")},
		`a[path=/b c].*d/e*`:    {key("a"), item("path=/b c"), key("*d/e*")},
		`/a/b.c~1d/2/`:          {key("a"), key("b.c/d"), item("2")},
		"a" + Member("b=c") + Member("$ref") + Member("d"): {key("a"), key("b=c"), key("$ref"), key("d")},
		`a..b`:       nil,
		`a[1:]`:      nil,
		`a[-1]`:      nil,
		`a['b','c']`: nil,
		`a[?(@.b)]`:  nil,
	} {
		if got, err := ParseSteps(text); !cmp.Equal(got, want) || (err == nil) != (want != nil) {
			t.Errorf("%s: got %v, %v", text, got, err)
		}
	}
}
