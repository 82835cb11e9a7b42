package checks

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/labels"

	"cmt/snapshot"
	"cmt/snapshot/jsonpath"
	"cmt/snapshot/yamlfile"
)

// A Condition is what an entry has under that key, for use outside a checklist.
type Condition struct {
	test  *pathTest
	match match
}

// ReadCondition reads a mapping with the keys jsonpath_filter, function, value and match.
func ReadCondition(n yamlfile.Node) (Condition, error) {
	e := entry{match: matchAll}
	test, err := e.readCondition(n)
	if err == nil && test == nil {
		err = n.Errorf("there is no jsonpath_filter")
	}
	return Condition{test, e.match}, err
}

func (c Condition) String() string { return c.test.String() }

// Field gives the path without its indexes and filters, or "" if it may lead anywhere.
func (c Condition) Field() string {
	keys, _ := c.test.path.Keys()
	return strings.Join(slices.DeleteFunc(keys, func(key string) bool { return key == jsonpath.Element }), ".")
}

// Test gives the outcome for an object, and what was found.
func (c Condition) Test(o snapshot.Object) Result { return c.test.run(subject{Object: o}, c.match) }

// ReadSelector reads what an entry has under that key. An empty one is nil.
func ReadSelector(n yamlfile.Node) (labels.Selector, error) {
	var e entry
	err := e.readSelector(n)
	return e.selector, err
}
