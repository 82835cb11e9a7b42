package decode

import (
	"bytes"
	"slices"
	"strings"

	yamlnode "go.yaml.in/yaml/v3"

	"cmt/snapshot/bundle/internal/plainyaml"
)

// references returns the names that follow sign in YAML: anchors for '&', and
// aliases for '*'. Text within a string can add some that are neither.
func references(text []byte, sign byte) []string {
	var names []string
	for at := 0; ; at++ {
		i := bytes.IndexByte(text[at:], sign)
		if i < 0 {
			return names
		}
		at += i
		end := at + 1
		for end < len(text) && isNameByte(text[end]) && text[end] != '/' && text[end] != '.' {
			end++
		}
		before := bytes.TrimRight(text[:at], " ")
		if end > at+1 && (len(before) == 0 || strings.IndexByte(":-[{,\n", before[len(before)-1]) >= 0) {
			names = append(names, string(text[at+1:end]))
		}
	}
}

// anchors holds the values that a list has anchored so far, with their own aliases
// expanded. It lets the entries be converted one by one, though an alias in one may
// refer to an anchor in another.
type anchors map[string]*yamlnode.Node

// resolve returns the text that must be put in front of entry for its aliases,
// and takes note of its anchors.
func (a anchors) resolve(entry []byte, opts Options) (borrowed []byte) {
	names := references(entry, '&')
	if len(a) == 0 && len(names) == 0 {
		return nil
	}
	aliases := references(entry, '*')
	if len(aliases)+len(names) == 0 {
		return nil
	}
	if _, isPlain := plainyaml.ToJSON(entry); isPlain {
		return nil // The signs are all within strings.
	}
	borrowed = a.define(aliases)
	if len(names) == 0 {
		return borrowed
	}
	root, err := parseTree(guardMasks(slices.Concat(borrowed, entry)), opts.Limits)
	if err != nil {
		// An alias to what was lost must not get an older value of that name.
		for _, name := range names {
			delete(a, name)
		}
		return borrowed
	}
	quoteText(root, opts.YAML12, opts.YAML12)
	a.collect(root)
	return borrowed
}

// define returns an entry for each of the names that is an anchor.
func (a anchors) define(names []string) (entries []byte) {
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		if a[name] == nil {
			continue
		}
		value := *a[name]
		value.Anchor = name
		text, _ := yamlnode.Marshal([]*yamlnode.Node{&value}) // With no text, the alias is reported.
		entries = append(entries, text...)
	}
	return entries
}

// collect moves the anchors out of a tree, and puts their values in place of the aliases.
func (a anchors) collect(n *yamlnode.Node) {
	n.Value = strings.ReplaceAll(n.Value, maskGuard+"***", "***")
	for i, child := range n.Content {
		// An alias within its own anchor stays, for the conversion to refuse.
		if child.Kind == yamlnode.AliasNode && child.Alias.Anchor == "" {
			n.Content[i] = child.Alias
		} else {
			a.collect(child)
		}
	}
	if n.Anchor != "" {
		a[n.Anchor], n.Anchor = n, ""
	}
}

// asEntry turns a mapping into an entry of a sequence.
func asEntry(mapping []byte) []byte {
	entry := []byte("-\n")
	for line := range bytes.Lines(mapping) {
		entry = append(append(entry, ' '), line...)
	}
	return entry
}
