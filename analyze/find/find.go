// Package find answers "whose is this?" for an address, a UID, an image or any
// other text, by searching every object, log and kept file.
package find

import (
	"context"
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
	corev1 "k8s.io/api/core/v1"

	"cmt/snapshot"
)

// The places of a [Hit], in the order in which they are given.
const (
	// AsOwner is a field that makes the text the object's own: its address,
	// UID, name, host name or image.
	AsOwner  = "owner"
	InObject = "object"
	InEvent  = "event"
	InLog    = "log"
	// InFile is a kept file, such as a node's journal.
	InFile = "file"
)

// A Hit is one occurrence of the text.
type Hit struct {
	Where string `json:"where"`
	// Object is the pod for a log, and for a kept file its node, if that is known.
	Object snapshot.Ref `json:"object,omitzero"`
	// Field is a path that "cmt get -o jsonpath" takes.
	Field     string `json:"field,omitempty"`
	Container string `json:"container,omitempty"`
	Previous  bool   `json:"previous,omitzero"`
	// Node and File say whose a kept file is, and where it lay in the bundle.
	Node string `json:"node,omitempty"`
	File string `json:"file,omitempty"`
	Line int    `json:"line,omitzero"`
	// Value is the line that holds the text, in a log or in the field's value.
	Value string `json:"value"`
	// Excerpt is the part of Value around the text, if that is much less than all.
	Excerpt string `json:"-"`
}

// Text searches the given namespaces, or everything, ignoring letter case.
func Text(ctx context.Context, r snapshot.Reader, text string, namespaces []string) (*Hits, error) {
	if text = strings.TrimSpace(text); text == "" {
		return nil, errors.New("there is no text to find")
	}
	s := search{needle: newNeedle(text)}
	if err := s.searchObjects(ctx, r, namespaces); err != nil {
		return nil, err
	}
	if !slices.ContainsFunc(s.hits, isOwner) {
		owners, err := ownersOfHost(ctx, r, s.text, namespaces)
		if err != nil {
			return nil, err
		}
		s.hits = append(s.hits, owners...)
	}
	order := []string{AsOwner, InObject, InEvent}
	slices.SortStableFunc(s.hits, func(a, b Hit) int {
		return slices.Index(order, a.Where) - slices.Index(order, b.Where)
	})
	hits := &Hits{inObjects: s.hits, needle: s.needle, reader: r}
	return hits, hits.findFirstFile(ctx, namespaces)
}

func isOwner(hit Hit) bool { return hit.Where == AsOwner }

type search struct {
	*needle
	hits []Hit
}

func (s *search) searchObjects(ctx context.Context, r snapshot.Reader, namespaces []string) error {
	for _, kind := range r.Manifest().Kinds {
		for o, err := range snapshot.Objects(ctx, r, snapshot.Query{Kind: kind.GroupKind(), Namespaces: namespaces}, snapshot.Lean) {
			if err != nil {
				return err
			}
			if s.mayOccurIn(o.JSON) {
				s.walk(o, "", gjson.ParseBytes(o.JSON))
			}
		}
	}
	return nil
}

func (s *search) walk(object snapshot.Object, path string, value gjson.Result) {
	if path == snapshot.PartialKey+".shows" {
		return
	}
	if value.Type != gjson.JSON {
		s.check(object, path, value.String())
		return
	}
	for key, member := range value.ForEach {
		if value.IsArray() {
			s.walk(object, path+"["+strconv.Itoa(int(key.Num))+"]", member)
			continue
		}
		before := len(s.hits)
		s.walk(object, child(path, key.Str), member)
		// Keys are data in maps of text, such as labels and a ConfigMap's.
		if member.Type == gjson.String && len(s.hits) == before && dataMap.MatchString(path) {
			s.check(object, child(path, key.Str), key.Str)
		}
	}
}

var (
	plainKey = regexp.MustCompile(`^[A-Za-z_][\w-]*$`)
	dataMap  = regexp.MustCompile(`(?i)(labels|annotations|data|selector)$`)
	// ownField matches the fields that say what an object is called or is.
	ownField = regexp.MustCompile(`^(metadata\.(uid|name)|status\.podIPs?(\[\d+\]\.ip)?|spec\.(clusterIPs?|externalIPs|podCIDRs?)(\[\d+\])?` +
		`|status\.(addresses|loadBalancer\.ingress)\[\d+\]\.(address|value|ip|hostname)|spec\.(providerID|host|hostnames\[\d+\]|rules\[\d+\]\.host)` +
		`|(spec|status)\.\w*[cC]ontainer(s|Statuses)\[\d+\]\.(image|imageID|containerID))$`)
)

func child(path, key string) string {
	switch {
	case !plainKey.MatchString(key):
		return path + "['" + strings.NewReplacer(`\`, `\\`, `'`, `\'`).Replace(key) + "']"
	case path == "":
		return key
	}
	return path + "." + key
}

func (s *search) check(object snapshot.Object, path, value string) {
	line, excerpt, found := s.lineOf(value)
	if !found {
		return
	}
	hit := Hit{Where: InObject, Object: object.Ref, Field: path, Value: line, Excerpt: excerpt}
	switch {
	case object.GroupKind() == snapshot.EventKind:
		hit.Where = InEvent
	case strings.HasPrefix(path, "status.podIP") && !holdsAddress(object):
	case ownField.MatchString(path) && (path != "metadata.name" || strings.EqualFold(value, s.text)):
		hit.Where = AsOwner
	}
	s.hits = append(s.hits, hit)
}

// holdsAddress is false for a pod that has given its address up, or that uses
// its node's.
func holdsAddress(pod snapshot.Object) bool {
	facts := snapshot.PodFacts{Phase: corev1.PodPhase(pod.Get("status.phase").Str)}
	return !facts.Finished() && !pod.Get("spec.hostNetwork").Bool()
}
