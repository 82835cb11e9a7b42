//go:build e2e

package page

import (
	"fmt"
	"strings"
	"testing"

	"github.com/go-rod/rod"
	"github.com/go-rod/rod/lib/input"
	"github.com/go-rod/rod/lib/proto"

	"cmt/fixtures/build"
)

const names = "#object-rows a"

func TestInBrowser(t *testing.T) {
	browser, page := startBrowser(t), written(t, demo(t))
	for name, test := range map[string]func(*tab){
		"findings": followFindings, "search and filter": searchAndFilter, "sort": sortColumns, "every link": followEveryLink,
		"keyboard": useKeyboard, "themes": switchThemes, "narrow": readOnAPhone, "print": readOnPaper,
		"no scripts": readWithoutScripts, "wrong addresses": openWrongAddresses, "printed names": searchPrintedNames,
		"back": goBack, "links to lists": followLinksToLists,
	} {
		t.Run(name, func(t *testing.T) { test(newTab(t, browser, page)) })
	}
	for name, test := range map[string]func(*testing.T, *rod.Browser){
		"changes": filterChanges, "markup": showMarkup, "policy": injectMarkup, "large": browseLargeCluster,
		"gaps": searchGaps,
	} {
		t.Run(name, func(t *testing.T) { test(t, browser) })
	}
}

func followFindings(b *tab) {
	b.open("").shows("#findings .chain")
	b.click("summary", "mailer-settings is missing")
	b.says("Create ConfigMap mail/mailer-settings")
	b.open(b.MustEval(`() => location.hash`).Str()).says("Create ConfigMap mail/mailer-settings")

	b.click("[open] .chain a text", "^mailer-.+-.+")
	b.says("kind: Pod")
	b.says(`configmap "mailer-settings" not found`)
	b.click(".neighbours a", "ConfigMap mailer-settings")
	b.isAt("#object/ConfigMap/mail/mailer-settings")
	b.says("it does not exist")
	b.click(".neighbours a", "Deployment mailer")
	b.says("kind: Deployment")
	b.says("Service mailer")
	b.MustEval(`() => history.back()`)
	b.shows("#object h1", "mailer-settings")

	b.click(".concerns a", "is missing")
	b.click("[open] a", "List them")
	b.shows("#object-rows td:nth-child(2)", "Service", "Pod", "Pod", "ConfigMap", "Deployment", "ReplicaSet")
}

func searchAndFilter(b *tab) {
	b.open("#objects?kind=workloads").says("thumbnailer")
	b.MustElement("#object-ns").MustSelect("payments")
	b.shows(names, "gateway")
	b.isAt("#objects?kind=workloads&ns=payments")

	b.open("#objects").MustElement(".current #object-q").MustInput("WORKER-3 pod/search")
	b.shows("#object-rows td:nth-child(3)", "search", "search")
	b.MustElement("#object-q").MustInput(" nonesuch")
	b.says("No object matches.")

	b.open("#objects?kind=Node").click(".chips button", "Degraded")
	b.shows(names, "worker-3")
	b.isAt("#objects?kind=Node&health=Degraded")
	b.open("#objects?kind=Node&health=Healthy&q=worker").shows(names, "worker-1", "worker-2")
	b.await("worker Node", `() => document.getElementById("object-q").value + " " + document.getElementById("object-kind").value`)

	b.open("#objects").click("button", "Show more")
	b.await("200", `s => document.querySelectorAll(s).length`, names)
}

func searchPrintedNames(b *tab) {
	b.open("")
	for search, kinds := range map[string][]string{
		"deploy/mailer": {"Deployment"}, "mail / deployments.apps/mailer": {"Deployment"}, "pods mailer": {"Pod", "Pod"},
		"svc/mailer (mail)": {"Service"}, "rs -n mail": {"ReplicaSet"}, "ConfigMap mail/mailer-settings": {"ConfigMap"},
		"orders/deploy/orders": {"Deployment"}, "svc/stock:8080": {"Service"}, "warehouse/svc/stock:8080": {"Service"},
		"pods mailer -A": {"Pod", "Pod"}, "rs --namespace=mail": {"ReplicaSet"}, "deploy/mailer:": {"Deployment"},
	} {
		b.MustEval(`() => document.getElementById("object-rows").replaceChildren()`)
		b.MustEval(`q => { location.hash = "objects?q=" + q }`, search)
		b.shows("#object-rows td:nth-child(2)", kinds...)
	}
}

