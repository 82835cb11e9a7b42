package decode

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/tidwall/gjson"

	"cmt/snapshot/bundle/internal/limit"
)

// A yamlDocument is read line by line. In block style, indentation alone shows
// where each top-level key and each item begins, so nothing is parsed here.
type yamlDocument struct {
	*decoder
	list *listReader
	// margin is the indentation of the whole document, which is taken off.
	margin int
	keys   []string
	// text is the document so far; text[itemsFrom:itemsTo] are its entries,
	// which are dropped from it once the list is long.
	text               []byte
	itemsFrom, itemsTo int
	// aside holds lines at the margin that are no YAML. They are terminal
	// output, unless the document goes on after them.
	aside []byte

	inItems     bool
	entry       []byte
	entryLine   int
	entryIndent int
	anchors     anchors
}

func (d *decoder) yamlDocument(margin int) error {
	list := &listReader{decoder: d, List: List{Line: d.in.line}}
	doc := &yamlDocument{decoder: d, margin: margin, list: list, anchors: anchors{}}
	for {
		d.in.skipPrefix(byteOrderMark)
		if len(d.in.peek(1)) == 0 || len(doc.text) > 0 && doc.atOtherDocument() {
			return doc.finish()
		}
		raw, err := d.peekLine()
		if err != nil {
			return err
		}
		line := bytes.TrimRight(raw, "\r\n\x00\x1a")
		size, outside := len(raw), indentOf(line) < margin && isContent(line)
		line = line[min(margin, indentOf(line)):]
		if outside || d.in.line > doc.list.Line && d.interrupts(line) {
			return doc.finish()
		}
		taken, err := doc.take(line)
		if err != nil {
			return err
		}
		if !taken {
			return doc.finish()
		}
		d.in.advance(size)
	}
}

func (doc *yamlDocument) atOtherDocument() bool {
	window := doc.in.peek(len(logStart))
	if window[0] == ' ' {
		return doc.margin > 0 && isMarker(window[min(doc.margin, indentOf(window)):], "---")
	}
	if isMarker(window, "---") || isMarker(window, "...") || hasPrefix(window, logStart) {
		return true
	}
	return !bytes.HasSuffix(doc.text, []byte(":\n")) && doc.atJSON("")
}

// take adds a line, or reports that it belongs to the next document.
func (doc *yamlDocument) take(line []byte) (bool, error) {
	indent := indentOf(line)
	switch {
	case !isContent(line):
		return true, doc.add(line)
	case indent > 0 || isEntry(line) || bytes.ContainsAny(line[:1], "]}?:"):
		return true, doc.takeNested(line, indent)
	case yamlKey(line) == "" || isKubectlMessage(line):
		if !isKubectlMessage(line) {
			doc.aside = append(append(doc.aside, line...), '\n')
		}
		if int64(len(doc.aside)) > doc.Limits.ObjectBytes {
			return false, nil
		}
		return true, doc.handler.Stray(doc.in.line, line)
	}
	return doc.takeKey(bytes.Clone(line))
}

// takeAside adds the lines that were set aside, for the parser to judge.
func (doc *yamlDocument) takeAside() error {
	for line := range bytes.Lines(doc.aside) {
		if err := doc.add(bytes.TrimSuffix(line, []byte("\n"))); err != nil {
			return err
		}
	}
	doc.aside = nil
	return nil
}

func (doc *yamlDocument) takeNested(line []byte, indent int) error {
	if err := doc.takeAside(); err != nil {
		return err
	}
	if isEntry(line[indent:]) {
		if len(doc.text) == 0 {
			doc.list.Bare, doc.inItems = true, true
		}
		if doc.inItems && (doc.entry == nil || indent == doc.entryIndent) {
			if err := doc.endEntry(); err != nil {
				return err
			}
			doc.entry, doc.entryLine, doc.entryIndent = []byte{}, doc.in.line, indent
		}
	} else if doc.entry == nil {
		doc.inItems = false
	}
	return doc.add(line)
}

func (doc *yamlDocument) takeKey(line []byte) (bool, error) {
	key := itemsKey(yamlKey(line))
	if doc.list.Bare && key == "kind" && bytes.HasSuffix(line, []byte("List")) {
		doc.list.Bare, doc.list.Broken, doc.keys = false, true, []string{"items"}
		if err := doc.handler.Fault(Fault{doc.list.Line, "the start of this list is missing", true}); err != nil {
			return false, err
		}
	}
	if doc.list.Bare || doc.aside != nil && !plausible(doc.text) || doc.restartsAt(key) {
		return false, nil
	}
	if err := cmp.Or(doc.takeAside(), doc.endEntry()); err != nil {
		return false, err
	}
	doc.inItems = false
	if len(doc.keys) < mostKeys {
		doc.keys = append(doc.keys, key)
	}
	if key == "items" && doc.itemsTo == 0 {
		_, _ = doc.readHeader(doc.text) // it is read again when it is whole
		doc.anchors.resolve(asEntry(doc.text), doc.Options)
		doc.inItems = true
		if value := valueOn(line); isContent(value) && value[0] != '&' {
			doc.inItems = false
		}
		err := doc.add(line)
		doc.itemsFrom, doc.itemsTo = len(doc.text), len(doc.text)
		return true, err
	}
	return true, doc.add(line)
}

