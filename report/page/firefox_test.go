//go:build e2e

package page

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"
	"golang.org/x/net/websocket"
)

func TestInFirefox(t *testing.T) {
	f := startFirefox(t)
	series := decline(t)
	for _, page := range []struct {
		subject Subject
		views   map[string]string
	}{
		{demo(t), map[string]string{
			"findings": "Root causes", "timeline": "rollout of revision 2", "logs": "cannot open the ledger",
			"capacity": "By namespace", "objects?q=deploy/mailer": "1 of 1 shown", "coverage": "Redaction",
			"object/Node/worker-3": "kind: Node",
		}},
		{withHistory(t, series), map[string]string{"history": "New within this history"}},
		{compared(t, must(series.At(t.Context(), 2)), series), map[string]string{"changes?q=green": "1 of 4 shown"}},
		// Its details are compressed.
		{analyzed(t, snapshotOf(t, bulk(18))), map[string]string{"object/ConfigMap/shop/bulk-9": "name: bulk-9"}},
	} {
		path := filepath.Join(t.TempDir(), "report.html")
		if err := os.WriteFile(path, []byte(written(t, page.subject)), 0o600); err != nil {
			t.Fatal(err)
		}
		f.call("browsingContext.navigate", object{"context": f.context, "url": "file://" + path, "wait": "complete"})
		for view, text := range page.views {
			f.evaluate(fmt.Sprintf("location.hash = %q", view))
			f.await(fmt.Sprintf(`document.querySelector(".view.current")?.innerText.includes(%q)`, text))
		}
	}
}

func bulk(n int) (objects []string) {
	text := strings.Repeat("a line of some length\n", 4000)
	for i := range n {
		objects = append(objects, configMap("shop", fmt.Sprint("bulk-", i), text))
	}
	return objects
}

type object = map[string]any

// A firefox is driven by WebDriver BiDi. Whatever a page logs, such as a script's error, fails the test.
type firefox struct {
	t       *testing.T
	socket  *websocket.Conn
	context string
	calls   int
}

// offline turns off the browser's own traffic, and leaves it no way out but a proxy that refuses all.
const offline = `user_pref("network.dns.disabled", true);
user_pref("network.trr.mode", 5);
user_pref("network.captive-portal-service.enabled", false);
user_pref("network.connectivity-service.enabled", false);
user_pref("datareporting.policy.dataSubmissionEnabled", false);
user_pref("datareporting.healthreport.uploadEnabled", false);
user_pref("app.normandy.enabled", false);
user_pref("browser.newtabpage.enabled", false);
user_pref("browser.region.network.url", "");
user_pref("dom.push.connection.enabled", false);
user_pref("extensions.update.enabled", false);
user_pref("media.gmp-manager.updateEnabled", false);
user_pref("network.proxy.type", 1);
user_pref("network.proxy.allow_bypass", false);
user_pref("network.proxy.failover_direct", false);
user_pref("network.proxy.http", "127.0.0.1");
user_pref("network.proxy.http_port", %[1]s);
user_pref("network.proxy.ssl", "127.0.0.1");
user_pref("network.proxy.ssl_port", %[1]s);
`

func startFirefox(t *testing.T) *firefox {
	t.Helper()
	proxy := httptest.NewServer(http.NotFoundHandler())
	t.Cleanup(proxy.Close)
	profile, port := t.TempDir(), proxy.URL[strings.LastIndex(proxy.URL, ":")+1:]
	if err := os.WriteFile(filepath.Join(profile, "user.js"), fmt.Appendf(nil, offline, port), 0o600); err != nil {
		t.Fatal(err)
	}
	const origin = "http://127.0.0.1"
	cmd := exec.Command("firefox-esr", "--headless", "--no-remote", "--profile", profile,
		"--remote-debugging-port", "0", "--remote-allow-origins", origin, "about:blank")
	cmd.Env = append(os.Environ(), "HOME="+profile, "MOZ_CRASHREPORTER_DISABLE=1")
	stderr := must(cmd.StderrPipe())
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	watchdog := time.AfterFunc(2*patience, func() { _ = cmd.Process.Kill() })
	f := &firefox{t: t}
	t.Cleanup(func() {
		quit := object{"id": 0, "method": "browser.close", "params": object{}}
		if f.socket == nil || websocket.JSON.Send(f.socket, quit) != nil {
			_ = cmd.Process.Kill()
		}
		_, _ = io.Copy(io.Discard, stderr) // It ends with the last process that could write to the profile.
		_ = cmd.Wait()
		watchdog.Stop()
	})
	for lines := bufio.NewScanner(stderr); f.socket == nil; {
		if !lines.Scan() {
			t.Fatal("Firefox ended before it listened")
		}
		if _, address, found := strings.Cut(lines.Text(), "WebDriver BiDi listening on "); found {
			f.socket = must(websocket.Dial(address+"/session", "", origin))
		}
	}
	f.call("session.new", object{"capabilities": object{}})
	f.call("session.subscribe", object{"events": []string{"log.entryAdded"}})
	f.context = f.call("browsingContext.getTree", object{}).Get("contexts.0.context").Str
	return f
}

func (f *firefox) call(method string, params object) gjson.Result {
	f.t.Helper()
	f.calls++
	if err := websocket.JSON.Send(f.socket, object{"id": f.calls, "method": method, "params": params}); err != nil {
		f.t.Fatal(err)
	}
	for {
		var raw json.RawMessage
		if err := websocket.JSON.Receive(f.socket, &raw); err != nil {
			f.t.Fatalf("%s: %v", method, err)
		}
		switch message := gjson.ParseBytes(raw); message.Get("type").Str {
		case "success":
			return message.Get("result")
		case "event":
			f.t.Errorf("the browser reported: %s", message.Get("params.text"))
		default:
			f.t.Fatalf("%s: %s", method, raw)
		}
	}
}

func (f *firefox) evaluate(script string) gjson.Result {
	f.t.Helper()
	target := object{"context": f.context}
	result := f.call("script.evaluate", object{"expression": script, "target": target, "awaitPromise": true})
	if result.Get("type").Str != "success" {
		f.t.Fatalf("%s: %s", script, result.Get("exceptionDetails.text"))
	}
	return result.Get("result.value")
}

// await waits until a script gives true.
func (f *firefox) await(script string) {
	f.t.Helper()
	for deadline := time.Now().Add(patience / 2); !f.evaluate(script).Bool(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			f.t.Fatalf("never true: %s, of\n%.2000s", script, f.evaluate("document.body.innerText").Str)
		}
	}
}
