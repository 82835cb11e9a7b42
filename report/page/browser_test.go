//go:build e2e

package page

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/go-rod/rod"
	"github.com/go-rod/rod/lib/launcher"
	"github.com/go-rod/rod/lib/proto"
)

// patience is for a loaded machine. No test that passes waits for it.
const patience = time.Minute

// startBrowser starts the Chromium on PATH, with nothing that would reach for the network.
func startBrowser(t *testing.T) *rod.Browser {
	t.Helper()
	names := []string{"chromium", "chromium-browser", "google-chrome"}
	at := slices.IndexFunc(names, func(name string) bool { _, err := exec.LookPath(name); return err == nil })
	if at < 0 {
		t.Fatalf("these tests need one of %q on PATH", names)
	}
	l := launcher.New().Bin(must(exec.LookPath(names[at]))).Leakless(false).NoSandbox(os.Geteuid() == 0).
		Set("disable-gpu").Set("disable-quic").Set("no-first-run").
		Set("disable-background-networking").Set("disable-component-update").Set("disable-sync")
	browser := rod.New().ControlURL(must(l.Launch())).NoDefaultDevice().MustConnect()
	t.Cleanup(func() {
		_ = browser.Close()
		l.Kill()
		l.Cleanup()
	})
	return browser
}

// A tab shows one page, and notes all that a page must not do.
type tab struct {
	*rod.Page
	t   *testing.T
	url string

	mutex      sync.Mutex
	complaints []string
}

// newTab saves a page as a file, and fails the test if that logs anything or
// makes a request.
func newTab(t *testing.T, browser *rod.Browser, page string) *tab {
	t.Helper()
	path := filepath.Join(t.TempDir(), "report.html")
	if err := os.WriteFile(path, []byte(page), 0o600); err != nil {
		t.Fatal(err)
	}
	b := &tab{Page: browser.MustPage().Timeout(patience).WithPanic(func(err any) { t.Fatal(err) }), t: t, url: "file://" + path}
	b.MustSetViewport(1280, 800, 1, false)
	go b.EachEvent(
		func(e *proto.NetworkRequestWillBeSent) {
			if e.Request.URL != b.url {
				b.complain("request for " + e.Request.URL)
			}
		},
		func(e *proto.LogEntryAdded) { b.complain(e.Entry.Text) },
		func(e *proto.RuntimeConsoleAPICalled) { b.complain("console." + string(e.Type)) },
		func(e *proto.RuntimeExceptionThrown) { b.complain(e.ExceptionDetails.Exception.Description) },
		func(e *proto.PageJavascriptDialogOpening) { b.complain("dialog " + e.Message) },
	)()
	t.Cleanup(func() {
		_ = b.Close()
		if complaints := b.takeComplaints(); complaints != "" {
			t.Errorf("the browser reported:\n%s", complaints)
		}
	})
	return b
}

func (b *tab) complain(text string) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	b.complaints = append(b.complaints, text)
}

func (b *tab) takeComplaints() string {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	text := strings.Join(b.complaints, "\n")
	b.complaints = nil
	return text
}

// open loads the page afresh at an address, as someone would who was sent it.
func (b *tab) open(fragment string) *tab {
	b.MustNavigate("about:blank").MustWaitLoad().MustNavigate(b.url + fragment).MustWaitLoad()
	return b
}

// await waits until a script, given its arguments, returns want.
func (b *tab) await(want, script string, args ...any) {
	b.t.Helper()
	for deadline := time.Now().Add(patience / 2); ; time.Sleep(10 * time.Millisecond) {
		got := b.MustEval(script, args...).String()
		if got == want {
			return
		}
		if time.Now().After(deadline) {
			b.t.Fatalf("%s %q\n got %.2000q\nwant %.2000q", script, args, got, want)
		}
	}
}

// shows waits until the visible elements that a selector picks have these texts.
func (b *tab) shows(selector string, texts ...string) {
	b.t.Helper()
	b.await(strings.Join(texts, "|"),
		`s => [...document.querySelectorAll(s)].filter(e => e.checkVisibility()).map(e => e.innerText ?? e.textContent).join("|")`, selector)
}

// says waits until some text can be seen.
func (b *tab) says(text string) {
	b.t.Helper()
	b.await("true", `text => document.body.innerText.includes(text)`, text)
}

func (b *tab) isAt(fragment string) {
	b.t.Helper()
	b.await(fragment, `() => location.hash`)
}

// click clicks the first element in the current view whose text matches a pattern.
func (b *tab) click(selector, pattern string) {
	b.t.Helper()
	const find = `(s, pattern) => [...document.querySelectorAll(".view.current " + s)].find(e => new RegExp(pattern).test(e.textContent)) ?? null`
	b.await("true", `(s, pattern) => (`+find+`)(s, pattern) !== null`, selector, pattern)
	b.MustElementByJS(find, selector, pattern).MustClick()
}
