package redact

import (
	"compress/gzip"
	"encoding/base64"
	"io"
	"net/url"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"cmt/snapshot"
	"cmt/snapshot/redact/internal/ascii"
)

const (
	// shortestEncoded is the length of the shortest base64 worth looking into.
	shortestEncoded = 16
	// Compressed data that grows more than maxExpansion times, or beyond
	// maxExpanded bytes, is removed unread.
	maxExpansion = 100
	maxExpanded  = 16 << 20

	gzipMagic    = "\x1f\x8b\x08"
	gzipInBase64 = "H4sI"
	jsonInBase64 = "eyJ"
)

func encodeBase64(s string) string { return base64.StdEncoding.EncodeToString([]byte(s)) }

// decodeBase64 accepts line breaks, and does without padding.
func decodeBase64(s string) (string, bool) {
	data, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(s, "=\r\n"))
	if err != nil {
		return "", false
	}
	return string(data), true
}

func isJSONDocument(s string) bool {
	s = strings.TrimSpace(s)
	return len(s) > len("{}") && (s[0] == '{' || s[0] == '[') && jsontext.Value(s).IsValid(snapshot.Tolerant)
}

// isText reports whether s has no control characters and is UTF-8, but for a
// character that its end may cut in two.
func isText(s string) bool {
	for i, c := range s {
		if c < ' ' && !ascii.Spaces[c] || c == utf8.RuneError && i < len(s)-utf8.UTFMax+1 {
			return false
		}
	}
	return true
}

// findBase64 looks inside each run of base64 that holds text, compressed data
// or a key.
func (f *finder) findBase64() {
	if f.layers >= maxLayers {
		return
	}
	// A run can't lie between two of the bytes that this looks at.
	for i := shortestEncoded - 1; i < len(f.text); i += shortestEncoded {
		if !ascii.Base64[f.text[i]] {
			continue
		}
		start, end := ascii.Base64.SkipBack(f.text, i), ascii.Base64.Skip(f.text, i)
		if start = skipEscape(f.text, start, end); end-start >= shortestEncoded {
			end = f.readBase64(start, end)
		}
		i = end
	}
}

// readBase64 handles the run that starts with text[start:end], and returns its end.
func (f *finder) readBase64(start, end int) int {
	var head [shortestEncoded / 4 * 3]byte
	// This can't fail, since the run has only base64's own characters.
	_, _ = base64.StdEncoding.Decode(head[:], []byte(f.text[start:start+shortestEncoded]))
	end = wrappedEnd(f.text, start, end)
	if magic := string(head[:]); !isText(magic) && !isSealed(magic) && !strings.HasPrefix(magic, gzipMagic) {
		return end
	}
	content, ok := decodeBase64(strings.Join(strings.Fields(f.text[start:end]), ""))
	if !ok { // cut short
		content, _ = decodeBase64(strings.Join(strings.Fields(f.text[start:end-1]), ""))
	}
	if clean := f.decoded(content, f.scope()); clean != content {
		f.edits = append(f.edits, ascii.Edit{Start: start, End: end, With: encodeBase64(clean)})
	}
	return end
}

// wrappedEnd extends a first line of base64 over the lines that continue it.
func wrappedEnd(text string, start, end int) int {
	width := end - start
	for line := width; line == width && (width == 60 || width == 64 || width == 76); {
		next := ascii.Spaces.Skip(text, end)
		stop := ascii.Base64.Skip(text, next)
		if after := paddedEnd(text, stop); !strings.Contains(text[end:next], "\n") || stop == next ||
			after < len(text) && !strings.ContainsRune("\r\n\"'", rune(text[after])) {
			break
		}
		line, end = stop-next, stop
	}
	return paddedEnd(text, end)
}

func paddedEnd(text string, end int) int {
	padding := ascii.Window(text, end, len("=="))
	return end + len(padding) - len(strings.TrimLeft(padding, "="))
}

// decoded redacts what came out of an encoding. Text is redacted within;
// anything else stays or goes as a whole.
func (s *scrubber) decoded(content string, in scope) string {
	s.layers++
	defer func() { s.layers-- }()
	switch {
	case isSealed(content):
		return s.remove(content)
	case strings.HasPrefix(content, gzipMagic):
		if s.inflatesClean(content, in) {
			return content
		}
		return s.remove(content)
	}
	clean := s.document(content, in)
	if clean != content && !isText(content) {
		return s.remove(content)
	}
	return clean
}

// inflatesClean reports whether gzipped data can be read and holds nothing to remove.
func (s *scrubber) inflatesClean(data string, in scope) bool {
	if s.inflating {
		return false // each further layer would multiply the work
	}
	s.inflating = true
	defer func() { s.inflating = false }()
	reader, err := gzip.NewReader(strings.NewReader(data))
	if err != nil {
		return false
	}
	limit := int64(min(maxExpansion*len(data), maxExpanded))
	var content strings.Builder
	if n, err := io.Copy(&content, io.LimitReader(reader, limit)); err != nil || n == limit {
		return false
	}
	return s.decoded(content.String(), in) == content.String()
}

// isSealed recognises binary data that is a private key or a key store, or an
// archive that can't be looked into.
func isSealed(data string) bool {
	const (
		jks, jceks    = "\xfe\xed\xfe\xed", "\xce\xce\xce\xce"
		zip, zstd, xz = "PK\x03\x04", "\x28\xb5\x2f\xfd", "\xfd7zXZ"
		openSSH       = "openssh-key-"
	)
	if ascii.HasPrefix(data, jks, jceks, zip, zstd, xz, openSSH) {
		return true
	}
	// In DER, keys and PKCS #12 stores are a sequence that opens with a small
	// version number. Certificates open with another sequence.
	if len(data) < 2 || data[0] != 0x30 {
		return false
	}
	header := 2
	if data[1] > 0x80 {
		header += int(data[1] - 0x80)
	}
	return ascii.HasPrefix(ascii.Window(data, header, 3), "\x02\x01\x00", "\x02\x01\x01", "\x02\x01\x03")
}

var (
	mediaTypeChars = ascii.SetOf(ascii.AlnumChars + "/;=+.-")
	dataURLEnds    = ascii.SetOf(" \t\r\n\"\\")
)

// findDataURL looks inside a percent-encoded "data:" URL, which is how Ignition
// holds a node's files.
func (f *finder) findDataURL(at int) int {
	header := ascii.Window(f.text, at+len("data:"), maxNameLen)
	header = header[:mediaTypeChars.Skip(header, 0)]
	start := at + len("data:") + len(header) + len(",")
	if ascii.At(f.text, start-1) != ',' || strings.HasSuffix(header, "base64") || f.layers >= maxLayers {
		return 0
	}
	end := dataURLEnds.Find(f.text, start)
	content, err := url.PathUnescape(f.text[start:end])
	if err != nil {
		content = f.text[start:end]
	}
	// The markers in it are not encoded, and so were counted with the outer text.
	counted := f.markers
	if clean := f.decoded(content, f.scope()); clean != content {
		f.edits = append(f.edits, ascii.Edit{Start: start, End: end, With: url.PathEscape(clean)})
	}
	f.markers = counted
	return end
}
