package events

import (
	"testing"

	"cmt/snapshot"
)

func TestNamespaceOfTheSubject(t *testing.T) {
	for _, c := range []struct{ own, stated, message, want string }{
		{"default", "", `Failed to create endpoint for service shop/web: endpoints "web" already exists`, "shop"},
		{"default", "", `cannot sync "shop/web".`, "shop"},
		{"default", "mail", "service shop/web failed", "mail"},
		{"mail", "", "service shop/web failed", "mail"},
		{"default", "", "service shop/web-2 failed", "default"},
		{"default", "", "endpoints/web failed", "default"},
		{"default", "", "cannot sync svc/web", "default"},
		{"default", "", "cannot pull example.com/shop/web", "default"},
	} {
		var e Event
		e.Namespace = c.own
		e.About = snapshot.Ref{Kind: "Endpoints", Namespace: c.stated, Name: "web"}
		e.Message = c.message
		if got := e.Subjects()[0].Namespace; got != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}
