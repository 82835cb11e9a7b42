package plainyaml

import (
	"math/rand/v2"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"
)

const pod = `apiVersion: v1
kind: Pod
metadata:
  annotations:
    applied: |
      {"a":"<b>"}

        indented
    "8080": 'it''s: a
      long one

      indeed'
    escaped: "tab\there \"\u00e9\" \
      \ and on
      and on"
    note: a plain text that
      goes on # not
  creationTimestamp: "2026-01-01T00:00:00Z"
  managedFields:
  - fieldsV1:
      f:spec:
        .: {}
        k:{"name":"app"}: {}
  uid: 0b1f6c1e-9f0a-4c58-8f55-1d2e3f4a5b6c
spec:
  containers:
  - args:
    - --port=80
    - - -5
      - |-
        grüß
    ports: []
    resources:
      cpu: 100m
  empty:
  hostIP: 10.0.0.1
  priority: 0
  Z: null
`

// kubectlPod is pod without its comment.
var kubectlPod = strings.Replace(pod, " # not", "", 1)

// agree reports whether ToJSON took the text, which it must then read as the library does.
func agree(t *testing.T, text string) bool {
	t.Helper()
	got, ok := ToJSON([]byte(text))
	if want, err := yaml.YAMLToJSON([]byte(text)); ok && (err != nil || string(got) != string(want)) {
		t.Fatalf("%q\n got %s\nwant %s, %v", text, got, want, err)
	}
	return ok
}

func TestTakesWhatKubectlWrites(t *testing.T) {
	rewritten, err := yaml.JSONToYAML([]byte(`{"a":["` + strings.Repeat("long: text ", 30) + `","` + strings.Repeat(`tab\t `, 30) + `"]}`))
	if err != nil {
		t.Fatal(err)
	}
	for _, text := range []string{kubectlPod, string(rewritten), "- a: 1\n  b: 2\n- c\n"} {
		if !agree(t, text) {
			t.Errorf("declined %q", text)
		}
	}
}

func TestDeclinesWhatIsDoubtful(t *testing.T) {
	for _, text := range []string{
		pod, "a: yes\n", "a: 1.10\n", "a: 007\n", "a: 0x1f\n", "a: 1e3\n", "1: a\n", "a: 1\na: 2\n", "a: &b c\n", "a: [1]\n",
		"a:\tb\n", "a: b\r\n", "a: b\n---\nc: d\n", "<<: {}\n", "a: 'b\n", "a: b: c\n", "a: b", "", strings.Repeat("- ", 300) + "a\n",
	} {
		if got, ok := ToJSON([]byte(text)); ok {
			t.Errorf("read %q as %s", text, got)
		}
	}
}

func TestAgreesWithTheLibraryOnEditedText(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{"", " ", "  ", "\n", "\n  ", ":", ": ", "- ", "-", "'", `"`, `\`, "#", "|", "0", "_", ".", "e", "null", "{}", "?"}
	taken := 0
	for range 4000 {
		text := kubectlPod
		for range 1 + random.IntN(2) {
			at := random.IntN(len(text) - 3)
			text = text[:at] + pieces[random.IntN(len(pieces))] + text[at+random.IntN(3):]
		}
		if agree(t, text) {
			taken++
		}
	}
	if taken < 400 {
		t.Errorf("only %d texts were compared", taken)
	}
}

func FuzzToJSON(f *testing.F) {
	for _, seed := range []string{kubectlPod, "a: 1_0\n", "- 'a'\n- \"b\": -0b1\n", "a: |\n  b\n   \n \nc: 2026-01-01\n", "a:\n  - b\n   c\n"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) { agree(t, text) })
}

func BenchmarkToJSON(b *testing.B) {
	for name, convert := range map[string]func([]byte){
		"plainyaml": func(text []byte) { ToJSON(text) },
		"library":   func(text []byte) { _, _ = yaml.YAMLToJSON(text) },
	} {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(kubectlPod)))
			for b.Loop() {
				convert([]byte(kubectlPod))
			}
		})
	}
}