func searchGaps(t *testing.T, browser *rod.Browser) {
	t.Helper()
	b := newTab(t, browser, written(t, analyzed(t, clusterInfo(t))))
	b.open("#objects?q=secrets").says("secrets may be missing (the source holds no list of them)")
	b.open("#objects?kind=Pod&ns=bank").says("pods in namespace bank may be missing")
	b.open("#objects?q=nonesuch").says("listed only in namespaces mail, shop")
	b.open("#objects?q=pod/nonesuch&ns=shop").says("No object matches.")
	b.shows("#object-gaps p")
	b.open("#coverage").click("a", "does not hold")
	b.click(names, "^old$")
	b.shows("#object .events td:nth-child(2)", "out of disk")

	b = newTab(t, browser, written(t, analyzed(t, clusterInfo(t), "shop")))
	b.open("#objects?q=pods+-n+mail").says("made with -n, and holds only shop")

	b = newTab(t, browser, written(t, analyzed(t, build.FromYAML(t, described))))
	b.open("#objects?q=deploy/web").click(names, "^web$")
	b.says("the cause is here")
	b.shows(".neighbours a", "Pod web-7d4b9c8f6d-x2x9z")
}

func goBack(b *tab) {
	const place = `s => [document.querySelectorAll(s).length, scrollY, document.activeElement.hash].join()`
	b.open("#objects").click("button", "Show more")
	b.Keyboard.MustType('j', 'j')
	b.MustEval(`() => scrollBy(0, 40)`)
	left := b.MustEval(place, names).Str()
	b.Keyboard.MustType(input.Enter)
	b.says("YAML")
	b.MustEval(`() => history.back()`)
	b.await(left, place, names)
}

func sortColumns(b *tab) {
	b.open("#objects?kind=Node").shows(names, "worker-3", "control-plane", "gpu-1", "worker-1", "worker-2")
	b.click("th button", "^Name$")
	b.shows(names, "control-plane", "gpu-1", "worker-1", "worker-2", "worker-3")
	b.click("th button", "^Name$")
	b.isAt("#objects?kind=Node&sort=-name")
	b.open("#objects?kind=Node&sort=-name").shows(names, "worker-3", "worker-2", "worker-1", "gpu-1", "control-plane")

	b.open("#capacity").click("th button", "^Node$")
	b.shows(`.loads a[href*="/Node/"]`, "control-plane", "gpu-1", "worker-1", "worker-2", "worker-3")
}

// followEveryLink holds that Go and the scripts agree on addresses.
func followEveryLink(b *tab) {
	links := b.open("").MustEval(`() => [...new Set([...document.querySelectorAll('a[href^="#object/"]')].map(a => a.getAttribute("href")))]`).Arr()
	if len(links) < 30 {
		b.t.Fatalf("the page has only %d links to objects", len(links))
	}
	for _, link := range links {
		b.MustEval(`hash => { document.getElementById("object").replaceChildren(); location.hash = hash }`, link.Str())
		b.shows("#object h1:has(+ .status)", link.Str()[strings.LastIndex(link.Str(), "/")+1:])
	}
}

// followLinksToLists follows the links that only the scripts make, from one object of each kind in each namespace.
func followLinksToLists(b *tab) {
	const deadEnds = `async () => {
		const { items } = await loadInventory();
		const links = new Set();
		for (const [{ type, namespace, name }] of Map.groupBy(items, i => i.type + "/" + i.namespace).values()) {
			const view = make("div", "", ...await objectView([type, namespace, name]));
			view.querySelectorAll('a[href^="#objects?"]').forEach(a => links.add(a.getAttribute("href")));
		}
		const list = await loadObjectList();
		const isEmpty = address => {
			history.replaceState(null, "", address);
			list.update();
			return !document.querySelector("#object-rows a");
		};
		return links.size < 30 ? "few links" : [...links].filter(isEmpty).join(" ");
	}`
	if found := b.open("").MustEval(deadEnds).Str(); found != "" {
		b.t.Errorf("these lead to no object: %s", found)
	}
	b.open("#object/Image/nonesuch").shows(".crumbs > span", "Image")
}

