// Command dist builds the archives of a release, and their checksums. It runs at
// the top of the checkout. The same checkout and Go give the same bytes.
package main

import (
	"bytes"
	"crypto/sha256"
	"flag"
	"fmt"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

const program = "./cmd/cmt"

func main() {
	version := flag.String("version", "devel", "what the programs call their version")
	out := flag.String("out", "dist", "`folder` for the archives")
	platforms := flag.String("platforms", "linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64 windows/arm64", "what to build for")
	flag.Parse()

	log.SetFlags(0)
	if err := release(*out, *version, strings.Fields(*platforms)); err != nil {
		log.Fatal("dist: ", err)
	}
}

func release(out, version string, platforms []string) error {
	if err := os.MkdirAll(out, 0o755); err != nil {
		return err
	}
	var checksums bytes.Buffer
	for _, platform := range platforms {
		var t target
		t.os, t.arch, _ = strings.Cut(platform, "/")
		name, archive, err := t.archive(version)
		if err != nil {
			return fmt.Errorf("%s: %w", platform, err)
		}
		if err := os.WriteFile(filepath.Join(out, name), archive, 0o644); err != nil {
			return err
		}
		fmt.Fprintf(&checksums, "%x  %s\n", sha256.Sum256(archive), name)
		log.Print(filepath.Join(out, name))
	}
	return os.WriteFile(filepath.Join(out, "SHA256SUMS"), checksums.Bytes(), 0o644)
}

type target struct{ os, arch string }

func (t target) goCommand(args ...string) ([]byte, error) {
	cmd := exec.Command("go", args...)
	cmd.Env, cmd.Stderr = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+t.os, "GOARCH="+t.arch), os.Stderr
	return cmd.Output()
}

func (t target) archive(version string) (name string, data []byte, err error) {
	name = strings.Join([]string{"cmt", version, t.os, t.arch}, "_")
	files := contents{top: name}
	executable, pack, suffix := "cmt", packTarGz, ".tar.gz"
	if t.os == "windows" {
		executable, pack, suffix = "cmt.exe", packZip, ".zip"
	}
	dir, err := os.MkdirTemp("", "cmt-dist-")
	if err != nil {
		return "", nil, err
	}
	defer os.RemoveAll(dir)
	built := filepath.Join(dir, executable)
	if _, err := t.goCommand("build", "-trimpath", "-ldflags", "-s -w -X cmt/cmd/internal/cli.release="+version, "-o", built, program); err != nil {
		return "", nil, err
	}
	files.add(executable, built, 0o755)
	for _, pattern := range []string{"LICENSE", "README.md", "docs/*.*", "docs/*/*.*"} {
		paths, _ := filepath.Glob(pattern) // The patterns are well formed.
		for _, p := range paths {
			files.add(filepath.ToSlash(p), p, 0o644)
		}
	}
	if err := t.addLicences(&files); err != nil {
		return "", nil, err
	}
	data, err = pack(files.files)
	return name + suffix, data, err
}

// addLicences adds those of the modules in the program, which ask to go with it.
func (t target) addLicences(files *contents) error {
	listing, err := t.goCommand("list", "-deps", "-f", "{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}\n{{end}}{{end}}", program)
	if err != nil {
		return err
	}
	for _, line := range slices.Compact(slices.Sorted(strings.Lines(string(listing)))) {
		module, dir, _ := strings.Cut(strings.TrimSpace(line), " ")
		for _, pattern := range []string{"LICEN[CS]E*", "COPYING*", "NOTICE*"} {
			paths, _ := fs.Glob(os.DirFS(dir), pattern)
			for _, p := range paths {
				files.add(path.Join("licenses", module, p), filepath.Join(dir, p), 0o644)
			}
		}
	}
	return files.err
}

// contents are the files of an archive, under one top folder. After the first
// error no more are added.
type contents struct {
	top   string
	files []file
	err   error
}

func (c *contents) add(name, from string, mode fs.FileMode) {
	if c.err == nil {
		f := file{name: path.Join(c.top, name), mode: mode}
		f.data, c.err = os.ReadFile(from)
		c.files = append(c.files, f)
	}
}
