package jsonpath

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	utiljson "k8s.io/apimachinery/pkg/util/json"
	clientgo "k8s.io/client-go/util/jsonpath"
)

const envelope = `{"apiVersion":"v1","items":[],"kind":"List","metadata":{"resourceVersion":""}}`

var (
	items = []string{pod, `{"kind":"Node","metadata":{"name":"n1"}}`, strings.ReplaceAll(pod, `"web"`, `"db"`)}
	whole = strings.Replace(envelope, "[]", "["+strings.Join(items, ",")+"]", 1)
)

// listOf yields docs, and calls before ahead of each.
func listOf(docs []string, before func(index int)) List {
	return List{Envelope: []byte(envelope), Len: len(docs), Items: func(yield func([]byte, error) bool) {
		for i, doc := range docs {
			if before(i); !yield([]byte(doc), nil) {
				return
			}
		}
	}}
}

// run fills in a template, both from the whole List and item by item.
func run(t *testing.T, template *Template) string {
	t.Helper()
	var atOnce, streamed strings.Builder
	err := errors.Join(template.Execute(&atOnce, []byte(whole)), template.ExecuteList(&streamed, listOf(items, func(int) {})))
	if err != nil {
		t.Fatal(err)
	}
	if template.bare == nil && atOnce.String() != streamed.String() {
		t.Errorf("item by item: %q\nat once: %q", streamed.String(), atOnce.String())
	}
	return streamed.String()
}

func TestTemplates(t *testing.T) {
	for text, want := range map[string]string{
		`kind: {.kind}!`:                      "kind: List!",
		`[{.items[*].metadata.name}]`:         "[web n1 db]",
		`{..kind}`:                            "List Node",
		`{.items..metadata.name}`:             "web n1 db",
		`{.items[-2:].metadata.name}`:         "n1 db",
		`{.items[7]}`:                         "",
		`{.items[?(@.kind)]}`:                 `{"kind":"Node","metadata":{"name":"n1"}}`,
		`{"}\t"}{'\n'}`:                       "}\t\n",
		`{.metadata}`:                         `{"resourceVersion":""}`,
		`{range .absent[*]}never{end}after`:   "after",
		`{range.items[:2]}{@.metadata.name},`: "web,n1,",
		`{range .items[:2]}{.metadata.name}:{range .spec.containers[*]} {.name}{end};{end}`: "web: app log proxy;n1:;",

		`items[0].metadata.name`:                   "web",
		`metadata.name`:                            "web n1 db",
		`spec.containers[?(@.name=~'p{2}')].image`: "app:1 app:1",
	} {
		template, err := ParseTemplate(text)
		if err != nil {
			t.Errorf("%s: %v", text, err)
		} else if got := run(t, template); got != want {
			t.Errorf("%s = %q, want %q", text, got, want)
		}
	}
}

// An item must be done with before the next is read, or all would be in memory.
func TestListsAreStreamed(t *testing.T) {
	big := fmt.Sprintf(`{"a":%q}`, strings.Repeat("x", 1<<16))
	for _, text := range []string{
		`{.items[*].a}`, `{range .items[*]}{.a}{end}`, `{.items[?(@.a)].a}`, `{.items[0:].a}`, `{..a}`, `{.items..a}`, `a`,
	} {
		template, err := ParseTemplate(text)
		if err != nil {
			t.Fatal(err)
		}
		var out strings.Builder
		list := listOf([]string{big, big}, func(index int) {
			if index == 1 && out.Len() == 0 {
				t.Errorf("%s read on before it wrote anything", text)
			}
		})
		if err := template.ExecuteList(&out, list); err != nil || out.Len() < 2<<16 {
			t.Errorf("%s: %d bytes, %v", text, out.Len(), err)
		}
	}
}

