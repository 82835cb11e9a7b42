package columns

import (
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/duration"
)

// The server's words for an empty cell.
const (
	none    = "<none>"
	unset   = "<unset>"
	unknown = "<unknown>"
	invalid = "<invalid>"
)

// computed defines a column by a function.
func computed[T any](heading string, value func(Row) T) Column {
	return Column{
		TableColumnDefinition: metav1.TableColumnDefinition{Name: heading, Type: "string"},
		value:                 func(r Row) any { return value(r) },
	}
}

// text shows a field as it stands.
func text(heading, path string) Column { return textOr(heading, path, "") }

// textOr shows a field, or fallback where it is absent or empty.
func textOr(heading, path, fallback string) Column {
	return computed(heading, func(r Row) string { return r.textOr(path, fallback) })
}

func integer(heading, path string) Column {
	return computed(heading, func(r Row) int64 { return r.get(path).Int() }).typed("integer")
}

func boolean(heading, path string) Column {
	return computed(heading, func(r Row) bool { return r.get(path).Bool() }).typed("boolean")
}

// count shows the number of elements or keys at the given paths.
func count(heading string, paths ...string) Column {
	return computed(heading, func(r Row) int64 {
		var total int64
		for _, path := range paths {
			total += size(r.get(path))
		}
		return total
	}).typed("integer")
}

func name() Column {
	return computed("Name", func(r Row) string { return r.Name }).formatted("name").indexed()
}

func age() Column {
	return computed("Age", func(r Row) measure { return r.since(r.Created) }).indexed()
}

func nameAndCreation() []Column {
	created := computed("Created At", func(r Row) string { return r.Created.UTC().Format(time.RFC3339) })
	return []Column{name(), created.typed("date").indexed()}
}

func (c Column) typed(openAPIType string) Column {
	c.Type = openAPIType
	return c
}

func (c Column) formatted(format string) Column {
	c.Format = format
	return c
}

// wide makes c a column that only -o wide shows.
func (c Column) wide() Column {
	c.Priority = 1
	return c
}

func (c Column) indexed() Column {
	c.Indexed = true
	return c
}

// since gives the age of t. Some collectors record when they began, so what
// happened a little after that is new rather than impossible.
func (r Row) since(t time.Time) measure {
	const longestCapture = 10 * time.Minute
	switch {
	case t.IsZero():
		return measure{text: unknown}
	case r.Now.IsZero():
		return measure{text: unknown, exact: -t.UnixMicro()}
	}
	elapsed := r.Now.Sub(t)
	m := lasting(elapsed)
	if elapsed < 0 && elapsed > -longestCapture {
		m.text = duration.HumanDuration(0)
	}
	return m
}

func lasting(d time.Duration) measure {
	return measure{text: duration.HumanDuration(d), exact: int64(d)}
}
