package cli

import (
	"encoding/csv"
	"encoding/json"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	markdownhtml "github.com/yuin/goldmark/renderer/html"
	"golang.org/x/net/html"
	"sigs.k8s.io/yaml"

	"cmt/snapshot"
)

// Wherever one of these gets out of the text that holds it, "evil" ends up as
// an element, an attribute, a link, a statement or the start of a line.
const (
	hostileName = "=evil\x1b[31m\x1b]0;evil\a\u009b\u202e\r\nevil-line\"' evil=1 <evil>&evil;[evil](evil)*evil*`evil`|$(evil);\\\"];evil"
	hostileText = hostileName + "</script></style></title>]]>--><evil/> www.evil.com http://evil.com \uffff\n```\n<evil>\x00\b"
)

// TestTextStaysText plants hostile text in names, labels, annotations, messages
// and logs, and reads every output as the program that it is meant for would.
func TestTextStaysText(t *testing.T) {
	before, after := readContent(t, demoSnapshot), readContent(t, demoSnapshot)
	plantText(before, "")
	plantText(after, "changed")
	tour := newTour(t, before, after)
	reached := map[string]bool{}
	tour.inspect = func(r run) {
		format, _, _ := strings.Cut(r.format, "=")
		reached[format] = reached[format] || strings.Contains(r.stdout, "evil")
		err := errors.Join(checkTerminal(r.stdout), checkTerminal(r.stderr), checkFormat(r, format))
		if err != nil {
			t.Errorf("cmt %s -o %s: %v", r.line, r.format, err)
		}
		for _, command := range suggestedCommand.FindAllString(r.stdout+r.stderr, -1) {
			if format == formatText && strings.Contains(command, "evil") {
				reached["shell"] = true
				if err := outsideStrings(`'[^']*'|\\'`, command); err != nil {
					t.Errorf("cmt %s suggests a command with %v", r.line, err)
				}
			}
		}
	}
	seen := map[string]bool{}
	tour.visit(after.refs(func(o snapshot.Object) bool {
		wanted := slices.Contains([]string{"Deployment", "Node", "Pod"}, o.Kind) && strings.HasPrefix(o.Name, hostileName)
		wanted = wanted && !seen[o.Kind] && (o.Kind == "Node" || strings.Contains(o.Name, "gateway"))
		seen[o.Kind] = seen[o.Kind] || wanted
		return wanted
	}))
	tour.checkAnswered()
	for format, hasText := range reached {
		if !hasText {
			t.Errorf("no planted text reached the format %q", format)
		}
	}
	if !reached["shell"] {
		t.Error("no planted text reached a suggested command")
	}
}

var (
	renamed          = regexp.MustCompile(`^(gateway|mailer|mailer-settings|worker-3|payments|gpu-1|thumbnailer|data|Bucket)(-[0-9a-z.-]+)?$`)
	suggestedCommand = regexp.MustCompile(`(?m)\b(cmt|kubectl) [a-z]+ .*$`)
)

// plantText renames objects along with the references to them, and adds to free text.
func plantText(c *content, edition string) {
	rename := func(name string) string {
		if renamed.MatchString(name) {
			return hostileName + name
		}
		return name
	}
	var plant func(key string, value any) any
	plant = func(key string, value any) any {
		switch value := value.(type) {
		case object:
			for key := range value {
				value[key] = plant(key, value[key])
			}
			if key == "labels" || key == "annotations" {
				value[hostileText] = hostileText + edition
			}
		case []any:
			for i := range value {
				value[i] = plant(key, value[i])
			}
		case string:
			if slices.Contains([]string{"message", "image", "manager", "host", "component", "kubeletVersion", "finalizers"}, key) {
				return hostileText + value + edition
			}
			return rename(value)
		}
		return value
	}
	for _, o := range c.objects {
		if o["kind"] == "Event" {
			o["reason"] = hostileName
		}
		plant("", o)
	}
	for i, f := range c.files {
		if log, ok := snapshot.ParseLog(f.Name); ok {
			log.Namespace, log.Pod, log.Container = rename(log.Namespace), rename(log.Pod), rename(log.Container)
			c.files[i] = snapshot.File{Name: log.FileName(), Data: fmt.Appendf(nil, "%sfatal error: %s\xff\n", f.Data, hostileText)}
		}
	}
	m := &c.manifest
	m.Name, m.Cluster.Name, m.Cluster.Context = hostileName+edition, hostileText, hostileText
	m.Problems = append(m.Problems, snapshot.Problem{File: hostileText, Message: hostileText, Damage: true})
	m.Coverage = append(m.Coverage, snapshot.Listing{Group: "example.com", Resource: hostileName, State: snapshot.Failed, Reason: hostileText})
}

var controlCharacter = regexp.MustCompile(`[\x00-\x08\x0b-\x1f\x7f-\x9f\x{202a}-\x{202e}\x{2066}-\x{2069}]`)

func checkTerminal(output string) error {
	if !utf8.ValidString(output) {
		return errors.New("invalid UTF-8")
	}
	return absent(controlCharacter, "a control character", output)
}

