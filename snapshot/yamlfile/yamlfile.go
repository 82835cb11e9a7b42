// Package yamlfile reads the YAML or JSON that users write for cmt, strictly,
// and gives every mistake its line.
package yamlfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"regexp"
	"slices"
	"sort"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"cmt/snapshot/textfile"
)

// maxSize is far beyond any file written by hand, and catches a snapshot that
// was given in its place.
const maxSize = 4 << 20

// A Node is a value in a file.
type Node struct{ node *yaml.Node }

// Read returns the documents of a file, other than the empty ones.
func Read(r io.Reader) ([]Node, error) { return ReadUpTo(r, maxSize) }

// ReadUpTo is [Read] for a file that a program may have written, of up to limit bytes.
func ReadUpTo(r io.Reader, limit int) ([]Node, error) {
	data, err := io.ReadAll(io.LimitReader(r, int64(limit)+1))
	if err != nil {
		return nil, err
	}
	if len(data) > limit {
		return nil, fmt.Errorf("the file is larger than %d MiB", limit>>20)
	}
	if data, err = textfile.DecodeStrict(data); err != nil {
		return nil, err
	}
	if json.Valid(data) {
		data = withoutJSONEscapes(data)
	}
	var documents []Node
	for decoder := yaml.NewDecoder(bytes.NewReader(data)); ; {
		var document yaml.Node
		err := decoder.Decode(&document)
		if errors.Is(err, io.EOF) {
			return documents, nil
		}
		if err == nil {
			// Decoding finds repeated keys, and aliases that loop or explode.
			err = document.Decode(new(any))
		}
		if err != nil {
			return nil, located(reworded(err), data)
		}
		if root := nodeOf(document.Content[0]); !root.IsNull() {
			documents = append(documents, root)
		}
	}
}

// withoutJSONEscapes respells the strings of valid JSON, since YAML lacks the
// surrogate pairs in which JSON writes an emoji. Lines stay where they are.
func withoutJSONEscapes(data []byte) []byte {
	return regexp.MustCompile(`"(?:[^"\\]|\\.)*"`).ReplaceAllFunc(data, func(quoted []byte) []byte {
		var text string
		_ = json.Unmarshal(quoted, &text) // It is valid.
		return strconv.AppendQuote(nil, text)
	})
}

func reworded(err error) error {
	if several, ok := errors.AsType[*yaml.TypeError](err); ok {
		return errors.New(several.Errors[0])
	}
	return errors.New(strings.TrimPrefix(err.Error(), "yaml: "))
}

// located gives an error of the parser the first line at which the file has it, and the likely cause.
// The parser names no line for the first, and for some errors the one on which the enclosing block began.
func located(err error, data []byte) error {
	if len(data) > maxSize {
		return err
	}
	lines := bytes.SplitAfter(data, []byte{'\n'})
	problem, number := err.Error(), 0
	if _, scanErr := fmt.Sscanf(problem, "line %d:", &number); scanErr == nil {
		_, problem, _ = strings.Cut(problem, ": ")
	}
	ofBlock := problem == "did not find expected key" || problem == "did not find expected '-' indicator"
	if ofBlock || number == 0 {
		number = 1 + sort.Search(len(lines), func(last int) bool { return fails(lines[:last+1], err) })
	}
	if number > len(lines) {
		return err
	}
	switch around := bytes.Join(lines[max(0, number-2):number], nil); {
	case bytes.HasPrefix(lines[number-1], []byte("```")):
		problem += "; remove the Markdown fence"
	case bytes.ContainsRune(around, '\u00a0'):
		problem += "; replace the no-break space on or before this line"
	case ofBlock:
		problem += "; check the indentation, and put quotes around text that begins with { [ or a quote"
	}
	return fmt.Errorf("line %d: %s", number, problem)
}

// fails reports whether parsing some lines gives an error.
func fails(lines [][]byte, err error) bool {
	decoder := yaml.NewDecoder(bytes.NewReader(bytes.Join(lines, nil)))
	for {
		if found := decoder.Decode(new(yaml.Node)); found != nil {
			return reworded(found).Error() == err.Error()
		}
	}
}

