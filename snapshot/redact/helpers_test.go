package redact

import (
	"bytes"
	"compress/gzip"
	"context"
	"crypto/ed25519"
	"crypto/x509"
	"encoding/pem"
	"math/big"
	"math/rand/v2"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"cmt/snapshot"
	"cmt/snapshot/redact/internal/ascii"
)

var testKey, otherKey = newKey("for tests"), newKey("another")

func newRedactor(tb testing.TB, key Key, config Config) *Redactor {
	tb.Helper()
	r, err := New(func() Key { return key }, config)
	if err != nil {
		tb.Fatal(err)
	}
	return r
}

var (
	doomed   = regexp.MustCompile(`(?s)«(.*?)»`)
	inBase64 = regexp.MustCompile(`(?s)‹([^‹]*?)›`)
)

// expand turns a test's template into its input and the output it wants. What
// is in «» must be replaced by its marker. What is in ‹› is put in base64.
func expand(template string) (input, want string) {
	input = doomed.ReplaceAllString(template, "$1")
	want = doomed.ReplaceAllStringFunc(template, func(s string) string {
		return testKey.marker(doomed.FindStringSubmatch(s)[1])
	})
	encode := func(text string) string {
		for inBase64.MatchString(text) {
			text = inBase64.ReplaceAllStringFunc(text, func(s string) string {
				return encodeBase64(inBase64.FindStringSubmatch(s)[1])
			})
		}
		return text
	}
	return encode(input), encode(want)
}

// checkText redacts a template as a log, and then again under another key.
func checkText(t *testing.T, config Config, template string) {
	t.Helper()
	input, want := expand(template)
	got := newRedactor(t, testKey, config).text([]byte(input), inLogs)
	if string(got.data) != want {
		t.Errorf("case %q\n got %q", template, got.data)
	}
	if again := newRedactor(t, otherKey, config).text(got.data, inLogs); again.changed || again.markers != got.markers {
		t.Errorf("case %q\nchanged again: %q", template, again.data)
	}
}

// checkObject is checkText for an object's JSON.
func checkObject(t *testing.T, config Config, template string) {
	t.Helper()
	input, want := expand(template)
	if !jsontext.Value(input).IsValid(snapshot.Tolerant) {
		t.Fatalf("case is not JSON: %s", input)
	}
	got := newRedactor(t, testKey, config).object(snapshot.Object{JSON: []byte(input)})
	if string(got.data) != want {
		t.Errorf("case %s\n got %s", template, got.data)
	}
	again := newRedactor(t, otherKey, config).object(snapshot.Object{JSON: got.data})
	if again.changed || again.markers != got.markers {
		t.Errorf("case %s\nchanged again: %s", template, again.data)
	}
}

// random makes the body of a token, so that none is written in this repository.
func random(alphabet string, n int) string {
	source := rand.New(rand.NewPCG(uint64(n), uint64(len(alphabet))))
	body := make([]byte, n)
	for i := range body {
		body[i] = alphabet[source.IntN(len(alphabet))]
	}
	return string(body)
}

func jwt() string {
	part := func(s string) string { return strings.TrimRight(encodeBase64(s), "=") }
	return part(`{"alg":"RS256"}`) + "." + part(`{"sub":"app"}`) + "." + random(ascii.AlnumChars, 43)
}

// keyPair returns a real private key in DER, and its certificate in PEM.
func keyPair(tb testing.TB) (keyDER, certificate string) {
	tb.Helper()
	key := ed25519.NewKeyFromSeed([]byte(random(ascii.AlnumChars, ed25519.SeedSize)))
	der, err := x509.MarshalPKCS8PrivateKey(key)
	if err != nil {
		tb.Fatal(err)
	}
	template := &x509.Certificate{SerialNumber: big.NewInt(1)}
	cert, err := x509.CreateCertificate(nil, template, template, key.Public(), key)
	if err != nil {
		tb.Fatal(err)
	}
	return string(der), pemBlock("CERTIFICATE", string(cert))
}

func pemBlock(label, content string) string {
	return strings.TrimSpace(string(pem.EncodeToMemory(&pem.Block{Type: label, Bytes: []byte(content)})))
}

// privateKey has the armor and the several lines of an RSA key.
func privateKey() string {
	return pemBlock("RSA PRIVATE KEY", random(ascii.AlnumChars+"\x00\x80\xff", 200))
}

func gzipped(tb testing.TB, content string) string {
	tb.Helper()
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	if _, err := w.Write([]byte(content)); err != nil {
		tb.Fatal(err)
	}
	if err := w.Close(); err != nil {
		tb.Fatal(err)
	}
	return out.String()
}

// memory is a snapshot, and a Writer that makes one.
type memory struct {
	mu       sync.Mutex
	objects  []snapshot.Object
	files    []snapshot.File
	manifest snapshot.Manifest
}

func (m *memory) WriteObject(o snapshot.Object) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.objects = append(m.objects, o)
	return nil
}

func (m *memory) WriteFile(f snapshot.File) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.files = append(m.files, f)
	return nil
}

func (m *memory) source(_ context.Context, w snapshot.Writer) (*snapshot.Manifest, error) {
	for _, o := range m.objects {
		if err := w.WriteObject(o); err != nil {
			return nil, err
		}
	}
	for _, f := range m.files {
		if err := w.WriteFile(f); err != nil {
			return nil, err
		}
	}
	return &m.manifest, nil
}

func (m *memory) add(tb testing.TB, objects ...string) *memory {
	tb.Helper()
	for _, text := range objects {
		o, err := snapshot.NewObject([]byte(text), schema.GroupVersionKind{})
		if err != nil {
			tb.Fatal(err)
		}
		m.objects = append(m.objects, o)
	}
	return m
}

func (m *memory) through(tb testing.TB, r *Redactor) *memory {
	tb.Helper()
	out := &memory{}
	manifest, err := r.Source(m.source)(tb.Context(), out)
	if err != nil {
		tb.Fatal(err)
	}
	out.manifest = *manifest
	return out
}

func checkEqual[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}
