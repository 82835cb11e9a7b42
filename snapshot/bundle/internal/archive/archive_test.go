package archive

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/klauspost/compress/zstd"
	"github.com/ulikunitz/xz"

	"cmt/snapshot/bundle/internal/limit"
)

var defaults = limit.Set{}.OrDefaults()

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

// A member's content is the target for a link.
type member struct {
	name, content string
	flag          byte
}

func tarOf(tb testing.TB, members ...member) []byte {
	tb.Helper()
	var out bytes.Buffer
	w := tar.NewWriter(&out)
	for _, m := range members {
		h := &tar.Header{Name: m.name, Typeflag: m.flag, Size: int64(len(m.content))}
		if m.flag != 0 {
			h.Size, h.Linkname, m.content = 0, m.content, ""
		}
		must(tb, w.WriteHeader(h))
		_, err := io.WriteString(w, m.content)
		must(tb, err)
	}
	must(tb, w.Close())
	return out.Bytes()
}

func zipOf(tb testing.TB, method uint16, members ...member) []byte {
	tb.Helper()
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	for _, m := range members {
		h := &zip.FileHeader{Name: m.name, Method: method}
		if m.flag == tar.TypeSymlink {
			h.SetMode(fs.ModeSymlink)
		}
		entry, err := w.CreateHeader(h)
		must(tb, err)
		_, err = io.WriteString(entry, m.content)
		must(tb, err)
	}
	must(tb, w.Close())
	return out.Bytes()
}

func compressed[W io.WriteCloser](tb testing.TB, data []byte, open func(io.Writer) (W, error)) []byte {
	tb.Helper()
	var out bytes.Buffer
	w, err := open(&out)
	must(tb, err)
	_, err = w.Write(data)
	must(tb, err)
	must(tb, w.Close())
	return out.Bytes()
}

func gzipped(tb testing.TB, data []byte) []byte {
	tb.Helper()
	return compressed(tb, data, func(w io.Writer) (*gzip.Writer, error) { return gzip.NewWriter(w), nil })
}

func open(t *testing.T, data []byte) *Tree {
	t.Helper()
	tree, err := OpenStream(t.Context(), "source", bytes.NewReader(data), defaults)
	must(t, err)
	t.Cleanup(func() { must(t, tree.Close()) })
	return tree
}

// contents follows what could be read of each file with any error in brackets.
func contents(t *testing.T, files []*File) map[string]string {
	t.Helper()
	all := map[string]string{}
	for _, f := range files {
		var data []byte
		r, err := f.Open(t.Context())
		if err == nil {
			data, err = io.ReadAll(r)
			_ = r.Close() // it repeats the error of Read
		}
		if all[f.Name] = string(data); err != nil {
			all[f.Name] += fmt.Sprintf("[%v]", err)
		}
	}
	return all
}

// eitherWay runs a test with archives that fit the cache, and that don't.
func eitherWay(t *testing.T, test func(*testing.T)) {
	t.Helper()
	t.Run("cached", test)
	defer func(size int64) { mostCached = size }(mostCached)
	mostCached = 3
	t.Run("streamed", test)
}

const outside = "[link leads to no file within the source]"

func TestNamesAndLinksStayInside(t *testing.T) {
	secret := filepath.Join(t.TempDir(), "secret")
	must(t, os.WriteFile(secret, []byte("secret"), 0o600))
	long := strings.Repeat("long:name/", 30) + "f"
	members := []member{
		{"in/link", "../chain", tar.TypeSymlink}, {"chain", "data", tar.TypeSymlink},
		{"data", "stale", 0}, {"./data", "fresh", 0},
		{"../../up", "up", 0}, {"/etc/absolute", "absolute", 0}, {`win\dows`, "w", 0}, {long, "long", 0},
		{"out", secret, tar.TypeSymlink}, {"climb", "../data", tar.TypeSymlink}, {"loop", "loop", tar.TypeSymlink},
		{"in/._link", "litter", 0}, {".git/config", "litter", 0},
	}
	want := map[string]string{
		"in/link": "fresh", "chain": "fresh", "data": "fresh", "up": "up", "etc/absolute": "absolute", "win/dows": "w", long: "long",
		"out": outside, "climb": outside, "loop": outside,
	}
	for _, data := range [][]byte{tarOf(t, members...), zipOf(t, zip.Deflate, members...)} {
		if diff := cmp.Diff(want, contents(t, open(t, data).Files)); diff != "" {
			t.Error(diff)
		}
	}

	dir := t.TempDir()
	must(t, os.WriteFile(filepath.Join(dir, "data"), []byte("fresh"), 0o600))
	for name, target := range map[string]string{"link": "data", "out": secret, "folder": filepath.Dir(secret), "self": ".", "loop": "loop"} {
		must(t, os.Symlink(target, filepath.Join(dir, name)))
	}
	tree, err := Open(t.Context(), dir, defaults)
	must(t, err)
	defer tree.Close()
	want = map[string]string{"data": "fresh", "link": "fresh", "out": outside, "folder": outside, "loop": outside}
	if diff := cmp.Diff(want, contents(t, tree.Files)); diff != "" {
		t.Error(diff)
	}
}

func TestAnyOrderOfReading(t *testing.T) {
	eitherWay(t, func(t *testing.T) {
		t.Helper()
		joined := append(tarOf(t, member{"b", "two", 0}, member{"a", "one", 0}, member{"hard", "b", tar.TypeLink}), tarOf(t, member{"c", "three", 0})...)
		tree := open(t, append(gzipped(t, joined), make([]byte, 100)...))
		want := map[string]string{"a": "one", "b": "two", "hard": "two", "c": "three"}
		for i := range tree.Files {
			if diff := cmp.Diff(want, contents(t, append(tree.Files[i:], tree.Files[:i]...))); diff != "" || len(tree.Gaps) > 0 {
				t.Error(diff, tree.Gaps)
			}
		}
	})
}

