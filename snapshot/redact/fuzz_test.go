package redact

import (
	"bytes"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"cmt/snapshot"
	"cmt/snapshot/redact/internal/ascii"
	"cmt/snapshot/skim"
)

// FuzzRedact treats its input as a log, as configuration and as an object.
func FuzzRedact(f *testing.F) {
	for _, seed := range []string{
		`{"kind":"Secret","data":{"a":"eA=="},"metadata":{"managedFields":[{}],"annotations":{"a":"{\"stringData\":{\"a\":\"x\"}}"}}}`,
		`{"env":[{"name":"PASSWORD","value":"x"}],"args":["--token","x","--pw=y"],"command":["mysql","-px"],"password":12}`,
		"kind: Secret\ndata:\n  a: eA==\nstringData: {b: c}\ntokens:\n- a\npassword: |\n  x\n",
		`postgres://a:b@c/d?sig=e a:b@tcp(c) jdbc:oracle:thin:a/b@c data:,password%3Dx Bearer abc123 Basic YTpi`,
		`<password><![CDATA[x]]></password> <name>token</name><value>x</value> identified by 'x' f('password', 'x')`,
		`curl -u a:b; run --password "x" {\"kind\":\"Secret\",\"data\":{\"a\":\"b\"}} Cookie: a=b`,
		"[users]\na = b\nusers:\n- a:b\nuser a on >b\nhtpasswd -b a b c\nLoginModule user_a=\"b\";\nrequirepass a",
		"https://a/hooks/" + random(ascii.AlnumChars, 20) + " a:Tr0ub4dor@b/c login violetottermeadow password is:\n\nTr0ub4dor",
		privateKey(), jwt(), encodeBase64("password=hunter2"), testKey.marker("x"),
	} {
		f.Add([]byte(seed))
	}
	first, second := newRedactor(f, testKey, Config{}), newRedactor(f, otherKey, Config{})
	f.Fuzz(func(t *testing.T, data []byte) {
		original := bytes.Clone(data)
		text := first.text(data, inLogs)
		if again := second.text(text.data, inLogs); again.changed || again.markers != text.markers {
			t.Errorf("text %q became %q", text.data, again.data)
		}
		object := first.object(snapshot.Object{JSON: data})
		if !bytes.Equal(data, original) {
			t.Error("the input was written to")
		}
		checkSettles(t, first, second, string(data))
		if !jsontext.Value(data).IsValid(snapshot.Tolerant) {
			return
		}
		if !jsontext.Value(object.data).IsValid(snapshot.Tolerant) {
			t.Errorf("not JSON: %s", object.data)
		}
		if again := second.object(snapshot.Object{JSON: object.data}); again.changed || again.markers != object.markers {
			t.Errorf("object %s became %s", object.data, again.data)
		}
	})
}

// checkSettles redacts a text as a list of users, as an argument and as an env value, and then again.
func checkSettles(t *testing.T, first, second *Redactor, text string) {
	t.Helper()
	for _, template := range []string{
		`{"kind":"ConfigMap","data":{"users.txt":§}}`, `{"command":["mysql",§,§]}`, `{"env":[{"name":"A","value":§}]}`,
	} {
		once := first.object(snapshot.Object{JSON: []byte(strings.ReplaceAll(template, "§", skim.Quote(text)))})
		if !jsontext.Value(once.data).IsValid(snapshot.Tolerant) {
			t.Fatalf("%q became %s, which is not JSON", text, once.data)
		}
		if twice := second.object(snapshot.Object{JSON: once.data}); twice.changed || twice.markers != once.markers {
			t.Fatalf("%q became %s, and then %s", text, once.data, twice.data)
		}
	}
}

// fragments are what the finders look for, and what ends their search.
var fragments = []string{
	"password", "pass", "PASSWORD", "--password", "token", "tokens", "secret", "key", "api_key", "cookie", "value", "name", "data", "stringData",
	"kind: Secret", `"kind":"Secret"`, "Bearer ", "Basic ", "identified by ", "mysql ", "curl -u ", "docker login -p", "-p", "http://", "@", "@tcp(",
	"jdbc:oracle:", "data:,", "?sig=", "hooks.slack.com/services/", "eyJhbGciOiJ", "cGFzc3dvcmQ9aHVudGVy", "<![CDATA[", "</name>", "<value>",
	beginArmor + "PRIVATE KEY" + armor, endArmor + "PRIVATE KEY" + armor, random(ascii.AlnumChars, 64), testKey.marker("x"), stamp,
	"users", "[users]", "user a on >", "htpasswd -b ", "LoginModule ", "user_a=", "requirepass ", "Tr0ub4dor", "violetottermeadow", "/hook/",
	"x", "1", "\xff", "İ", " ", " ", "  ", "\n", "\n", "\r", "- ", "---", "=", ":", ": ", `"`, "'", `\`, `\n`, `\"`, `\u0026`,
	",", ";", "&", "|", "/", ".", "#", "!!", "!!str ", "$", "%", "(", ")", "[", "]", "{", "}", "<", ">", "</",
}

func TestJumbledTextSettles(t *testing.T) {
	first, second := newRedactor(t, testKey, Config{}), newRedactor(t, otherKey, Config{})
	source := rand.New(rand.NewPCG(1, 2))
	for range 20_000 {
		var text []byte
		for range source.IntN(12) {
			fragment := fragments[source.IntN(len(fragments))]
			switch cut := source.IntN(len(fragment)); source.IntN(10) {
			case 0:
				fragment = fragment[:cut]
			case 1:
				fragment = fragment[cut:]
			}
			text = append(text, fragment...)
		}
		once := first.text(text, inLogs)
		if twice := second.text(once.data, inLogs); twice.changed || twice.markers != once.markers {
			t.Fatalf("%q became %q, and then %q", text, once.data, twice.data)
		}
		checkSettles(t, first, second, string(text))
	}
}
