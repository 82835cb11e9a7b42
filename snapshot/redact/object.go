package redact

import (
	"encoding/base64"
	"regexp"
	"slices"
	"strconv"

	"github.com/tidwall/gjson"

	"cmt/snapshot"
)

func (r *Redactor) object(o snapshot.Object) result {
	res := result{data: o.JSON, resourceVersion: o.Get("metadata.resourceVersion").Str}
	if o.Kind != "Secret" {
		return res
	}
	for _, field := range []string{"data", "stringData", "metadata.annotations"} {
		values := gjson.GetBytes(res.data, field+".@keys").Array()
		for _, key := range values {
			v := gjson.GetBytes(res.data, field+"."+gjson.Escape(key.Str))
			plain, wrap := v.Str, func(s string) string { return s }
			if decoded, err := base64.StdEncoding.DecodeString(v.Str); err == nil && field == "data" {
				plain, wrap = string(decoded), encodeBase64
			}
			if field == "metadata.annotations" && key.Str != "kubectl.kubernetes.io/last-applied-configuration" {
				continue
			}
			if !isGone(plain) {
				plain, res.changed = r.key().marker(plain), true
				res.data = slices.Concat(res.data[:v.Index], []byte(strconv.Quote(wrap(plain))), res.data[v.Index+len(v.Raw):])
			}
			if isMarker(plain) {
				res.markers[inSecrets]++
			}
		}
	}
	return res
}

var assignment = regexp.MustCompile(`(?i)(password=|bearer )(\S+)`)

func (r *Redactor) text(data []byte, place place) result {
	var res result
	res.data = assignment.ReplaceAllFunc(data, func(match []byte) []byte {
		parts := assignment.FindSubmatch(match)
		res.markers[place]++
		if isGone(string(parts[2])) {
			return match
		}
		res.changed = true
		return slices.Concat(parts[1], []byte(r.key().marker(string(parts[2]))))
	})
	return res
}