// mostKeys is more top-level keys than any object has.
const mostKeys = 64

// restartsAt reports whether key begins another object, as it does where the
// output of two commands was joined with no "---". A key that is merely
// repeated has no second metadata or items after it.
func (doc *yamlDocument) restartsAt(key string) bool {
	if !slices.Contains(doc.keys, "metadata") && !slices.Contains(doc.keys, "items") || len(doc.keys) == mostKeys {
		return false
	}
	// Keys that sort before apiVersion come first in kubectl's output.
	if key > "apiVersion" && key != "kind" || key == "kind" && !slices.Contains(doc.keys, key) {
		return false
	}
	var typed, bodied bool
	seen := 0
	for line := range bytes.Lines(doc.in.peek(largestObject)) {
		line = line[min(doc.margin, indentOf(line)):]
		next := yamlKey(line)
		if next == key {
			seen++
		}
		if isMarker(line, "---") || seen > 1 {
			break
		}
		typed = typed || next == "apiVersion" && slices.Contains(doc.keys, next) ||
			next == "kind" && slices.Contains(doc.keys, next)
		if bodied = bodied || next == "metadata" || next == "items"; typed && bodied {
			return true
		}
	}
	return false
}

func (doc *yamlDocument) add(line []byte) error {
	if doc.entry != nil {
		doc.entry = append(append(doc.entry, line[min(doc.entryIndent, indentOf(line)):]...), '\n')
	}
	if doc.entry == nil || !doc.list.long {
		doc.text = append(append(doc.text, line...), '\n')
	}
	if doc.entry != nil {
		doc.itemsTo = len(doc.text)
	}
	if int64(max(len(doc.entry), len(doc.text)-(doc.itemsTo-doc.itemsFrom))) > doc.Limits.ObjectBytes {
		return doc.tooLarge(doc.text)
	}
	return nil
}

func (doc *yamlDocument) endEntry() error {
	if doc.entry == nil {
		return nil
	}
	item := Item{Line: doc.entryLine, Text: doc.entry, Syntax: yamlEntry}
	if borrowed := doc.anchors.resolve(doc.entry, doc.Options); borrowed != nil {
		item.Text, item.Borrowed = slices.Concat(borrowed, doc.entry), bytes.Count(borrowed, []byte("\n"))
	}
	doc.entry = nil
	if int64(len(item.Text)) > doc.Limits.ObjectBytes {
		return doc.tooLarge(item.Text)
	}
	return doc.list.add(item)
}

// readHeader takes the list's type and metadata from text, and returns all of
// it as JSON.
func (doc *yamlDocument) readHeader(text []byte) (gjson.Result, error) {
	data, err := Item{Line: doc.list.Line, Text: text, Syntax: yamlMapping}.JSON(doc.Options)
	header := gjson.ParseBytes(data)
	for key, value := range header.ForEach {
		doc.list.set(key.Str, value)
	}
	return header, err
}

func (doc *yamlDocument) finish() error {
	atEnd := len(doc.in.peek(1)) == 0
	if !doc.list.Bare && !slices.Contains(doc.keys, "items") {
		if atEnd && doc.in.broken() {
			return doc.cutOff(doc.text)
		}
		return doc.emit(Item{Line: doc.list.Line, Text: doc.text, Syntax: yamlMapping}, nil)
	}
	// YAML has no closing bracket to miss, but kubectl's lists end in their kind.
	lacksKind := slices.Contains(doc.keys, "apiVersion") && !slices.Contains(doc.keys, "kind")
	if atEnd && doc.inItems && (lacksKind || doc.in.broken()) {
		if len(doc.aside) > 0 && hasPrefix([]byte("kind"), string(bytes.TrimSpace(doc.aside))) {
			if err := doc.endEntry(); err != nil {
				return err
			}
		}
		return doc.list.breakOff(doc.entry)
	}
	if err := doc.endEntry(); err != nil {
		return err
	}
	if doc.list.Bare {
		return doc.list.finish()
	}
	return doc.finishList()
}

func (doc *yamlDocument) finishList() error {
	whole := Item{Line: doc.list.Line, Text: doc.text, Syntax: yamlMapping}
	header, err := doc.readHeader(slices.Concat(doc.text[:doc.itemsFrom], doc.text[doc.itemsTo:]))
	items := header.Get("items")
	if !items.Exists() {
		items = header.Get("Items")
	}
	switch {
	case limit.Exceeded(err):
		return err
	case doc.list.isObject(),
		doc.itemsFrom == doc.itemsTo && (err != nil || !items.IsArray() && items.Type != gjson.Null):
		return doc.emit(whole, nil)
	case err != nil:
		doc.list.Broken = true
		fault := Fault{doc.list.Line, "not valid YAML around the items of this list", plausible(doc.text)}
		if err := doc.handler.Fault(fault); err != nil {
			return err
		}
	}
	// Items in flow style were not split off, and have just been converted.
	for _, item := range items.Array() {
		if err := doc.list.add(jsonItem(doc.list.Line, []byte(item.Raw), true)); err != nil {
			return err
		}
	}
	return doc.list.finish()
}