func nodeOf(n *yaml.Node) Node {
	if n.Kind == yaml.AliasNode {
		n = n.Alias
	}
	return Node{n}
}

// Line returns the line on which n begins.
func (n Node) Line() int { return n.node.Line }

// Errorf returns an error that begins with n's line.
func (n Node) Errorf(format string, args ...any) error {
	return lineError{line: n.Line(), error: fmt.Errorf(format, args...)}
}

// Place gives an error n's line, unless it is nil or has a line.
func (n Node) Place(err error) error {
	if _, placed := errors.AsType[lineError](err); placed || err == nil {
		return err
	}
	return n.Errorf("%w", err)
}

type lineError struct {
	error
	line int
}

func (e lineError) Error() string { return fmt.Sprintf("line %d: %v", e.line, e.error) }

// IsNull reports whether the value was left out.
func (n Node) IsNull() bool { return n.node.ShortTag() == "!!null" }

// IsList reports whether n is a list.
func (n Node) IsList() bool { return n.node.Kind == yaml.SequenceNode }

// IsMapping reports whether n is a mapping.
func (n Node) IsMapping() bool { return n.node.Kind == yaml.MappingNode }

// Elements returns the elements of a list. Any other value is a list of one.
func (n Node) Elements() []Node {
	if !n.IsList() {
		return []Node{n}
	}
	elements := make([]Node, len(n.node.Content))
	for i, element := range n.node.Content {
		elements[i] = nodeOf(element)
	}
	return elements
}

// A Member is a key of a mapping, with its value.
type Member struct {
	Key   string
	Value Node
	at    Node
}

// Line returns the line of the key.
func (m Member) Line() int { return m.at.Line() }

// Members returns what a mapping holds, merged ("<<") keys included, by line.
func (n Node) Members() ([]Member, error) {
	var values map[string]yaml.Node
	if !n.IsMapping() || n.node.Decode(&values) != nil {
		return nil, errors.New("want a mapping of keys to values")
	}
	keys := map[string]*yaml.Node{}
	for pair := range slices.Chunk(n.node.Content, 2) {
		keys[pair[0].Value] = pair[0]
	}
	var members []Member
	for _, key := range slices.Sorted(maps.Keys(values)) {
		m := Member{Key: key, Value: nodeOf(new(values[key])), at: Node{keys[key]}}
		if keys[key] == nil {
			m.at = m.Value
		}
		members = append(members, m)
	}
	slices.SortStableFunc(members, func(a, b Member) int { return a.at.Line() - b.at.Line() })
	return members, nil
}

// Has reports whether n is a mapping with a key, even one that has no value.
func (n Node) Has(key string) bool {
	members, _ := n.Members()
	return slices.ContainsFunc(members, func(m Member) bool { return m.Key == key })
}

// Fields says how to read the value of each key that a mapping may have.
type Fields map[string]func(Node) error

// Read reads a mapping. A key that is not among fields is an error, and one
// with no value counts as absent.
func (n Node) Read(fields Fields) error {
	members, err := n.Members()
	if err != nil {
		return n.Errorf("want a mapping with the keys %s", fields.keys())
	}
	for _, m := range members {
		read, known := fields[m.Key]
		if !known {
			return m.at.Errorf("unknown key %q; the keys here are %s", m.Key, fields.keys())
		}
		if m.Value.IsNull() {
			continue
		}
		err := read(m.Value)
		if _, placed := errors.AsType[lineError](err); placed {
			return err
		} else if err != nil {
			return m.at.Errorf("%s: %w", m.Key, err)
		}
	}
	return nil
}

// Read reads the mapping n, and so makes f a field of another mapping.
func (f Fields) Read(n Node) error { return n.Read(f) }

func (f Fields) keys() string { return strings.Join(slices.Sorted(maps.Keys(f)), ", ") }
