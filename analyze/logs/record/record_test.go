package record_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"cmt/analyze/logs/record"
)

var captured = time.Date(2026, 1, 2, 16, 0, 0, 0, time.UTC)

// describe gives "TIME|LEVEL|MESSAGE|ERROR", with the date only if it is not that of the capture.
func describe(r record.Record) string {
	at := strings.TrimPrefix(r.Time.Format("2006-01-02 15:04:05.999"), "2026-01-02 ")
	if r.Time.IsZero() {
		at = ""
	}
	return fmt.Sprintf("%s|%s|%s|%s", at, r.Level, r.Message, r.Error)
}

var styles = []struct{ style, line, want string }{
	{"klog", `E0102 15:04:05.120000       1 sync.go:12] lost the lease`, "15:04:05.12|error|lost the lease|"},
	{"klog of last year", `I1231 23:00:00.000000 1 a.go:1] hi`, "2025-12-31 23:00:00|info|hi|"},
	{"klog with fields", `E0102 15:04:05.000000 7 p.go:9] "Error syncing pod" err="no \"x\"" pod="a/b"`,
		`15:04:05|error|Error syncing pod|no "x"`},
	{"zap", `{"level":"warn","ts":1767366245.5,"msg":"apply request took too long","took":"1s"}`,
		"15:04:05.5|warning|apply request took too long|"},
	{"zap's old floats", `{"level":"error","ts":1.7673662455e+09,"msg":"m","error":"e"}`, "15:04:05.5|error|m|e"},
	{"zap's console", "2026-01-02T15:04:05Z\tERROR\tsetup\tunable to start\t{\"error\": \"no CRD\"}",
		"15:04:05|error|unable to start|no CRD"},
	{"pino", `{"level":50,"time":1767366245000,"err":{"message":"boom"},"msg":"failed"}`,
		"15:04:05|error|failed|boom"},
	{"logstash", `{"@timestamp":"2026-01-02T17:04:05+02:00","level":"ERROR","message":"m",` +
		`"stack_trace":"a.BException: b\n\tat a.B.c(B.java:1)\nCaused by: a.CException: c\n\tat a.C.d(C.java:2)"}`,
		"15:04:05|error|m|a.CException: c"},
	{"MongoDB", `{"t":{"$date":"2026-01-02T15:04:05.000+00:00"},"s":"W","msg":"Slow query"}`,
		"15:04:05|warning|Slow query|"},
	{"logrus", `time="2026-01-02T15:04:05Z" level=error msg="no luck" error="EOF"`, "15:04:05|error|no luck|EOF"},
	{"logrus on a terminal", "\x1b[31mERRO\x1b[0m[0003] no luck", "|error|no luck|"},
	{"go-kit", `ts=2026-01-02T15:04:05Z caller=a.go:1 err="not ready"`, "15:04:05|error|not ready|not ready"},
	{"kubelet's stamp", `2026-01-02T23:04:05.000000001+08:00 W0102 01:00:00.000000 1 a.go:1] old`,
		"15:04:05|warning|old|"},
	{"CRI", `2026-01-02T15:04:05.0Z stderr F level=info msg=hi`, "15:04:05|info|hi|"},
	{"CRI in parts", "2026-01-02T15:04:05.0Z stdout P level=info \n2026-01-02T15:04:06.0Z stdout F msg=hi",
		"15:04:05|info|hi|"},
	{"Docker", `{"log":"WARN low\n","stream":"stderr","time":"2026-01-02T15:04:05Z"}`, "15:04:05|warning|low|"},
	{"journal", `Jan 02 15:04:05 n1 kubelet[7]: E0102 15:04:05.000000 7 a.go:1] PLEG`, "15:04:05|error|PLEG|"},
	{"an odd tag", `Jan  2 15:04:05 #8# My App[94]: up`, "15:04:05|unknown|up|"},
	{"journal with ISO times", `2026-01-02T15:04:05+0000 n1 systemd[1]: Started x.`,
		"15:04:05|unknown|Started x.|"},
	{"journal's JSON", `{"__REALTIME_TIMESTAMP":"1767366245000000","PRIORITY":"3","MESSAGE":"link down"}`,
		"15:04:05|error|link down|"},
	{"kernel", `Jan  2 15:04:05 n1 kernel: [ 12.5] EXT4-fs error (device sdc)`,
		"15:04:05|error|EXT4-fs error (device sdc)|"},
	{"dmesg", `[   12.345678] Out of memory: Killed process 7`, "|error|Out of memory: Killed process 7|"},
	{"dmesg -T", `[Fri Jan  2 15:04:05 2026] eth0: link up`, "15:04:05|unknown|eth0: link up|"},
	{"Spring", `2026-01-02 15:04:05.000  WARN 1 --- [   main] o.s.b.Pool   : Pool is low`,
		"15:04:05|warning|Pool is low|"},
	{"Spring 3", `2026-01-02T15:04:05.000Z  INFO 1 --- [app] [main] o.s.App : Started`, "15:04:05|info|Started|"},
	{"logback", `15:04:05.000 [main] ERROR com.acme.Db - no pool`, "15:04:05|error|no pool|"},
	{"logback, yesterday", `23:00:00.000 [main] INFO com.acme.Db - up`, "2026-01-01 23:00:00|info|up|"},
	{"log4j", `2026-01-02 15:04:05,250 INFO [IPC handler 1] org.acme.Rpc: call done`,
		"15:04:05.25|info|call done|"},
	{"Tomcat", `02-Jan-2026 15:04:05.000 SEVERE [main] Context failed`, "15:04:05|error|Context failed|"},
	{"Python", `WARNING:root:disk is low`, "|warning|disk is low|"},
	{"Python's usual format", `2026-01-02 15:04:05,000 - worker - ERROR - job lost`, "15:04:05|error|job lost|"},
	{"gunicorn", `[2026-01-02 15:04:05 +0000] [7] [CRITICAL] WORKER TIMEOUT`, "15:04:05|fatal|WORKER TIMEOUT|"},
	{"Go", `2026/01/02 15:04:05 Error opening file`, "15:04:05|error|Error opening file|"},
	{"capnslog", `2026-01-02 15:04:05.000000 W | etcdserver: slow`, "15:04:05|warning|etcdserver: slow|"},
	{".NET", "fail: Acme.Cart[13]\n      no cart", "|error|no cart|"},
	{"Serilog", `[15:04:05 ERR] Payment declined`, "15:04:05|error|Payment declined|"},
	{"Serilog, fatal", `[15:04:05 FTL] Host terminated`, "15:04:05|fatal|Host terminated|"},
	{"Serilog, verbose", `[15:04:05 VRB] failed over`, "15:04:05|debug|failed over|"},
	{"Serilog with a date", `[2026-01-02 15:04:05.000 +00:00 Warning] slow`, "15:04:05|warning|slow|"},
	{"nginx", `2026/01/02 15:04:05 [emerg] 1#1: host not found in upstream`,
		"15:04:05|fatal|host not found in upstream|"},
	{"access log", `10.0.0.1 - bob [02/Jan/2026:16:04:05 +0100] "GET / HTTP/1.1" 502 0`,
		`15:04:05|error|"GET / HTTP/1.1" 502 0|status 502`},
	{"Spring's short logger", `2026-01-02 15:04:05.000  WARN 1 --- [main] ion$Cache : No cache`,
		"15:04:05|warning|No cache|"},
	{"a warning of an error", `EXT4-fs warning: error -5`, "|warning|EXT4-fs warning: error -5|"},
	{"error page", `::1 - - [02/Jan/2026:15:04:05 +0000] "GET /error HTTP/1.1" 200 0`,
		`15:04:05|info|"GET /error HTTP/1.1" 200 0|`},
	{"Envoy", `[2026-01-02 15:04:05.000][15][warning][config] stream closed`, "15:04:05|warning|stream closed|"},
	{"PostgreSQL", `2026-01-02 15:04:05.000 UTC [33] FATAL:  role "x" does not exist`,
		`15:04:05|fatal|role "x" does not exist|`},
	{"MySQL", `2026-01-02T15:04:05.000000Z 0 [ERROR] [MY-010119] [Server] Aborting`, "15:04:05|error|Aborting|"},
	{"Redis", `1:M 02 Jan 2026 15:04:05.000 * Ready to accept connections`,
		"15:04:05|unknown|Ready to accept connections|"},
	{"Redis warns", `1:M 02 Jan 2026 15:04:05.000 # Memory overcommit is off`,
		"15:04:05|warning|Memory overcommit is off|"},
	{"bars, and no padding", `20260102-9:5:7:250|Steps|300|saved`, "09:05:07.25|unknown|saved|"},
	{"a level far in", `- 1767366245 r1-n0 RAS KERNEL FATAL parity lost`, "|fatal|parity lost|"},
	{"a level's letter", `01-02 15:04:05.000  17  23 W Power: low`, "15:04:05|warning|Power: low|"},
	{"saved on Windows", "\ufeff2026-01-02 15:04:05 WARN low\r", "15:04:05|warning|low|"},
	{"a zone ahead", `2026-01-02 23:58:00 INFO up`, "15:58:00|info|up|"},
	{"a zone at a half hour", `2026-01-02 21:29:00 INFO up`, "15:59:00|info|up|"},
	{"taken after the capture", `2026-01-02 16:20:00 INFO up`, "16:20:00|info|up|"},
	{"unknown", `  all 3 done at last`, "|unknown|all 3 done at last|"},
	{"a flag of the JVM", `java -XX:+HeapDumpOnOutOfMemoryError -jar a`,
		"|unknown|java -XX:+HeapDumpOnOutOfMemoryError -jar a|"},
	{"good news", `done, 0 failed, error: <nil>`, "|unknown|done, 0 failed, error: <nil>|"},
}

