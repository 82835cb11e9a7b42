package health

import "strings"

type meaning int

const (
	unclear meaning = iota
	fault
	required
)

func (s *subject) meaningOf(c Condition) meaning {
	if strings.HasSuffix(c.Type, "Pressure") {
		return fault
	}
	return unclear
}

func judgeCustom(s *subject) Verdict {
	switch c := s.conditions.Get("Ready"); {
	case c.IsTrue():
		return Verdict{Healthy, c.String()}
	case c.IsFalse():
		return Verdict{Degraded, c.String()}
	}
	return noStatus
}
