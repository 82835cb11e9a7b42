package bundle

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"cmt/snapshot"
	"cmt/snapshot/bundle/internal/archive"
	"cmt/snapshot/bundle/internal/decode"
)

// contents sums up what was found in a file.
type contents struct {
	file  *archive.File
	lists []listed
	// open takes in the items of the list that is being read.
	open listed
	// objects counts those in lists too.
	objects int
	damage  []snapshot.Problem
	// unreported counts the damage past mostProblems.
	unreported int
	// relevant says that the file is Kubernetes data, so that its damage counts.
	// plausible says only that some damaged text looked like it.
	relevant, plausible bool
	remarks             remarks
}

// A listed is one list in a file.
type listed struct {
	decode.List
	// kinds is in the order of first appearance.
	kinds []schema.GroupVersionKind
	// namespace is that of the first item.
	namespace string
	// lost says that an item, or a part of one, could not be read.
	lost bool
}

// mostProblems is how many are listed for one file.
const mostProblems = 10

func (c *contents) damaged() bool { return len(c.damage) > 0 }

func (c *contents) addDamage(line int, message string) {
	if len(c.damage) >= mostProblems {
		c.unreported++
		return
	}
	c.damage = append(c.damage, snapshot.Problem{File: c.file.Name, Line: line, Message: message, Damage: true})
}

// itemType returns the type that a typed list gives its items.
func itemType(h decode.Header) (schema.GroupVersionKind, bool) {
	kind, isList := strings.CutSuffix(h.Kind, "List")
	return schema.FromAPIVersionAndKind(h.APIVersion, kind), isList && kind != ""
}

// verdict says how far a list can be trusted.
func (l listed) verdict(c *contents) verdict {
	switch {
	case l.Broken || l.lost:
		return damagedVerdict(c)
	case l.Continue != "" && l.Continue != bundleKitBlank:
		return verdict{state: snapshot.Failed, reason: c.file.Name + " holds only one page of the list"}
	}
	return verdict{state: snapshot.Complete, resourceVersion: l.resourceVersion()}
}

// resourceVersion lets nothing but a number from the file into the manifest.
func (l listed) resourceVersion() string {
	if strings.Trim(l.ResourceVersion, "0123456789") != "" {
		return ""
	}
	return l.ResourceVersion
}

func damagedVerdict(c *contents) verdict {
	return verdict{state: snapshot.Failed, reason: c.file.Name + " is damaged"}
}

func (l *listed) add(o snapshot.Object) {
	if len(l.kinds) == 0 {
		l.namespace = o.Namespace
	}
	if kind := kindOf(o); !slices.Contains(l.kinds, kind) {
		l.kinds = append(l.kinds, kind)
	}
}

// kindOf returns an object's type as it gives it, not folded.
func kindOf(o snapshot.Object) schema.GroupVersionKind {
	return schema.FromAPIVersionAndKind(o.APIVersion, o.Kind)
}
