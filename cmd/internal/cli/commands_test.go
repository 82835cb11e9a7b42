package cli

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"runtime/pprof"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/spf13/cobra"

	"cmt/fixtures/build"
	"cmt/report/term"
	"cmt/snapshot"
	"cmt/store"
)

const (
	demoSnapshot = "../../../fixtures/demo/snapshot.db"
	stagedFaults = "../../../analyze/triage/rules/testdata/faults.tar.zst"
)

// A tour runs these command lines, each in every output format. DB holds two
// snapshots, of which the later is under test, and LIST has its objects as JSON.
var (
	snapshotLines = []string{
		"analyze DB --all -v", "analyze DB --no-history", "diff DB -v", "diff DB --all --no-findings", "history DB",
		"health DB --all", "info DB --all", "info LIST", "snapshots DB", "verify DB", "prune DB --keep 1 --dry-run",
		"get DB TYPES --show-labels", "describe DB TYPES", "events DB", "logs DB --grep .",
		"logs DB --patterns --limit 0", "logs DB --merge --level warning -C 1", "find DB e --limit 50", "graph DB", "graph DB --all",
		"resources DB --by node", "resources DB --by workload", "resources DB --by pod --explain", "resources DB --by label=app",
		"check DB pods --for condition=Ready", "check DB deployments --for jsonpath={.metadata.annotations.*}=x --history",
		"sql DB QUERY", "validate DB -f LIST", "rollout status DB deployments",
		"export DB NEW.tar.gz", "export DB NEW.tar.zst --anonymize", "export DB NEW.db --plain", "import LIST NEW.db",
		"serve DB", "shell DB -- cmt capture NEW.db --logs all --qps 1000", "shell DB -- cmt contexts --ping",
		"can-i DB get secrets --as system:kube-scheduler", "can-i DB --list --as ann", "who-can DB get pods",
		"timeline DB --limit 0", "files DB", "files LIST", "mcp DB",
		"installed DB", "analyze DB --no-history --target-version 1.36",
		"rules", "rules test PACK", "version", "cache", "cache clear", "help why", "completion bash",
	}
	objectLines = []string{
		"why DB OBJECT", "tree DB OBJECT", "graph DB OBJECT", "inspect DB OBJECT", "pods DB OBJECT --all", "history DB OBJECT",
		"resources DB OBJECT", "events DB --for OBJECT", "logs DB OBJECT --all-containers", "whatif DB delete OBJECT",
		"timeline DB OBJECT", "reach DB OBJECT OBJECT", "reach DB OBJECT 192.0.2.1:443",
	}
	workloadLines = []string{
		"whatif DB scale OBJECT 9", "whatif DB scale OBJECT 0", "rollout history DB OBJECT", "rollout undo DB OBJECT --to-revision 1",
	}
	nodeLines = []string{"whatif DB drain OBJECT"}
)

func TestTourRunsEveryCommand(t *testing.T) {
	root := new(app).rootCommand()
	toured := map[*cobra.Command]bool{}
	for _, line := range slices.Concat(snapshotLines, objectLines, workloadLines, nodeLines) {
		for part := range strings.SplitSeq(line, " -- cmt ") {
			cmd, _, err := root.Find(strings.Fields(part))
			check(t, err)
			toured[cmd] = true
		}
	}
	for queue := root.Commands(); len(queue) > 0; queue = slices.Concat(queue[1:], queue[0].Commands()) {
		cmd := queue[0]
		if isGroup := cmd.HasSubCommands() && cmd.Flags().Lookup("output") == nil; !isGroup && !toured[cmd] {
			t.Errorf("add %q to the command lines of a tour", cmd.CommandPath())
		}
	}
}

// An object is any Kubernetes object, open to edits.
type object = map[string]any

// A content is what a snapshot holds. It is a Writer for one goroutine.
type content struct {
	manifest snapshot.Manifest
	objects  []object
	files    []snapshot.File
}

func (c *content) WriteObject(o snapshot.Object) error {
	// A few of what every cluster has by the dozen will do.
	const enough = 3
	common := slices.Contains([]string{
		"APIService", "ClusterRole", "ClusterRoleBinding", "FlowSchema", "IPAddress", "PriorityLevelConfiguration", "Role", "RoleBinding",
	}, o.Kind) || o.Kind == "Event" && o.Get("type").Str == "Normal"
	if n := len(c.objects); common && n >= enough && c.objects[n-enough]["kind"] == o.Kind {
		return nil
	}
	c.objects = append(c.objects, nil)
	return json.Unmarshal(o.JSON, &c.objects[len(c.objects)-1])
}

