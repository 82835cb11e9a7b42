package fallback

import (
	"strings"
	"testing"
)

func TestRemedyFor(t *testing.T) {
	for message, want := range map[string]string{
		`Role "a" is invalid: metadata.ownerReferences.apiVersion: Invalid value: ""`:     "API server rejects",
		`Job.batch "a" is invalid: spec.template: Invalid value: "": field is immutable`:  "immutable field",
		`secrets is forbidden: User "system:serviceaccount:a:b" cannot list resource`:     "Grant",
		`pods "a" is forbidden: exceeded quota: small`:                                    "Raise the quota",
		`failed calling webhook "a.example.test": dial tcp 127.0.0.1: connection refused`: "Bring back the webhook",
		`secret "token" not found`: "Create",
		"2 of 3 shards are behind": "otherwise",
	} {
		if got := remedyFor(message, "otherwise"); !strings.Contains(got, want) {
			t.Errorf("for %s, got %q, want %q in it", message, got, want)
		}
	}
}
