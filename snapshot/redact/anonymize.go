package redact

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"cmt/snapshot"
)

// Anonymize returns src, which is all or part of r, with stand-ins for IP
// addresses and host names. One key always gives the same stand-ins.
//
// It reads r first, to learn which names are hosts. A name then gets its
// stand-in wherever it occurs, which keeps every reference to it whole.
func Anonymize(src snapshot.Source, r snapshot.Reader, key Key) snapshot.Source {
	return func(ctx context.Context, next snapshot.Writer) (*snapshot.Manifest, error) {
		seen := newSurvey()
		whole, err := snapshot.Copy(r, snapshot.Slice{})(ctx, seen)
		if err != nil {
			return nil, err
		}
		seen.readManifest(whole)
		a := &anonymizer{next: next, key: key, addresses: newAddressMap(key)}
		a.hosts = seen.hostMap(key, a.addresses)
		manifest, err := src(ctx, a)
		if manifest != nil {
			manifest = a.manifest(*manifest)
		}
		return manifest, err
	}
}

// An anonymizer writes one snapshot with stand-ins.
type anonymizer struct {
	next      snapshot.Writer
	key       Key
	addresses *addressMap
	hosts     *hostMap
}

func (a *anonymizer) WriteObject(o snapshot.Object) error {
	hidden, err := snapshot.NewObject([]byte(replaceStrings(string(o.JSON), a.value)), o.GroupKind().WithVersion(""))
	if err != nil {
		return fmt.Errorf("anonymizing %s: %w", o.Ref, err)
	}
	return a.next.WriteObject(hidden)
}

func (a *anonymizer) WriteFile(f snapshot.File) error {
	switch {
	case f.Name == snapshot.DiscoveryFile:
		f.Data = []byte(a.addresses.replace(string(f.Data), a.hosts.versions))
	case !describesAPI(f):
		f.Name, f.Data = a.fileName(f.Name), []byte(a.text(string(f.Data)))
	}
	return a.next.WriteFile(f)
}

func (a *anonymizer) manifest(m snapshot.Manifest) *snapshot.Manifest {
	m.Anonymized = true
	m.Name, m.Cluster.Server, m.Cluster.Namespace = a.text(m.Name), a.text(m.Cluster.Server), a.text(m.Cluster.Namespace)
	// Tools spell the server's name into these in ways of their own.
	for _, name := range []*string{&m.Cluster.Name, &m.Cluster.Context} {
		if *name != "" {
			*name = a.key.label(*name)
		}
	}
	m.Coverage, m.Problems = slices.Clone(m.Coverage), slices.Clone(m.Problems)
	for i, l := range m.Coverage {
		m.Coverage[i].Namespace, m.Coverage[i].Reason = a.text(l.Namespace), a.text(l.Reason)
	}
	m.Coverage.Sort()
	for i, p := range m.Problems {
		m.Problems[i].File, m.Problems[i].Message = a.fileName(p.File), a.text(p.Message)
	}
	return &m
}

// fileName treats each part alone, as the objects that it names were treated.
func (a *anonymizer) fileName(name string) string {
	parts := strings.Split(name, "/")
	for i, part := range parts {
		parts[i] = a.text(part)
	}
	return strings.Join(parts, "/")
}

// value anonymizes a string of an object, which may be text in base64.
func (a *anonymizer) value(s string) string {
	prefix, content, ok := encodedText(s)
	if !ok {
		return a.text(s)
	}
	if hidden := a.text(content); hidden != content {
		return prefix + encodeBase64(hidden)
	}
	return s
}

func (a *anonymizer) text(s string) string { return a.names(replaceCertificates(s, a.reissue)) }

func (a *anonymizer) names(s string) string {
	return a.hosts.replace(a.addresses.replace(s, a.hosts.versions))
}

// encodedText decodes a string that is text in base64, or a data: URL of such.
func encodedText(s string) (prefix, content string, ok bool) {
	if strings.HasPrefix(s, "data:") {
		prefix = s[:strings.IndexByte(s, ',')+1]
	}
	if s = s[len(prefix):]; len(s) < len("MS4xLjEuMQ==") || len(s)%4 != 0 {
		return "", "", false
	}
	content, ok = decodeBase64(s)
	return prefix, content, ok && utf8.ValidString(content)
}

// replaceStrings rewrites every string of a valid JSON text, keys included.
func replaceStrings(text string, rewrite func(string) string) string {
	var edits []edit
	t := tree{text: text}
	for start := quotes.find(text, 0); start < len(text); {
		end := t.stringEnd(start)
		value := unquote(text[start:end])
		if with := rewrite(value); with != value {
			edits = append(edits, edit{start, end, quote(with)})
		}
		start = quotes.find(text, end)
	}
	return splice(text, edits)
}

// replaceWords calls read where each word of a text starts. It returns the end
// of what it has read there, or start for nothing, and what is to replace that.
func replaceWords(text string, read func(start int) (end int, with string)) string {
	var edits []edit
	for i := 0; i < len(text); {
		if !alnums[text[i]] {
			i += max(1, escapeLen(text, i))
			continue
		}
		end, with := read(i)
		if with != text[i:end] {
			edits = append(edits, edit{i, end, with})
		}
		if end == i {
			end = alnums.skip(text, i)
		}
		i = end
	}
	return splice(text, edits)
}

var colorParameters = charsOf(digitChars + ";")

// escapeLen measures the escape at text[i], whose letters are no part of the
// word after it: \n, \u003e, %2F, or a terminal's colour.
func escapeLen(text string, i int) int {
	switch c, next := text[i], byteAt(text, i+1); {
	case c == '\\' && (next == 'n' || next == 'r' || next == 't'):
		return len(`\n`)
	case c == '\\' && next == 'u' && hexChars.all(window(text, i+2, 4)):
		return len(`\u003e`)
	case c == '%' && digits[next] && hexChars[byteAt(text, i+2)]:
		return len("%2F")
	case c == '[' && digits[next]:
		if end := colorParameters.skip(text, i+1); byteAt(text, end) == 'm' {
			return end + 1 - i
		}
	}
	return 0
}