func (c *content) WriteFile(f snapshot.File) error {
	if !strings.HasPrefix(f.Name, snapshot.OpenAPIDir) || strings.Contains(f.Name, "/apps/") {
		c.files = append(c.files, f)
	}
	return nil
}

func readContent(t *testing.T, source string) *content {
	t.Helper()
	c := new(content)
	manifest, err := snapshot.Copy(build.FromPath(t, source), snapshot.Slice{})(t.Context(), c)
	check(t, err)
	c.manifest = *manifest
	return c
}

// source leaves out what is too damaged to be an object.
func (c *content) source(_ context.Context, w snapshot.Writer) (*snapshot.Manifest, error) {
	for _, item := range c.objects {
		if o, err := toObject(item); err != nil {
			continue
		} else if err := w.WriteObject(o); err != nil {
			return nil, err
		}
	}
	for _, f := range c.files {
		if err := w.WriteFile(f); err != nil {
			return nil, err
		}
	}
	manifest := c.manifest
	return &manifest, nil
}

func toObject(item object) (snapshot.Object, error) {
	data, err := json.Marshal(item)
	if err != nil {
		return snapshot.Object{}, err
	}
	return snapshot.NewObject(data, snapshot.PodKind.WithVersion(""))
}

// refs names the objects for which keep is true.
func (c *content) refs(keep func(snapshot.Object) bool) (refs []snapshot.Ref) {
	for _, item := range c.objects {
		if o, err := toObject(item); err == nil && keep(o) {
			refs = append(refs, o.Ref)
		}
	}
	return refs
}

// A run is one command line, and what came of it.
type run struct {
	line, format   string
	args           []string
	stdout, stderr string
	status         int
}

// A tour runs every command on one snapshot.
type tour struct {
	t *testing.T
	// inputs holds the snapshot as it was given, and home all that cmt writes.
	inputs, home string
	types        string
	// inspect sees each run, and midway is called while one writes its result.
	inspect func(run)
	midway  func()
	runs    int
	// answered holds the lines and formats that were run, true once one has not ended in an error.
	answered map[string]bool
}

func newTour(t *testing.T, before, after *content) *tour {
	t.Helper()
	r := &tour{t: t, inputs: t.TempDir(), home: t.TempDir(), inspect: func(run) {}, midway: func() {}, answered: map[string]bool{}}
	for _, variable := range []string{"HOME", "TMPDIR", "XDG_CACHE_HOME", "XDG_CONFIG_HOME"} {
		t.Setenv(variable, r.home)
	}
	t.Setenv("CMT_REDACTION_KEY", "the key of the tours")
	t.Setenv("GORACE", "atexit_sleep_ms=0")

	list, err := json.Marshal(object{"apiVersion": "v1", "kind": "List", "items": after.objects})
	check(t, err)
	check(t, os.WriteFile(filepath.Join(r.inputs, "list.json"), list, 0o600))
	const pack = "rules: [{name: lost, when: {log: is lost}, message: '{line}', samples: [an evil shard is lost]}]"
	check(t, os.WriteFile(filepath.Join(r.inputs, "pack.yaml"), []byte(pack), 0o600))
	for i, c := range []*content{before, after} {
		tarball := filepath.Join(r.inputs, fmt.Sprint(i, ".tar.zst"))
		saved, err := store.Save(t.Context(), tarball, c.source)
		check(t, err)
		if result := r.cmt("import", tarball, filepath.Join(r.home, "tour.db"), "--force"); result.status != exitDone {
			t.Fatal(result.stderr)
		}
		var types []string
		for _, kind := range saved.Manifest.Kinds {
			if before.manifest.Count(kind.GroupKind()) > 0 {
				types = append(types, kind.GroupKind().String())
			}
		}
		r.types = strings.Join(types, ",")
	}
	return r
}

// visit runs the lines for the snapshot, and those for each of the objects.
func (r *tour) visit(objects []snapshot.Ref) {
	for _, ref := range objects {
		lines := objectLines
		switch ref.Kind {
		case "Deployment", "StatefulSet", "DaemonSet":
			lines = slices.Concat(lines, workloadLines)
		case "Node":
			lines = slices.Concat(lines, nodeLines)
		}
		for _, line := range lines {
			r.inEachFormat(line, ref)
		}
	}
	for _, line := range snapshotLines {
		r.inEachFormat(line, snapshot.Ref{})
	}
}

