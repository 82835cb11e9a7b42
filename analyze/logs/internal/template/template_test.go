package template

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

type count int

func (c *count) Absorb(other *count) { *c += *other }

func group(messages []string) map[string]count {
	// Two sets, as for two logs.
	var sets [2]Set[count, *count]
	for i, message := range messages {
		*sets[i%2].Add(message)++
	}
	sets[0].Absorb(&sets[1])
	counts := map[string]count{}
	for _, g := range sets[0].Groups() {
		counts[g.Template()] += g.Tally
	}
	return counts
}

func TestTemplates(t *testing.T) {
	judged := "no" + strings.Repeat(" no", mostTokens-1)
	long := judged + " and so on"
	for _, test := range []struct {
		name, format string
		values       []string
		// want is empty if each message is to stay by itself.
		want string
	}{
		{"a constant is kept", "dial 10.0.0.1:80 took %s", []string{"1s", "2s"}, "dial 10.0.0.1:80 took <*>"},
		{"units", "sent %s in all", []string{"3 bytes", "1190 bytes (1.16 KB)"}, "sent <*> in all"},
		{"lists", "delete %s now", []string{"b1", "b2 b3, b4"}, "delete <*> now"},
		{"hosts and paths", "open %s", []string{"a.example.com", "/etc/hosts", "https://x/?a=b", "shop/web"},
			"open <*>"},
		{"hexadecimal", "lease %s", []string{"aa:bb:0c:dd", "fe80::abcd", "ffffffff"}, "lease <*>"},
		{"dates", "seen at %s", []string{"Fri Jun 17 07:07:00", "Sat Jul  2 01:00:00"}, "seen at <*>"},
		{"quoted names", "pods %s not found", []string{`"web"`, `"db"`}, "pods <*> not found"},
		{"quoted data", "range %s took too long", []string{`"key:\"/a\" "`, `"key:\"/b\" count_only:true "`},
			"range <*> took too long"},
		{"brackets", "from %s) closed", []string{"1.1.1.1 (a.com", "2.2.2.2 (b.com"}, "from <*>(<*>) closed"},
		{"many names", "no user %s here", []string{"ann", "bob", "cy", "dee", "Testing"}, "no user <*> here"},
		{"a name among values", "sync of %s is late", []string{"web-1", "web"}, "sync of <*> is late"},
		{"two places", "no %s left", []string{"a for a", "b for a", "c for a", "d for a", "a for b", "b for b", "c for b",
			"d for b", "1 for 1"}, "no <*> for <*> left"},
		{"a long message is whole", "%s " + long, []string{"1s", "2s"}, "<*> " + long},
		{"and keeps its end", long + " by %s: refused", []string{"web-1", "db-11"}, judged + "<*> refused"},
		{"a few words", "stored as %s in memory", []string{"text", "values"}, ""},
		{"states", "the VM was %s", []string{"started", "stopped", "paused", "resumed"}, ""},
		{"too little else", "link %s", []string{"up", "down", "ok", "bad"}, ""},
		{"quoted prose", `"%s /a HTTP/1.1" done`, []string{"GET", "POST"}, ""},
		{"keys of JSON", `{"%s": 1}`, []string{"hits", "misses"}, ""},
		{"causes", "dial 10.0.0.1: %s", []string{"connection refused", "no route to host"}, ""},
	} {
		var messages []string
		want := map[string]count{}
		for _, value := range test.values {
			messages = append(messages, fmt.Sprintf(test.format, value))
			if test.want == "" {
				want[messages[len(messages)-1]]++
			} else {
				want[test.want]++
			}
		}
		if diff := cmp.Diff(want, group(messages)); diff != "" {
			t.Errorf("%s (-want +got):\n%s", test.name, diff)
		}
	}
}

func TestANameIsKnownFromOtherMessages(t *testing.T) {
	got := group([]string{
		"closed for user ann", "closed for user bob", "closed for user cy", "closed for user dee",
		"mail sent to ann", "mail sent to bob",
	})
	if diff := cmp.Diff(map[string]count{"closed for user <*>": 4, "mail sent to <*>": 2}, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestACrowdedSetLosesNoMessage(t *testing.T) {
	letters := strings.NewReplacer(strings.Split("0 g 1 h 2 i 3 j 4 k 5 l 6 m 7 n 8 o 9 p", " ")...)
	var s Set[count, *count]
	for i := range 2 * full {
		*s.Add("no user " + letters.Replace(fmt.Sprint(i)) + " here")++
	}
	if len(s.groups) > crowded+1 {
		t.Errorf("the set has %d groups", len(s.groups))
	}
	if groups := s.Groups(); len(groups) != 1 || groups[0].Tally != 2*full || groups[0].Template() != "no user <*> here" {
		t.Errorf("got %d groups, the first %q with %d", len(groups), groups[0].Template(), groups[0].Tally)
	}
}

func FuzzTemplate(f *testing.F) {
	f.Add(`a "b\" c" d='e f' {"g":1} /h/i) j://k ab:cd é1.`)
	f.Fuzz(func(t *testing.T, message string) {
		if got := group([]string{message, message}); len(message) < mostTokens && got[message] != 2 {
			t.Errorf("%q twice gives %v", message, got)
		}
	})
}
