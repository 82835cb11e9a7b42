package redact

import (
	"encoding/base64"
	"slices"
	"testing"
)

func TestHiddenAndVisible(t *testing.T) {
	const marker = "REDACTED-0123abcd-0123456789abcdef"
	for value, visible := range map[string][]string{
		marker:                       {"", ""},
		"db://u:" + marker + "@host": {"db://u:", "@host"},
		"***HIDDEN***":               nil,
		"12 bytes long":              nil,
		"-2012345678":                nil,

		base64.StdEncoding.EncodeToString([]byte(marker)): nil,
	} {
		if got := Visible(value); !Hidden(value) || !slices.Equal(got, visible) {
			t.Errorf("%q: hidden is %t and %q is visible, want true and %q", value, Hidden(value), got, visible)
		}
	}
	for _, value := range []string{"", "*", "REMOVED", "hidden", "True", "-20", "aGVsbG8="} {
		if Hidden(value) {
			t.Errorf("%q counts as hidden", value)
		}
	}
}