func useKeyboard(b *tab) {
	b.open("").says("Root causes")
	b.Keyboard.MustType('j', 'j', 'k', input.Enter)
	b.says("Check that the machine is up")
	const focused = `() => String([...document.querySelectorAll("#findings summary")].indexOf(document.activeElement))`
	b.Keyboard.MustType('j', input.Enter, input.Tab, 'j')
	b.await("2", focused)
	b.click(".card:nth-child(2) dt", "Evidence")
	b.Keyboard.MustType('k')
	b.await("1", focused)
	b.Keyboard.MustType('2')
	b.says("rollout of revision 2")
	b.Keyboard.MustType('3')
	b.says("cannot open the ledger")
	b.Keyboard.MustType('4')
	b.says("By namespace")
	b.Keyboard.MustType('/')
	b.await("object-q", `() => document.activeElement.id`)
	b.MustInsertText("deployment/thumbnailer")
	b.Keyboard.MustType(input.ArrowDown, input.Enter)
	b.shows("#object h1", "thumbnailer")
}

func switchThemes(b *tab) {
	const isDark = `() => parseInt(getComputedStyle(document.body).backgroundColor.slice(4)) < 128`
	for scheme, dark := range map[string]bool{"light": false, "dark": true} {
		emulate(b, proto.EmulationSetEmulatedMedia{Features: []*proto.EmulationMediaFeature{{Name: "prefers-color-scheme", Value: scheme}}})
		b.open("").await(fmt.Sprint(dark), isDark)
		b.MustElement("#theme").MustClick()
		b.await(fmt.Sprint(!dark), isDark)
		b.open("").await(fmt.Sprint(!dark), isDark)
		b.MustElement("#theme").MustClick()
	}
}

func emulate(b *tab, request interface{ Call(proto.Client) error }) {
	if err := request.Call(b.Page); err != nil {
		b.t.Fatal(err)
	}
}

func readOnAPhone(b *tab) {
	b.MustSetViewport(360, 700, 1, false)
	for _, view := range []string{"#findings", "#timeline", "#logs", "#capacity", "#objects", "#coverage", "#object/Node/worker-3"} {
		b.open(view).MustElement(".view.current")
		b.MustEval(`() => document.querySelectorAll("details").forEach(d => d.open = true)`)
		b.await(view+" fits", `view => view + (document.documentElement.scrollWidth <= innerWidth ? " fits" : " overflows")`, view)
	}
	b.open("#timeline").says("rollout of revision 2")
	b.await("true", `() => [...document.querySelectorAll(".lane")].every(l => l.offsetWidth < innerWidth)`)
	b.open("").click("summary", "mailer-settings is missing")
	b.await("true", `() => [...document.querySelectorAll("[open] .chain")].every(c => c.scrollWidth <= c.clientWidth)`)
	b.click("[open] .steps a", "^mailer-.+-.+")
	b.says("kind: Pod")
}

func readOnPaper(b *tab) {
	emulate(b, proto.EmulationSetEmulatedMedia{Media: "print"})
	b.open("").says("Check that the machine is up")
	b.says("By namespace")
	b.shows("nav")
}

func readWithoutScripts(b *tab) {
	emulate(b, proto.EmulationSetScriptExecutionDisabled{Value: true})
	b.MustNavigate(b.url)
	b.says("needs JavaScript")
	b.says("By namespace")
	b.says("node worker-3 stopped reporting")
	b.Keyboard.MustType(input.Tab)
	b.MustEval(`() => document.querySelector(".card summary").focus()`)
	b.Keyboard.MustType(input.Enter)
	b.says("Check that the machine is up")
}