// overstatedTar is a tar as crust-gather writes it, with sizes one too large.
func overstatedTar(tb testing.TB, members ...member) []byte {
	tb.Helper()
	var out []byte
	for _, m := range members {
		out = append(out, tarOf(tb, member{m.name, m.content + "\x00", 0})[:blockSize]...)
		out = append(append(out, m.content...), make([]byte, -len(m.content)&(blockSize-1))...)
	}
	return append(out, make([]byte, 2*blockSize)...)
}

func TestOverstatedSizes(t *testing.T) {
	eitherWay(t, func(t *testing.T) {
		t.Helper()
		full := strings.Repeat("x", 2*blockSize)
		tree := open(t, gzipped(t, overstatedTar(t, member{"a", "short", 0}, member{"b", full, 0}, member{"c", "", 0}, member{"d", full, 0})))
		want := map[string]string{"a": "short\x00", "b": full, "c": "", "d": full + "\x00"}
		if diff := cmp.Diff(want, contents(t, tree.Files)); diff != "" || len(tree.Gaps) > 0 {
			t.Error(diff, tree.Gaps)
		}
		// A file that really is one byte longer than a block keeps that byte.
		if got := contents(t, open(t, tarOf(t, member{"a", full + "y", 0}, member{"b", "z", 0})).Files); got["a"] != full+"y" || got["b"] != "z" {
			t.Error(got)
		}
	})
}

func TestCutArchivesGiveWhatCameBefore(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var members []member
	for i := range 8 {
		var text strings.Builder
		for text.Len() < 50_000 {
			fmt.Fprintf(&text, "%x\n", random.Uint64())
		}
		members = append(members, member{fmt.Sprint(i), text.String(), 0})
	}
	plain := tarOf(t, members...)
	archives := map[string][]byte{
		"tar": plain, "tar.gz": gzipped(t, plain), "tar.xz": compressed(t, plain, xz.NewWriter),
		"tar.zst": compressed(t, plain, func(w io.Writer) (*zstd.Encoder, error) { return zstd.NewWriter(w) }),
		"zip":     zipOf(t, zip.Deflate, members...), "stored zip": zipOf(t, zip.Store, members...),
	}
	eitherWay(t, func(t *testing.T) {
		t.Helper()
		for name, data := range archives {
			tree := open(t, data[:len(data)*8/10])
			got := contents(t, tree.Files)
			for _, m := range members[:len(got)] {
				if part, cut := strings.CutSuffix(got[m.name], "[the archive is cut off]"); part != m.content && (!cut || !strings.HasPrefix(m.content, part)) {
					t.Errorf("%s: file %s is neither whole nor cut", name, m.name)
				}
			}
			if len(got) < 5 || len(tree.Gaps) != 1 {
				t.Errorf("%s: %d files, gaps %v", name, len(got), tree.Gaps)
			}
		}
	})
}

func TestGapsBetweenFiles(t *testing.T) {
	plain := tarOf(t, member{"a", "one", 0}, member{"b", "two", 0})
	badSum := gzipped(t, plain)
	badSum[len(badSum)-5]++
	inner := string(zipOf(t, zip.Store, member{"inner", "x", 0}))
	outer := zipOf(t, zip.Store, member{"a", "one", 0}, member{"nested.zip", inner, 0})
	for name, data := range map[string][]byte{
		"cut at a header":        plain[:2*blockSize],
		"bad checksum":           badSum,
		"cut after a nested zip": outer[:bytes.Index(outer, []byte(inner))+len(inner)],
	} {
		if tree := open(t, data); len(tree.Gaps) != 1 || contents(t, tree.Files)["a"] != "one" {
			t.Errorf("%s: gaps %v, files %v", name, tree.Gaps, contents(t, tree.Files))
		}
	}
}

func TestLongTarFromAPipe(t *testing.T) {
	long := strings.Repeat("x", PipeHead)
	if got := contents(t, open(t, tarOf(t, member{"a", long, 0}, member{"b", "two", 0})).Files); got["a"] != long || got["b"] != "two" {
		t.Errorf("%d bytes and %q", len(got["a"]), got["b"])
	}
}

func TestDeclaredSizeIsRefusedUnread(t *testing.T) {
	var out bytes.Buffer
	must(t, tar.NewWriter(&out).WriteHeader(&tar.Header{Name: "huge", Size: 1 << 50}))
	if _, err := OpenStream(t.Context(), "source", &out, defaults); !limit.Exceeded(err) {
		t.Errorf("got %v", err)
	}
}

func FuzzOpen(f *testing.F) {
	members := []member{{"a/b", "one", 0}, {"c", "a/b", tar.TypeSymlink}, {"d", strings.Repeat("x", blockSize), 0}}
	for _, data := range [][]byte{
		tarOf(f, members...), gzipped(f, tarOf(f, members...)), overstatedTar(f, members[2], members[0]),
		zipOf(f, zip.Store, members...), zipOf(f, zip.Deflate, members...),
	} {
		f.Add(data)
		f.Add(data[:len(data)/2])
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		const most = 1 << 20
		tree, err := OpenStream(t.Context(), "source", bytes.NewReader(data), limit.Set{UnpackedBytes: most}.OrDefaults())
		if err != nil {
			return
		}
		defer tree.Close()
		for name, content := range contents(t, tree.Files) {
			if strings.Contains("/"+name+"/", "/../") || strings.HasPrefix(name, "/") || len(content) > max(most, len(data))+len(outside) {
				t.Errorf("%q has %d bytes", name, len(content))
			}
		}
	})
}