// inEachFormat runs a line in each format in which it has not yet answered, or else in one.
func (r *tour) inEachFormat(line string, ref snapshot.Ref) {
	all := formatsOf(r.t, line)
	if ref.Name != "" { // cluster-insight's formats are of a whole cluster.
		all = slices.DeleteFunc(slices.Clone(all), func(format string) bool { return strings.HasPrefix(format, "context-") })
	}
	formats := slices.DeleteFunc(slices.Clone(all), func(format string) bool { return r.answered[line+" -o "+format] })
	if len(formats) == 0 {
		formats = []string{all[r.runs%len(all)]}
	}
	for _, format := range formats {
		args := r.arguments(line, ref)
		if format != "" {
			args = append(args, "-o", format)
		}
		result := r.cmt(args...)
		result.line, result.format = line, format
		if key := line + " -o " + format; !r.answered[key] {
			r.answered[key] = result.status != exitError
		}
		r.inspect(result)
	}
}

// checkAnswered guards against a tour that meets nothing but error messages.
func (r *tour) checkAnswered() {
	for line, answered := range r.answered {
		if !answered {
			r.t.Errorf("cmt %s always ended in an error", line)
		}
	}
}

func formatsOf(t *testing.T, line string) []string {
	t.Helper()
	cmd, _, err := new(app).rootCommand().Find(strings.Fields(line))
	check(t, err)
	flag := cmd.Flags().Lookup("output")
	if flag == nil {
		return []string{""}
	}
	if formats, ok := flag.Value.(choice); ok {
		return formats.allowed
	}
	return []string{"", "wide", "name", "json", "yaml", "csv", "jsonpath={..name}", "custom-columns=A:.metadata.name,B:..message", "go-template={{.}}"}
}

func (r *tour) arguments(line string, ref snapshot.Ref) (args []string) {
	for word := range strings.FieldsSeq(line) {
		switch {
		case strings.HasPrefix(word, "DB"):
			word = filepath.Join(r.home, "tour.db") + word[len("DB"):]
		case strings.HasPrefix(word, "NEW"):
			word = filepath.Join(r.home, fmt.Sprint(r.runs, word))
		case word == "LIST":
			word = filepath.Join(r.inputs, "list.json")
		case word == "PACK":
			word = filepath.Join(r.inputs, "pack.yaml")
		case word == "TYPES":
			word = r.types
		case word == "QUERY":
			word = "SELECT * FROM objects"
		case word == "OBJECT":
			word = ref.GroupKind().String() + "/" + ref.Name
		}
		args = append(args, word)
	}
	if ref.Namespace != "" {
		args = append(args, "--namespace="+ref.Namespace)
	}
	return args
}

// cmt runs a command line, and fails the test if that panics or hangs.
func (r *tour) cmt(args ...string) run {
	r.runs++
	const patience = 3 * time.Minute
	hung := time.AfterFunc(patience, func() {
		_ = pprof.Lookup("goroutine").WriteTo(os.Stderr, 1)
		panic(fmt.Sprintf("%s: cmt %q hangs", r.t.Name(), args))
	})
	defer hung.Stop()
	defer func() {
		if failure := recover(); failure != nil {
			r.t.Errorf("cmt %q: panic: %v\n%s", args, failure, debug.Stack())
		}
	}()
	var stdout, stderr bytes.Buffer
	var status int
	if args[0] == "shell" { // It hands the process's own streams to its child.
		cmd := exec.CommandContext(r.t.Context(), "cmt", args...)
		cmd.Stdout, cmd.Stderr = &stdout, &stderr
		_ = cmd.Run() // The status tells.
		status = cmd.ProcessState.ExitCode()
	} else {
		status = r.inProcess(args, &stdout, &stderr)
	}
	if strings.Contains(stderr.String(), "panic") {
		r.t.Errorf("cmt %q: %s", args, &stderr)
	}
	return run{args: args, stdout: stdout.String(), stderr: stderr.String(), status: status}
}

func (r *tour) inProcess(args []string, stdout, stderr io.Writer) int {
	ctx, cancel := context.WithCancel(r.t.Context())
	defer cancel()
	watched := writerFunc(func(data []byte) (int, error) {
		if r.midway(); args[0] == "serve" {
			cancel() // It has announced itself, and would now wait for Ctrl-C.
		}
		return stdout.Write(data)
	})
	a := &app{stdin: strings.NewReader(""), buffer: bufio.NewWriter(watched), status: newStatusLine(term.Screen{Writer: stderr})}
	a.out.Writer = a.buffer
	return a.execute(ctx, append([]string{"cmt"}, args...))
}

type writerFunc func([]byte) (int, error)

func (f writerFunc) Write(data []byte) (int, error) { return f(data) }

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
