package mcpserver

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/google/jsonschema-go/jsonschema"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"cmt/analyze/ask"
	"cmt/report/term"
)

// A tool answers calls whose arguments are an A.
type tool[A arguments] struct {
	name, description string
	// try follows an error that has no hint of its own.
	try string
	// narrow says how to get less, where a reply is long.
	narrow string
	run    func(context.Context, *call, A) error
	// defaults has the values of the arguments that are not given.
	defaults A
}

// arguments are a struct whose tags make a tool's schema.
type arguments interface{ source() string }

// A call is one run of a tool. It prints to out, and gathers what goes above that.
type call struct {
	model
	out     term.Screen
	caveats ask.Caveats
	// ifEmpty is noted if nothing is printed.
	ifEmpty string
}

func (c *call) note(format string, args ...any) {
	c.caveats = append(c.caveats, ask.Caveat{Type: ask.Note, Message: fmt.Sprintf(format, args...)})
}

// keep takes the caveats of an answer, and passes on the error that came with it.
func keep[T any](c *call, answer ask.Answer[T], err error) error {
	c.caveats = append(c.caveats, answer.Caveats...)
	if answer.Incomplete && err == nil {
		c.note("the source lacks something that this answer needs")
	}
	return err
}

// show is keep that also prints the answer: with view, or as its own JSON.
func show[T any](c *call, answer ask.Answer[T], err error, f format, view func(term.Screen, T)) error {
	if err := keep(c, answer, err); err != nil {
		return err
	}
	if f.Output != formatJSON {
		view(c.out, answer.Result)
		return nil
	}
	// What the text has in footnotes lies deep in the JSON, perhaps beyond the first part.
	view(term.Screen{Writer: io.Discard, OnFootnote: c.out.OnFootnote}, answer.Result)
	return term.JSON(c.out, answer)
}

// A hintedError knows what to try.
type hintedError struct {
	error
	try string
}

// add offers a tool. The SDK's typed form would do, but for its errors, which
// have no limit in size and don't say what to try.
func add[A arguments](s *server, t tool[A]) {
	schema, err := schemaOf[A]()
	if err != nil {
		panic(fmt.Sprintf("the arguments of %s: %v", t.name, err))
	}
	about := &mcp.Tool{
		Name: t.name, Description: t.description, InputSchema: schema.Schema(),
		Annotations: &mcp.ToolAnnotations{
			ReadOnlyHint: true, IdempotentHint: true, DestructiveHint: new(false), OpenWorldHint: new(false),
		},
	}
	s.mcp.AddTool(about, func(ctx context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		text, failed := t.answer(ctx, s, schema, request.Params.Arguments)
		return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: text}}, IsError: failed}, nil
	})
}

func schemaOf[A arguments]() (*jsonschema.Resolved, error) {
	schema, err := jsonschema.For[A](&jsonschema.ForOptions{TypeSchemas: map[reflect.Type]*jsonschema.Schema{
		reflect.TypeFor[formatName](): {Type: "string", Enum: []any{"text", string(formatJSON)}},
	}})
	if err != nil {
		return nil, err
	}
	schema.Properties["cursor"] = &jsonschema.Schema{Type: "string", Description: "for the next part of a long reply"}
	return schema.Resolve(nil)
}

// decode checks a call's arguments. Some clients give null or "" for those that are not set.
func (t tool[A]) decode(schema *jsonschema.Resolved, raw []byte) (args A, cursor string, _ error) {
	args = t.defaults
	given := map[string]any{}
	var err error
	if len(raw) > 0 {
		err = json.Unmarshal(raw, &given)
	}
	maps.DeleteFunc(given, func(_ string, value any) bool { return value == nil || value == "" })
	if err = cmp.Or(err, schema.Validate(given)); err == nil {
		raw, _ = json.Marshal(given) // It came from JSON.
		err = json.Unmarshal(raw, &args)
	}
	if err != nil {
		names := slices.Sorted(maps.Keys(schema.Schema().Properties))
		return args, "", hintedError{err, "only these arguments: " + strings.Join(names, ", ")}
	}
	cursor, _ = given["cursor"].(string)
	return args, cursor, nil
}

// answer returns the part of the tool's output that a call asks for, or what went wrong.
func (t tool[A]) answer(
	ctx context.Context, s *server, schema *jsonschema.Resolved, raw []byte,
) (_ string, failed bool) {
	args, text, err := t.decode(schema, raw)
	var at cursor
	if err == nil {
		at, err = parseCursor(text, fmt.Sprintf("%s %#v", t.name, args))
	}
	if err != nil {
		return s.failure(err, t.try, nil), true
	}
	w := s.windows.find(at, s.ReplyBytes)
	if w == nil {
		w = newWindow(at, s.ReplyBytes)
		if err := t.fill(ctx, s, w, args); err != nil {
			return s.failure(err, t.try, w.caveats), true
		}
		s.windows.keep(w)
	}
	return s.part(w, at, cmp.Or(t.narrow, "a namespace")), false
}

// fill runs the tool, until it has printed all that w has room for.
func (t tool[A]) fill(ctx context.Context, s *server, w *window, args A) (err error) {
	c := new(call)
	c.out = term.Screen{Writer: w, OnFootnote: func(text string) { c.note("%s", text) }}
	defer func() {
		w.source, w.caveats = c.String(), c.caveats
		// One question must not end the session.
		if fault := recover(); fault != nil {
			err = hintedError{fmt.Errorf("a fault in cmt: %v", fault), "another tool"}
		}
	}()
	if c.model, err = s.sources.open(ctx, args.source()); err != nil {
		return err
	}
	switch err := t.run(ctx, c, args); {
	case errors.Is(err, errFull):
	case err != nil:
		return err
	case len(w.data) == 0 && w.start > 0:
		return errBadCursor
	case len(w.data) == 0:
		c.note("%s", cmp.Or(c.ifEmpty, "nothing was found"))
	}
	return nil
}
