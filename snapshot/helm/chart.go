package helm

import (
	"bufio"
	"compress/gzip"
	"encoding/base64"
	"io"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"google.golang.org/protobuf/encoding/protowire"

	"cmt/snapshot"
)

// A Chart is all that redaction keeps of a release.
type Chart struct {
	Name       string `json:"name"`
	Version    string `json:"version"`
	AppVersion string `json:"appVersion"`
}

// ChartOf returns the chart of a record, redacted or not. It is zero if the record doesn't tell.
func ChartOf(record snapshot.Object) Chart {
	if release := record.Get("stringData.release"); release.Exists() {
		return ReadChart(release.Str)
	}
	return ReadChart(record.Get("data.release").Str)
}

// noteStart parts a redacted release's marker from what is kept.
const noteStart = " chart="

// Note gives the text that follows the marker of a redacted release, for [ReadChart] to read.
func (c Chart) Note() string {
	if c.Name == "" {
		return ""
	}
	return noteStart + c.Name + " version=" + c.Version + " appVersion=" + c.AppVersion
}

func parseNote(note string) Chart {
	var c Chart
	c.Name, note, _ = strings.Cut(note, " version=")
	c.Version, c.AppVersion, _ = strings.Cut(note, " appVersion=")
	return c
}

const (
	// The chart's name comes before its templates and values, so there is little
	// to inflate. These bound that for a release that is made to be large.
	maxExpansion = 100
	minInflated  = 64 << 10
	maxInflated  = 4 << 20

	gzipMagic = "\x1f\x8b\x08"
)

// ReadChart reads a release in any of its wrappings: Helm's gzip and base64, and a Secret's base64.
func ReadChart(release string) Chart {
	const mostEncodings = 2
	for range mostEncodings {
		decoded, err := base64.StdEncoding.DecodeString(release)
		if err != nil {
			break
		}
		release = string(decoded)
	}
	if marker, note, found := strings.Cut(release, noteStart); found && strings.HasPrefix(marker, "REDACTED-") {
		return parseNote(note)
	}
	var content io.Reader = strings.NewReader(release)
	if strings.HasPrefix(release, gzipMagic) {
		inflated, err := gzip.NewReader(content)
		if err != nil {
			return Chart{}
		}
		content = inflated
	}
	limit := min(max(maxExpansion*len(release), minInflated), maxInflated)
	r := bufio.NewReader(io.LimitReader(content, int64(limit)))
	if first, _ := r.Peek(1); string(first) == "{" {
		return chartInJSON(r)
	}
	return chartInProtobuf(r)
}

func chartInJSON(r io.Reader) Chart {
	var c Chart
	d := jsontext.NewDecoder(r, snapshot.Tolerant)
	if !enter(d, "chart") || !enter(d, "metadata") || json.UnmarshalDecode(d, &c) != nil {
		return Chart{}
	}
	return c
}

// enter reads into an object, up to the value of one member.
func enter(d *jsontext.Decoder, name string) bool {
	if open, err := d.ReadToken(); err != nil || open.Kind() != '{' {
		return false
	}
	for {
		key, err := d.ReadToken()
		switch {
		case err != nil || key.Kind() != '"':
			return false
		case key.String() == name:
			return true
		case d.SkipValue() != nil:
			return false
		}
	}
}

// chartInProtobuf reads Helm 2's hapi.release.Release.
func chartInProtobuf(r io.Reader) Chart {
	const chart, metadata, name, version, appVersion = 3, 1, 1, 4, 13
	release, _ := io.ReadAll(r) // The start of a damaged one will do.
	m := field(field(release, chart), metadata)
	return Chart{
		Name: string(field(m, name)), Version: string(field(m, version)), AppVersion: string(field(m, appVersion)),
	}
}

// field returns a message's first string or message of that number, or nil.
func field(message []byte, number protowire.Number) []byte {
	for {
		found, kind, size := protowire.ConsumeField(message)
		if size < 0 {
			return nil
		}
		if found == number && kind == protowire.BytesType {
			_, _, tag := protowire.ConsumeTag(message)
			value, _ := protowire.ConsumeBytes(message[tag:])
			return value
		}
		message = message[size:]
	}
}