func openWrongAddresses(b *tab) {
	for fragment, text := range map[string]string{
		"#%zz": "Root causes", "#finding-0": "Root causes", "#index": "Root causes", "#object": "does not hold",
		"#object/Pod/shop/nonesuch": "does not hold", "#objects?ns=nonesuch&sort=constructor": "No object matches.",
	} {
		b.open(fragment).says(text)
	}
}

func filterChanges(t *testing.T, browser *rod.Browser) {
	t.Helper()
	after := decline(t)
	b := newTab(t, browser, written(t, compared(t, must(after.At(t.Context(), 2)), after)))
	b.open("").says("ConfigMap web was removed")
	b.MustElement("#change-ns").MustSelect("mail")
	b.shows(".edit .who b", "ConfigMap colours", "ConfigMap fresh")
	b.MustElement("#change-q").MustInput("green")
	b.isAt("#changes?ns=mail&q=green")
	b.open("#changes?ns=mail&q=green").shows(".edit .who b", "ConfigMap colours")
	b.click("summary", "web is missing")
	b.await("true", `() => /^#(new-\w+|changes)\?ns=mail&q=green$/.test(location.hash)`)
	b.click(".card a", "See the change")
	b.isAt("#edit-1?ns=mail&q=green")
	b.shows(".edit .who b", "ConfigMap web", "ConfigMap colours")
	b.open("#changes?q=cm/colours").shows(".edit .who b", "ConfigMap colours")
	b.click(".edit a", "mail/colours")
	b.says("mode: green")
}

func showMarkup(t *testing.T, browser *rod.Browser) {
	t.Helper()
	b := newTab(t, browser, written(t, hostile(t)))
	inert := func() { b.await("0", `() => document.querySelectorAll(".pwned, img").length`) }
	b.open("").says(markup)
	inert()
	b.open("#object/Pod/shop/web").shows("#object .log span", `\x1b[2J\u202e`, "fatal: "+markup)
	b.shows("#object .events td:nth-child(2)", markup)
	b.says("note: " + markup[:20])
	inert()
	b.open("#objects?kind=ConfigMap&health=Healthy").click(names, "pwned")
	b.shows("#object h1:has(+ .status)", markup)
	inert()
	b.open("#capacity").click("a.node", "pwned")
	b.shows("#object h1:has(+ .status)", markup)
	inert()
}

// injectMarkup shows what would happen if the escaping failed.
func injectMarkup(t *testing.T, browser *rod.Browser) {
	t.Helper()
	const injected = `<script>document.title = "ran"</script><style>main { display: none }</style><img src="beside.png" onerror="document.title = 'ran'">`
	b := newTab(t, browser, strings.Replace(written(t, analyzed(t, snapshotOf(t, nil))), "<body>", "<body>"+injected, 1))
	b.open("").says("Nodes ready")
	b.await("false", `() => document.title === "ran"`)
	b.await("TypeError", `() => { try { document.body.innerHTML = "" } catch (error) { return error.name } }`)
	b.open("#capacity").says("CPU requested")
	b.MustNavigate("about:blank").MustWaitLoad()
	complaints := b.takeComplaints()
	for _, directive := range []string{"script-src", "style-src", "img-src"} {
		if !strings.Contains(complaints, directive) {
			t.Errorf("%s refused nothing:\n%s", directive, complaints)
		}
	}
}

func browseLargeCluster(t *testing.T, browser *rod.Browser) {
	t.Helper()
	objects := []string{node("node-0", "a", "True"), pod("broken", "1m", false), pod("fine", "1m", true), configMap("shop", "fine", "a")}
	for i := range largeCluster {
		objects = append(objects, configMap("shop", fmt.Sprint("settings-of-a-team-", i), "a"))
	}
	page := written(t, analyzed(t, snapshotOf(t, objects)))
	if strings.Contains(page, "settings-of-a-team-") {
		t.Error("the index is not compressed")
	}
	b := newTab(t, browser, page)
	b.open("#objects?q=team-19999").shows(names, "settings-of-a-team-19999")
	b.says("Every unhealthy object has them")
	b.open("#object/Pod/shop/broken").says("kind: Pod")
	b.open("#object/Pod/shop/fine").says("left out to keep this file small")
	b.click(".neighbours a", "node-0")
	b.says("CPU: requests 2m")
}
