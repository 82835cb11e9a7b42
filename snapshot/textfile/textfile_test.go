package textfile

import (
	"errors"
	"testing"
)

func TestDecode(t *testing.T) {
	for _, data := range []string{"né", "\ufeffné", "\xff\xfen\x00\xe9\x00", "\xfe\xff\x00n\x00\xe9"} {
		if text, err := DecodeStrict([]byte(data)); string(text) != "né" || err != nil {
			t.Errorf("%q gave %q, %v", data, text, err)
		}
	}
}

func TestOtherEncodingsAreRefused(t *testing.T) {
	for name, data := range map[string]string{
		"Windows-1252":              "n\xe9",
		"Windows-1252 after a mark": "\ufeffn\xe9",
		"UTF-16 with no mark":       "n\x00o\x00",
		"UTF-32":                    "\xff\xfe\x00\x00n\x00\x00\x00",
	} {
		if text, err := DecodeStrict([]byte(data)); !errors.Is(err, ErrEncoding) {
			t.Errorf("%s gave %q, %v", name, text, err)
		}
	}
}
