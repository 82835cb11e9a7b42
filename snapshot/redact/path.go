package redact

import (
	"errors"
	"strings"

	"cmt/snapshot"
)

// An order is what a path asks for. Where two name one field, the greater wins.
type order uint8

const (
	noOrder order = iota
	keepAll
	removeAll
)

// A pathRule is a path, or the part of it that is still to be followed.
type pathRule struct {
	kind  string
	steps []string
	order order
}

// parsePath splits a path into keys. A path passes through lists, so "[*]"
// adds nothing.
func parsePath(path string) ([]string, error) {
	var steps []string
	for rest := strings.TrimPrefix(path, "$"); rest != ""; {
		var step string
		switch {
		case strings.HasPrefix(rest, "[*]"), strings.HasPrefix(rest, "[]"):
			_, rest, _ = strings.Cut(rest, "]")
			continue
		case strings.HasPrefix(rest, "['"), strings.HasPrefix(rest, `["`):
			var closed bool
			if step, rest, closed = strings.Cut(rest[2:], rest[1:2]+"]"); !closed {
				return nil, errors.New("a bracket is not closed")
			}
		case rest[0] == '[':
			return nil, errors.New("brackets hold * or a quoted key")
		default:
			step, rest = cutKey(strings.TrimPrefix(rest, "."))
		}
		if step == "" {
			return nil, errors.New("a key is empty")
		}
		steps = append(steps, step)
	}
	if len(steps) == 0 {
		return nil, errors.New("the path is empty")
	}
	return steps, nil
}

// cutKey splits off a bare key, in which a dot is escaped as kubectl does it.
func cutKey(path string) (key, rest string) {
	end := 0
	for end < len(path) && path[end] != '.' && path[end] != '[' {
		if strings.HasPrefix(path[end:], `\.`) {
			end++
		}
		end++
	}
	return strings.ReplaceAll(path[:end], `\.`, "."), path[end:]
}

// builtinPaths are credentials that neither their name nor their shape gives away.
var builtinPaths = []pathRule{
	{"Route", []string{"spec", "tls", "key"}, removeAll},
	{"OAuthClient", []string{"secret"}, removeAll},
	{"OAuthClient", []string{"additionalSecrets"}, removeAll},
	{"BuildConfig", []string{"spec", "triggers", "*", "secret"}, removeAll},
	{"Build", []string{"spec", "triggeredBy", "*", "secret"}, removeAll},
}

// appendPathsFor appends those of all that start at an object of the given type.
func appendPathsFor(paths, all []pathRule, apiVersion, kind string) []pathRule {
	for _, p := range all {
		name, group, qualified := strings.Cut(p.kind, ".")
		if p.kind == "" || strings.EqualFold(name, kind) &&
			(!qualified || snapshot.Ref{APIVersion: apiVersion, Kind: kind}.GroupKind().Group == group) {
			paths = append(paths, p)
		}
	}
	return paths
}

// follow steps into the field key. It returns the paths that lead further, and
// the order of any that ends there.
func follow(paths []pathRule, key string) (further []pathRule, order order) {
	for _, p := range paths {
		switch {
		case p.steps[0] != key && p.steps[0] != "*":
		case len(p.steps) == 1:
			order = max(order, p.order)
		default:
			p.steps = p.steps[1:]
			further = append(further, p)
		}
	}
	return further, order
}
