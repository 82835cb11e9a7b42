package health

import (
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

// isEmpty reports whether v is null or empty, or has only such members, as
// {"loadBalancer": {}} has.
func isEmpty(v gjson.Result) bool {
	if v.Type != gjson.JSON {
		return v.String() == ""
	}
	for _, member := range v.ForEach {
		if strings.Trim(member.Raw, `{}[]" `) != "" && member.Type != gjson.Null {
			return false
		}
	}
	return true
}

// timeOf returns the zero time for anything but an RFC 3339 timestamp.
func timeOf(v gjson.Result) time.Time {
	t, _ := time.Parse(time.RFC3339, v.Str)
	return t
}

// texts returns the strings of a list.
func texts(list gjson.Result) []string {
	var all []string
	for _, element := range list.Array() {
		if element.Str != "" {
			all = append(all, element.Str)
		}
	}
	return all
}

// firstText returns the first of an object's named members that holds text.
func firstText(object gjson.Result, keys ...string) string {
	for _, key := range keys {
		if text := strings.TrimSpace(object.Get(key).Str); text != "" {
			return text
		}
	}
	return ""
}