func checkFormat(r run, format string) error {
	switch {
	case r.stdout == "":
		return nil
	case format == formatJSON || format == formatContextGraph || format == formatContextResources:
		return json.Unmarshal([]byte(r.stdout), new(any))
	case format == formatDOT || format == formatContextDOT:
		return outsideStrings(`"(\\.|[^"\\\n])*"`, r.stdout)
	case format == formatMermaid:
		return errors.Join(outsideStrings(`"[^"\n]*"`, r.stdout), absent(regexp.MustCompile("[<&*`]evil"), "markup", r.stdout))
	case format == formatSVG || format == formatJUnit:
		return checkXML(r.stdout)
	case format == formatHTML:
		return checkHTML(r.stdout, "style")
	case format == formatMarkdown:
		var page strings.Builder
		renderer := goldmark.New(goldmark.WithExtensions(extension.GFM), goldmark.WithRendererOptions(markdownhtml.WithUnsafe()))
		return errors.Join(renderer.Convert([]byte(r.stdout), &page), checkHTML(page.String(), "a", "em"))
	case format == formatCSV:
		return checkCSV(r.stdout)
	case format == "yaml" || r.args[0] == "rollout" && r.args[1] == "undo":
		return yaml.Unmarshal([]byte(r.stdout), new(any))
	case format == "jsonpath" || format == "go-template" || r.args[0] == "logs" || r.args[0] == "describe":
		return nil // These show text of several lines as such.
	case slices.Contains([]string{"", formatText, formatWide, formatTable, "name", "custom-columns"}, format):
		return absent(regexp.MustCompile(`(?m)^evil-line`), "a forged line", r.stdout)
	}
	return errors.New("this test can't read the format yet")
}

// absent reports the first match of a pattern, with what lies around it.
func absent(pattern *regexp.Regexp, what, text string) error {
	const margin = 80
	if at := pattern.FindStringIndex(text); at != nil {
		return fmt.Errorf("%s in %q", what, text[max(0, at[0]-margin):min(len(text), at[1]+margin)])
	}
	return nil
}

// outsideStrings reports planted text that is not within a language's string literals.
func outsideStrings(literal, text string) error {
	return absent(regexp.MustCompile("evil"), "unquoted text", regexp.MustCompile(literal).ReplaceAllString(text, "_"))
}

func checkCSV(text string) error {
	reader := csv.NewReader(strings.NewReader(text))
	reader.FieldsPerRecord = -1 // Each type has its own table.
	records, err := reader.ReadAll()
	for _, cell := range slices.Concat(records...) {
		if _, notNumber := strconv.ParseFloat(cell, 64); notNumber != nil && strings.IndexAny(strings.TrimSpace(cell), "=+-@") == 0 {
			return fmt.Errorf("the cell %q is a formula", cell)
		}
	}
	return err
}

func checkXML(text string) error {
	for decoder := xml.NewDecoder(strings.NewReader(text)); ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		element, _ := token.(xml.StartElement)
		if element.Name.Local == "evil" || slices.ContainsFunc(element.Attr, func(a xml.Attr) bool { return a.Name.Local == "evil" }) {
			return fmt.Errorf("planted text became %v", element)
		}
	}
}

// checkHTML allows planted text as text, but not in code nor in the given elements.
func checkHTML(text string, barred ...string) error {
	page, err := html.Parse(strings.NewReader(text))
	if err != nil {
		return err
	}
	for node := range page.Descendants() {
		isData := slices.ContainsFunc(node.Parent.Attr, func(a html.Attribute) bool { return a.Key == "type" && strings.HasPrefix(a.Val, "application/") })
		inCode := node.Parent.Data == "script" && !isData || slices.Contains(barred, node.Parent.Data)
		if strings.Contains(node.Data, "evil") && (node.Type != html.TextNode || inCode) {
			return fmt.Errorf("planted text became markup in <%s>: %.200q", node.Parent.Data, node.Data)
		}
		for _, a := range node.Attr {
			isActive := strings.HasPrefix(a.Key, "on") || a.Key == "style" || a.Key == "src" || a.Key == "href" && !strings.HasPrefix(a.Val, "#")
			if strings.Contains(a.Key, "evil") || isActive && strings.Contains(a.Val, "evil") {
				return fmt.Errorf("planted text became the attribute %q of <%s>", a.Key, node.Data)
			}
		}
	}
	return nil
}

func TestClosedPipeEndsQuietly(t *testing.T) {
	for _, prelude := range []string{"", "trap '' PIPE; "} {
		for _, line := range []string{"get $0 pods -o yaml", "analyze $0", "sql $0 'SELECT * FROM objects'", "--help"} {
			reader, writer, err := os.Pipe()
			check(t, err)
			check(t, reader.Close())
			var stderr strings.Builder
			cmd := exec.CommandContext(t.Context(), "sh", "-c", prelude+"exec cmt "+line, demoSnapshot)
			cmd.Stdout, cmd.Stderr = writer, &stderr
			err = cmd.Run()
			check(t, writer.Close())
			const killed = -1
			if status := cmd.ProcessState.ExitCode(); stderr.Len() > 0 || status != killed && status != exitClosedPipe {
				t.Errorf("%scmt %s: %v: %s", prelude, line, err, &stderr)
			}
		}
	}
}
