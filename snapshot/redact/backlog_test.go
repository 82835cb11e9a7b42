package redact

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"cmt/snapshot"
	"cmt/snapshot/redact/internal/backlog"
)

func TestLargeSourceKeepsItsOrderAndLosesItsCopies(t *testing.T) {
	for name, folder := range map[string]string{"with a file": "", "with no place for one": "missing"} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			t.Setenv("TMPDIR", filepath.Join(dir, folder))
			in, want := &memory{}, &memory{}
			padding := strings.Repeat(". ", backlog.Memory/80)
			for i := range 3 * backlog.Memory / 2 / len(padding) {
				input, output := expand(object("Widget", "a", "1", fmt.Sprintf(`"a":"%d «Harbor2026» %s"`, i, padding)))
				in.add(t, input)
				want.add(t, output)
			}
			in.add(t, object("Secret", "last", "1", `"stringData":{"a":"Harbor2026"}`))
			in.files = []snapshot.File{{Name: "logs/a", Data: []byte(strings.Repeat(padding, 3))}}

			got := in.through(t, newRedactor(t, testKey, Config{}))
			checkEqual(t, "objects", len(got.objects), len(in.objects))
			for i, o := range want.objects {
				if got.objects[i].Ref != o.Ref || string(got.objects[i].JSON) != string(o.JSON) {
					t.Fatalf("object %d is %.200s", i, got.objects[i].JSON)
				}
			}
			if string(got.files[0].Data) != string(in.files[0].Data) {
				t.Error("the log has changed")
			}
			if left, _ := os.ReadDir(dir); len(left) > 0 {
				t.Errorf("%s is left behind", left[0].Name())
			}
		})
	}
}