func TestListErrorsArePassedOn(t *testing.T) {
	broken := errors.New("broken")
	list := List{Envelope: []byte(envelope), Len: 1, Items: func(yield func([]byte, error) bool) { yield(nil, broken) }}
	for _, text := range []string{`{.items[*]}`, `{.items[0]}`, `{.items}`} {
		template, err := ParseTemplate(text)
		if err != nil {
			t.Fatal(err)
		}
		if err := template.ExecuteList(new(strings.Builder), list); !errors.Is(err, broken) {
			t.Errorf("%s: got %v", text, err)
		}
	}
}

// TestAgainstClientGo compares random templates wherever client-go accepts them.
// It leaves out wildcards and descents over objects, whose order varies there.
func TestAgainstClientGo(t *testing.T) {
	var data any
	if err := utiljson.Unmarshal([]byte(whole), &data); err != nil {
		t.Fatal(err)
	}
	random := rand.New(rand.NewPCG(1, 1))
	const trials = 3000
	compared := 0
	for range trials {
		text := randomTemplate(random)
		theirs := clientgo.New("").AllowMissingKeys(true)
		var want strings.Builder
		if theirs.Parse(text) != nil || theirs.Execute(&want, data) != nil {
			continue
		}
		template, err := ParseTemplate(text)
		if err != nil {
			t.Fatalf("%s: %v", text, err)
		}
		if got := run(t, template); got != want.String() {
			t.Fatalf("%s\n got %q\nwant %q", text, got, want.String())
		}
		if strings.ContainsAny(want.String(), "0123456789abcdefghijklmnopqrstuvwxyz") {
			compared++
		}
	}
	if t.Logf("%d templates gave values", compared); compared < trials/3 {
		t.Error("too few to prove much")
	}
}

func randomTemplate(random *rand.Rand) string {
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	index := func(filters ...string) string {
		if random.IntN(3) == 0 {
			return "[?(" + pick(filters...) + ")]"
		}
		return pick("[*]", "[*]", "[0]", "[]", "[1]", "[-1]", "[:2]", "[1:]", "[-2:]", "[:-1]", "[::2]", "[1,0]", "[0, -1]")
	}
	operator := func() string { return pick("==", "!=", "<", "<=", ">", ">=", " == ") }
	item := ".items" + index("@.spec", "@.metadata.name"+operator()+`"n1"`, "@.spec.half"+operator()+"0.5")
	field := pick(
		".metadata"+pick("", ".name", ".labels", `.labels.app\.kubernetes\.io/name`, ".labels['pod-template-hash']", ".absent"),
		".spec"+pick(".big", ".half", ".nothing", ".grid", ".grid[*][0]"),
		"['metadata.name', 'kind']",
		".spec.containers"+index("@.ports", "@.name"+operator()+"'log'")+
			pick("", ".name", "['name','image']", ".args", ".args[*]", ".ports[*].containerPort", ".ports[0]"),
		".status.conditions"+index("@.reason", "@.reason"+operator()+`"Up"`, "@.count"+operator()+pick("3", "@.limit"), "@.final==true")+
			pick("", ".type", ".count", ".final"),
	)
	if random.IntN(2) == 0 {
		return "{" + pick("", "$", "@") + item + field + "}"
	}
	return "{range " + item + "}<{" + field + `}{"\t"}{end}.`
}

func FuzzTemplate(f *testing.F) {
	for _, seed := range []string{
		`{range .items[*]}{.metadata.name}{"\n"}{end}`, `{..name}`, `{.items[-1:]['a.b',0]}`, `{@}`, `{.*.*}`,
		`status.conditions[?(@.type=='Ready' && !(@.count>2 || @.reason=~/d/i))].status`, `{.items[?(@.a\.b!=null)]..*}`,
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		template, err := ParseTemplate(text)
		if syntax, ok := errors.AsType[*SyntaxError](err); ok && strings.HasSuffix(syntax.Error(), "^") {
			return
		}
		if err != nil {
			t.Fatalf("the error points nowhere: %v", err)
		}
		if first, second := run(t, template), run(t, template); first != second {
			t.Errorf("%q, then %q", first, second)
		}
	})
}
