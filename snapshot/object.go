package snapshot

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unsafe"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	jsonv1 "github.com/go-json-experiment/json/v1"
	"github.com/tidwall/gjson"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"cmt/snapshot/skim"
)

// An Object is one Kubernetes object, as valid JSON on a single line that
// holds its apiVersion and kind. Nothing may write to those bytes.
type Object struct {
	Ref
	JSON []byte
}

// Tolerant holds the options for reading JSON from a cluster or a bundle, in
// which a repeated key or a stray byte must not cost an object.
var Tolerant = json.JoinOptions(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))

// NewObject makes an Object of data, which must be valid JSON and is not kept.
// The items of a typed list name no type; they are given itemType.
func NewObject(data []byte, itemType schema.GroupVersionKind) (Object, error) {
	body, err := singleLine(data)
	if err != nil {
		return Object{}, err
	}
	if len(body) == 0 || body[0] != '{' {
		return Object{}, errors.New("not a JSON object")
	}
	o := Object{JSON: body}
	o.Ref = Ref{
		APIVersion: o.Get("apiVersion").Str, Kind: o.Get("kind").Str,
		Namespace: o.Get("metadata.namespace").String(), Name: o.Get("metadata.name").String(),
	}
	if o.Name == "" {
		return Object{}, errors.New("object has no metadata.name")
	}
	if o.Kind == "" {
		o.Kind, err = o.fill("kind", itemType.Kind)
	}
	if o.APIVersion == "" && err == nil {
		o.APIVersion, err = o.fill("apiVersion", itemType.GroupVersion().String())
	}
	if err != nil {
		return Object{}, err
	}
	return o, nil
}

// singleLine copies data, and compacts it unless it is on one line already, as
// the API server's output is.
func singleLine(data []byte) ([]byte, error) {
	data = bytes.TrimSpace(data)
	if !bytes.ContainsRune(data, '\n') {
		return bytes.Clone(data), nil
	}
	return jsontext.AppendFormat(nil, data, Tolerant, jsontext.PreserveRawStrings(true))
}

// fill sets a top-level field that is absent or empty to fallback.
func (o *Object) fill(key, fallback string) (string, error) {
	if fallback == "" {
		return "", fmt.Errorf("object %q has no %s", o.Name, key)
	}
	value, err := jsontext.AppendQuote(nil, fallback)
	if err != nil {
		return "", fmt.Errorf("%s of object %q: %w", key, o.Name, err)
	}
	if found := o.Get(key); found.Exists() {
		o.JSON = slices.Concat(o.JSON[:found.Index], value, o.JSON[found.Index+len(found.Raw):])
	} else {
		o.JSON = slices.Concat(fmt.Appendf(nil, "{%q:%s,", key, value), o.JSON[1:])
	}
	return fallback, nil
}

// Get returns the value at a gjson path, such as "spec.replicas". An object or
// an array shares o's memory; a scalar is copied, so that it won't keep o alive.
func (o Object) Get(path string) gjson.Result {
	found := gjson.Get(o.text(), path)
	if found.Type != gjson.JSON {
		found.Raw, found.Str = strings.Clone(found.Raw), strings.Clone(found.Str)
	}
	return found
}

// Value returns all of o, sharing its memory.
func (o Object) Value() gjson.Result { return gjson.Parse(o.text()) }

// Skim returns a cursor before o, whose results share its memory.
func (o Object) Skim() skim.Cursor { return skim.Over(o.text()) }

func (o Object) text() string { return unsafe.String(unsafe.SliceData(o.JSON), len(o.JSON)) }

// A Borrowed is an object in a buffer that will be filled again, as
// [Reader.Scan] does. Unlike an [Object], it gives out only copies.
type Borrowed struct {
	Ref
	buffer []byte
}

// Borrow returns the object that is in buffer for now.
func Borrow(ref Ref, buffer []byte) Borrowed { return Borrowed{ref, buffer} }

// Object returns a copy of all of b.
func (b Borrowed) Object() Object { return Object{Ref: b.Ref, JSON: bytes.Clone(b.buffer)} }

// Get returns a copy of the value at a gjson path.
func (b Borrowed) Get(path string) gjson.Result { return gjson.GetBytes(b.buffer, path) }

// Contains reports whether the JSON has one of the texts in it, as it is written there.
func (b Borrowed) Contains(texts ...string) bool {
	return slices.ContainsFunc(texts, func(text string) bool { return bytes.Contains(b.buffer, []byte(text)) })
}

// Match runs a quick test on the JSON, such as a search, which must not keep it.
func (b Borrowed) Match(test func(json []byte) bool) bool { return test(b.buffer) }

var decoding = json.JoinOptions(Tolerant, json.WithUnmarshalers(json.UnmarshalFunc(decodeQuantity)))

// mending also reads a count that is written as a string.
var mending = json.JoinOptions(Tolerant, jsonv1.ReportErrorsWithLegacySemantics(true),
	json.WithUnmarshalers(json.JoinUnmarshalers(
		json.UnmarshalFunc(decodeQuantity),
		json.UnmarshalFunc(decodeCount[int32]),
		json.UnmarshalFunc(decodeCount[int64]),
	)))

func decodeCount[N int32 | int64](raw []byte, count *N) error {
	if n := gjson.ParseBytes(raw).Int(); int64(N(n)) == n {
		*count = N(n)
	}
	return nil
}

// Decode reads o into a new T. A field that doesn't fit its type is left at
// its zero value: other tools mask and rewrite values, and one bad field must
// not lose the object.
func Decode[T any](o Object) *T {
	v := new(T)
	if json.Unmarshal(o.JSON, v, decoding) == nil {
		return v
	}
	// The slower legacy mode carries on past such fields, and then reports the
	// first of them.
	v = new(T)
	_ = json.Unmarshal(o.JSON, v, mending)
	return v
}
