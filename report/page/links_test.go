package page

import (
	"bytes"
	"encoding/base64"
	"html"
	"io"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/klauspost/compress/gzip"

	"cmt/fixtures/build"
	"cmt/snapshot"
)

const transcript = `$ kubectl get pods -n shop -o wide
NAME                  READY   STATUS             RESTARTS     AGE   IP         NODE
web-7d4b9c8f6d-x2x9z  0/1     CrashLoopBackOff   9 (1m ago)   30m   10.0.0.5   node-0
$ kubectl get events -n shop
LAST SEEN   TYPE      REASON              OBJECT                     MESSAGE
1m          Warning   BackOff             pod/web-7d4b9c8f6d-x2x9z   Back-off restarting failed container
9m          Warning   Evicted             pod/web-7d4b9c8f6d-b4n7q   The node was low on resource: memory
30m         Normal    ScalingReplicaSet   deployment/web             Scaled up replica set web-7d4b9c8f6d to 1
`

// described has a pod, and nothing of its Deployment.
const described = `$ kubectl describe pods -n shop
Name:           web-7d4b9c8f6d-x2x9z
Namespace:      shop
Node:           node-0/10.0.0.1
Labels:         pod-template-hash=7d4b9c8f6d
Annotations:    <none>
Status:         Running
IP:             10.0.0.5
Controlled By:  ReplicaSet/web-7d4b9c8f6d
Containers:
  app:
    Image:          web:1
    State:          Waiting
      Reason:       CrashLoopBackOff
    Last State:     Terminated
      Reason:       Error
      Exit Code:    1
    Ready:          False
    Restart Count:  9
Events:             <none>
`

func TestWorkloadsNeedNoObjectToBeLinked(t *testing.T) {
	page := written(t, analyzed(t, build.FromYAML(t, described)))
	wantInOrder(t, page, "<dt>Cause", `href="#object/Deployment.apps/shop/web"`, "known only by its pods")
	checkLinks(t, page)
}

func TestEveryLinkResolves(t *testing.T) {
	series := decline(t)
	broken := snapshotOf(t, []string{node("node-0", "a", "True"), pod("web", "1", false)})
	emptied := snapshotOf(t, []string{node("node-1", "a", "True")})
	for name, s := range map[string]Subject{
		"analysis":          demo(t),
		"one namespace":     demo(t, "search"),
		"history":           withHistory(t, series),
		"new finding":       compared(t, must(series.At(t.Context(), 2)), series),
		"resolved and gone": compared(t, broken, emptied),
		"diff of one":       compared(t, broken, emptied, "shop"),
		"no changes":        compared(t, emptied, emptied),
		"not compared":      compared(t, clusterInfo(t), build.FromYAML(t, transcript)),
		"cluster-info":      analyzed(t, clusterInfo(t)),
		"text":              analyzed(t, build.FromYAML(t, transcript)),
		"hostile":           hostile(t),
	} {
		t.Run(name, func(t *testing.T) { checkLinks(t, written(t, s)) })
	}
}

func TestNamespacesNeedNoObjectToBeLinked(t *testing.T) {
	wantInOrder(t, written(t, analyzed(t, clusterInfo(t))), "By namespace", `href="#object/Namespace/shop"`)
}

var attribute = regexp.MustCompile(` (id|href)="([^"]*)"`)

// checkLinks follows each link in the markup as the scripts would.
func checkLinks(t *testing.T, page string) {
	t.Helper()
	x, ids, links := indexOf(t, page), map[string]bool{}, map[string]bool{}
	for _, match := range attribute.FindAllStringSubmatch(hidden.ReplaceAllString(page, ""), -1) {
		switch value := html.UnescapeString(match[2]); {
		case match[1] == "href":
			links[value] = true
		case ids[value]:
			t.Errorf("two elements have the id %q", value)
		default:
			ids[value] = true
		}
	}
	delete(links, "data:,")
	for link := range links {
		path, query, _ := strings.Cut(link, "?")
		settings := must(url.ParseQuery(query))
		var found bool
		switch {
		case strings.HasPrefix(link, "https://"):
			found = true
		case strings.HasPrefix(link, "#object/"):
			found = holds(x, strings.Split(link, "/")[1:])
		case path == "#objects" && query != "":
			found = lists(x, settings)
		case path == "#changes" && query != "":
			found = strings.Contains(page, `data-change="`+settings.Get("change")+`"`)
		default:
			found = strings.HasPrefix(link, "#") && ids[link[1:]]
		}
		if !found {
			t.Errorf("%q leads nowhere", link)
		}
	}
}

func holds(x index, path []string) bool {
	for i, name := range x.Name {
		own := slices.DeleteFunc([]string{x.Kind[i], x.Namespace[i], name}, func(s string) bool { return s == "" })
		if slices.EqualFunc(own, path, func(a, b string) bool { return a == must(url.PathUnescape(b)) }) {
			return true
		}
	}
	return false
}

// lists reports whether Objects shows any row with these settings.
func lists(x index, settings url.Values) bool {
	if settings.Has("finding") {
		return slices.ContainsFunc(x.Findings, func(f indexedFinding) bool {
			return f.ID == settings.Get("finding") && len(f.Affected) > 0
		})
	}
	fits := func(name, value string) bool { return !settings.Has(name) || settings.Get(name) == value }
	for i, message := range x.Message {
		if fits("kind", x.Kind[i]) && fits("health", x.State[i]) && strings.Contains(message, settings.Get("q")) {
			return true
		}
	}
	return false
}

func indexOf(t *testing.T, page string) (x index) {
	t.Helper()
	_, rest, _ := strings.Cut(page, `id="index">`)
	text, _, _ := strings.Cut(rest, "</script>")
	data := []byte(text)
	if strings.HasPrefix(text, `"`) {
		packed := must(base64.StdEncoding.DecodeString(strings.Trim(text, `"`)))
		data = must(io.ReadAll(must(gzip.NewReader(bytes.NewReader(packed)))))
	}
	if err := json.Unmarshal(data, &x, snapshot.Tolerant); err != nil {
		t.Fatal(err)
	}
	return x
}