func TestStyles(t *testing.T) {
	for _, test := range styles {
		var got []string
		for r := range record.Read(test.line+"\n", captured) {
			got = append(got, describe(r))
		}
		if !slices.Equal(got, []string{test.want}) {
			t.Errorf("%s: got %q, want %q", test.style, got, test.want)
		}
	}
}

var traces = []struct{ name, text, level, reason string }{
	{"Java", `2026-01-02 15:04:05 ERROR Application run failed

org.acme.BeanException: no bean
	at org.acme.Beans.make(Beans.java:1)
Caused by: com.mysql.CommunicationsException: link failure

The last packet was sent 0 milliseconds ago.
	at com.mysql.Io.open(Io.java:2)
	... 57 common frames omitted
Caused by: java.net.ConnectException: Connection refused
	at java.net.Socket.connect(Native Method)
	Suppressed: java.io.IOException: close
		at java.io.File.close(File.java:3)
	Caused by: java.io.EOFException
		... 3 more`, "error", "java.net.ConnectException: Connection refused"},
	{"Java, uncaught", `Exception in thread "main" java.lang.OutOfMemoryError: Java heap space
	at Main.main(Main.java:3)`, "error", "java.lang.OutOfMemoryError: Java heap space"},
	{"Python", `Traceback (most recent call last):
  File "db.py", line 1, in connect
    sock.connect(address)
    ^^^^^^^^^^^^^^^^^^^^^
socket.gaierror: [Errno -2] Name or service not known

During handling of the above exception, another exception occurred:

Traceback (most recent call last):
  File "app.py", line 2, in <module>
    raise Fatal()
app.Fatal: no database`, "error", "socket.gaierror: [Errno -2] Name or service not known"},
	{"Python, logged", `ERROR:app:request failed
Traceback (most recent call last):
  File "app.py", line 2, in get
KeyError: 'user'`, "error", "KeyError: 'user'"},
	{"Go", `panic: runtime error: invalid memory address or nil pointer dereference
[signal SIGSEGV: segmentation violation code=0x1 addr=0x0 pc=0x1]

goroutine 1 [running]:
main.run(0x0)
	/src/main.go:12 +0x1d
created by main.main in goroutine 1
	/src/main.go:5 +0x2`, "fatal", "panic: runtime error: invalid memory address or nil pointer dereference"},
	{".NET", `Unhandled exception. System.InvalidOperationException: no store
 ---> System.Net.Sockets.SocketException (111): Connection refused
   at System.Net.Sockets.Socket.Connect()
   --- End of inner exception stack trace ---
   at Program.Main()`, "error", "System.Net.Sockets.SocketException (111): Connection refused"},
	{"Node", `/app/index.js:5
    throw err;
    ^

Error: connect ECONNREFUSED 10.0.0.1:5432
    at TCPConnectWrap.afterConnect (node:net:1555:16) {
  code: 'ECONNREFUSED'
}`, "error", "Error: connect ECONNREFUSED 10.0.0.1:5432"},
}

