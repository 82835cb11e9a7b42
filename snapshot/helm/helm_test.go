package helm

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"strings"
	"testing"

	"cmt/snapshot"
)

func pack(tb testing.TB, release string) string {
	tb.Helper()
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	if _, err := w.Write([]byte(release)); err != nil {
		tb.Fatal(err)
	}
	if err := w.Close(); err != nil {
		tb.Fatal(err)
	}
	return base64.StdEncoding.EncodeToString(packed.Bytes())
}

func TestReadChart(t *testing.T) {
	const chart = `"chart":{"metadata":{"name":"nginx","version":"1.2.3","appVersion":"4"}}`
	const protobuf = "\x0a\x03web\x1a\x13\x0a\x11\x0a\x05nginx\x22\x051.2.3\x6a\x014\x38\x01"
	nginx := Chart{"nginx", "1.2.3", "4"}
	filler := `"` + strings.Repeat("a", 1<<20) + `"` // It shrinks a thousand times.
	for name, c := range map[string]struct {
		release string
		want    Chart
	}{
		"Helm 3":                {pack(t, `{"name":"web",`+chart+`}`), nginx},
		"Helm 2":                {pack(t, protobuf), nginx},
		"redacted":              {"REDACTED-0-0" + nginx.Note(), nginx},
		"a bomb after":          {pack(t, `{`+chart+`,"manifest":`+filler+`}`), nginx},
		"a bomb before":         {pack(t, `{"info":`+filler+`,`+chart+`}`), Chart{}},
		"a chart in the values": {pack(t, `{"config":{`+chart+`}}`), Chart{}},
		"only a marker":         {"REDACTED-0-0", Chart{}},
		"empty":                 {"", Chart{}},
	} {
		if got := ReadChart(c.release); got != c.want {
			t.Errorf("%s: got %+v, want %+v", name, got, c.want)
		}
	}
}

func FuzzReadChart(f *testing.F) {
	f.Add(`{"chart":{"metadata":{"name":"nginx"}}}`)
	f.Add("\x1a\x05\x0a\x03\x0a\x01a")
	f.Fuzz(func(t *testing.T, release string) {
		c := ReadChart(pack(t, release))
		if size := len(c.Name + c.Version + c.AppVersion); size > 3*len(release) {
			t.Errorf("%+v is more than %q holds", c, release)
		}
	})
}

func TestReleasesOfTillerAndOfTables(t *testing.T) {
	tiller := func(version, status string) *snapshot.Entry {
		labels := map[string]string{"OWNER": "TILLER", "NAME": "a", "VERSION": version, "STATUS": status}
		return &snapshot.Entry{Labels: snapshot.LabelsOf(labels)}
	}
	row := &snapshot.Entry{Ref: snapshot.Ref{Name: RecordPrefix + "b.v2.v12"}, LabelsUnknown: true}
	got := Releases([]*snapshot.Entry{row, tiller("9", "DEPLOYED"), tiller("10", "PENDING_UPGRADE"), {}}, nil)
	if len(got) != 2 {
		t.Fatalf("got %+v, want two releases", got)
	}
	if a := got[0]; a.Revision != 10 || a.Status != PendingUpgrade || a.LastGood != 9 || !a.Tiller {
		t.Errorf("got %+v", a)
	}
	if b := got[1]; b.Name != "b.v2" || b.Revision != 12 || b.Status != "" {
		t.Errorf("got %+v", b)
	}
}