func TestAStackTraceIsOneRecord(t *testing.T) {
	for _, test := range traces {
		for _, prefix := range []string{"", "2026-01-02T15:04:05.000000000Z ", "Jan 02 15:04:05 n1 app[1]: "} {
			t.Run(test.name, func(t *testing.T) {
				lines := "starting\n" + test.text + "\n" + test.text + "\nstopped"
				log := prefix + strings.ReplaceAll(lines, "\n", "\n"+prefix)
				var got []string
				for r := range record.Read(log, captured) {
					got = append(got, fmt.Sprintf("%d %s %t %s\n%s", r.Line, r.Level, r.Trace, r.Reason(), r.Text()))
				}
				length := strings.Count(test.text, "\n") + 1
				trace := fmt.Sprintf("%s true %s\n%s", test.level, test.reason, test.text)
				want := []string{
					"1 unknown false starting\nstarting", "2 " + trace, fmt.Sprint(2+length, " ", trace),
					fmt.Sprint(2+2*length, " unknown false stopped\nstopped"),
				}
				if diff := cmp.Diff(want, got); diff != "" {
					t.Errorf("after %q (-want +got):\n%s", prefix, diff)
				}
			})
		}
	}
}

func TestALineWithNoTimeTakesItsNeighbours(t *testing.T) {
	var got []string
	for r := range record.Read("a\n2026-01-02 10:00:00 b\nc\n2026-01-02 11:00:00 d\n", captured) {
		got = append(got, r.Time.Format(time.Kitchen))
	}
	if want := []string{"10:00AM", "10:00AM", "10:00AM", "11:00AM"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestTheZoneIsFoundBeforeALongTrace(t *testing.T) {
	log := "2026-01-02 23:58:00 ERROR failed\na.BException: b\n" + strings.Repeat("\tat a.B.c(B.java:1)\n", 200)
	records := slices.Collect(record.Read(log, captured))
	if got, want := records[0].Time, captured.Add(-2*time.Minute); !got.Equal(want) {
		t.Errorf("the time is %v, want %v", got, want)
	}
}

func TestNoYearIsGuessedWithoutACapture(t *testing.T) {
	for r := range record.Read("I0102 15:04:05.000000 1 a.go:1] hi", time.Time{}) {
		if !r.Time.IsZero() {
			t.Errorf("got %v, want no time", r.Time)
		}
	}
}

func TestADatedLineGivesTheYear(t *testing.T) {
	const log = `banner
I1231 23:00:00.000000 1 a.go:1] before
2025-12-31T23:30:00Z dated
E0101 00:10:00.000000 1 a.go:1] after
[00:40:00 ERR] no date
`
	var got []string
	for r := range record.Read(log, time.Time{}) {
		got = append(got, r.Time.Format("2006-01-02 15:04"))
	}
	want := []string{"2025-12-31 23:00", "2025-12-31 23:00", "2025-12-31 23:30", "2026-01-01 00:10", "2026-01-01 00:40"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

// checkPlaces checks that each record is at the line that it names, and that none overlap.
func checkPlaces(t *testing.T, log string) {
	t.Helper()
	lines, next := strings.Split(log, "\n"), 1
	for r := range record.Read(log, captured) {
		if r.Line < next || !strings.HasPrefix(strings.Join(lines[r.Line-1:], "\n"), r.Raw) {
			t.Fatalf("%q is not at line %d of %q", r.Raw, r.Line, log)
		}
		next = r.Line + strings.Count(r.Raw, "\n") + 1
	}
}

// TestSplicedLines joins pieces of all styles, cut anywhere.
func TestSplicedLines(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var texts []string
	for _, test := range styles {
		texts = append(texts, test.line+"\n")
	}
	for _, test := range traces {
		texts = append(texts, test.text+"\n")
	}
	for range 20_000 {
		var log strings.Builder
		for i := range 1 + random.IntN(4) {
			text := texts[random.IntN(len(texts))]
			from := random.IntN(len(text)) * min(i, random.IntN(2))
			log.WriteString(text[from : from+1+random.IntN(len(text)-from)])
			log.WriteString([]string{"", "", "\n", " "}[random.IntN(4)])
		}
		checkPlaces(t, log.String())
	}
}

func FuzzRead(f *testing.F) {
	for _, test := range styles {
		f.Add(test.line)
	}
	for _, test := range traces {
		f.Add(test.text)
	}
	f.Fuzz(checkPlaces)
}
