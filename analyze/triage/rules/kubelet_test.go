package rules_test

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"cmt/analyze/triage"
	"cmt/fixtures/build"
	"cmt/snapshot"
)

// A podStory is one pod as its kubelet reports it. Its fields are in YAML's flow style.
type podStory struct {
	image, spec, status string
	// neighbour is the spec of a second container, named proxy, which is ready.
	neighbour string
	events    []string
	// logs are by "CONTAINER/current.log" or "CONTAINER/previous.log".
	logs map[string]string
	// want is a pattern for the one finding's "RULE: MESSAGE", or empty for none.
	want string
}

func secondsAgo(n int) string {
	return time.Date(2026, 1, 1, 12, 0, -n, 0, time.UTC).Format(`"2006-01-02T15:04:05Z"`)
}

// said makes an Event that names no container, as in a description.
func said(reason, message string, count, ago int) string {
	kind := "Warning"
	if reason == "Killing" || reason == "Pulling" {
		kind = "Normal"
	}
	return fmt.Sprintf("type: %s, reason: %s, message: %q, count: %d, lastTimestamp: %s", kind, reason, message, count,
		secondsAgo(ago))
}

func lastRun(exitCode, lasted, ago int) string {
	return fmt.Sprintf("lastState: {terminated: {exitCode: %d, reason: Error, startedAt: %s, finishedAt: %s}}",
		exitCode, secondsAgo(ago+lasted), secondsAgo(ago))
}

func backingOff(exitCode, lasted int) string {
	return "restartCount: 5, state: {waiting: {reason: CrashLoopBackOff}}, " + lastRun(exitCode, lasted, 30)
}

func runningFor(seconds int) string {
	return "state: {running: {startedAt: " + secondsAgo(seconds) + "}}"
}

func (s podStory) check(t *testing.T) {
	t.Helper()
	containers := fmt.Sprintf("{name: app, image: %q, %s}", cmp.Or(s.image, "r.example/app:1"), s.spec)
	statuses, phase := "{name: app, "+s.status+"}", "Running"
	if s.neighbour != "" {
		containers += ", {name: proxy, image: proxy, " + s.neighbour + "}"
		statuses += ", {name: proxy, ready: true, " + runningFor(900) + "}"
	}
	if strings.Contains(s.status, "ContainerCreating") {
		phase = "Pending"
	}
	documents := []string{
		plain("coordination.k8s.io/v1 Lease", "n1, namespace: kube-node-lease", "spec: {renewTime: "+secondsAgo(0)+"}"),
		plain("v1 Pod", "web, namespace: demo, creationTimestamp: "+secondsAgo(200), fmt.Sprintf(
			"spec: {nodeName: n1, containers: [%s]}, status: {phase: %s, containerStatuses: [%s]}", containers, phase, statuses)),
	}
	for i, e := range s.events {
		documents = append(documents, plain("v1 Event", fmt.Sprintf("e%d, namespace: demo", i),
			"involvedObject: {apiVersion: v1, kind: Pod, namespace: demo, name: web}, "+e))
	}
	r := build.FromYAML(t, "---\n"+strings.Join(documents, "\n---\n"))
	var files []snapshot.File
	for name, text := range s.logs {
		files = append(files, snapshot.File{Name: snapshot.LogDir + "demo/web/" + name, Data: []byte(text)})
	}
	if len(files) > 0 {
		r = build.Edit(t, r, nil, files...)
	}
	got := analyze(t, r, triage.Options{}).Findings
	if s.want == "" && len(got) > 0 ||
		s.want != "" && (len(got) != 1 || !regexp.MustCompile(s.want).MatchString(got[0].Rule+": "+got[0].Message)) {
		t.Errorf("want %q, got %s", s.want, brieflyAll(got))
	}
}

func checkStories(t *testing.T, stories map[string]podStory) {
	t.Helper()
	for name, s := range stories {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s.check(t)
		})
	}
}

func TestWhyAProbeFails(t *testing.T) {
	const (
		port      = "ports: [{name: web, containerPort: 8080}], "
		ready     = "readinessProbe: {httpGet: {path: /ok, port: 8080}}, "
		live      = "livenessProbe: {httpGet: {path: /ok, port: 8080}}, "
		elsewhere = "livenessProbe: {tcpSocket: {port: 9090}}, "
		refused   = "dial tcp 10.0.0.5:8080: connect: connection refused"
		refused2  = "dial tcp 10.0.0.5:9090: connect: connection refused"
	)
	unready := func(spec, result, want string) podStory {
		return podStory{spec: port + spec, status: runningFor(180), want: want,
			events: []string{said("Unhealthy", "Readiness probe failed: "+result, 17, 3)}}
	}
	kills := func(kind, result string, count, ago int) []string {
		return []string{
			said("Unhealthy", kind+" probe failed: "+result, 3*count, ago),
			said("Killing", "Container app failed "+strings.ToLower(kind)+" probe, will be restarted", count, ago),
		}
	}
	restarted := func(count, ago int) string {
		return fmt.Sprintf("ready: true, restartCount: %d, %s, %s", count, runningFor(ago), lastRun(143, 30, ago))
	}
	checkStories(t, map[string]podStory{
		"HTTP to gRPC": unready(ready, `malformed HTTP response "\x00\x00\x06\x04"`, "wrong protocol.* HTTP/2"),
		"HTTP to TLS":  unready(ready, `malformed HTTP response "\x15\x03\x01"`, "wrong protocol.* speaks TLS"),
		"HTTPS to HTTP": unready("readinessProbe: {httpGet: {port: 8080, scheme: HTTPS}}",
			"http: server gave HTTP response to HTTPS client", "wrong protocol.* plain HTTP"),
		"gRPC to HTTP": unready(live+"readinessProbe: {grpc: {port: 8080}}",
			`timeout: failed to connect service "10.0.0.5:8080" within 1s`, "wrong protocol.* speaks HTTP, as its liveness"),
		"gRPC to nothing": unready("readinessProbe: {grpc: {port: 8080}}",
			`timeout: failed to connect service "10.0.0.5:8080" within 1s`, "because nothing answers on port 8080"),
		"HTTP to a cache": unready(ready+"livenessProbe: {tcpSocket: {port: 8080}}", `Get "http://10.0.0.5:8080/ok": EOF`,
			"wrong protocol.* does not answer in HTTP"),
		"a path":        unready(ready, "HTTP probe failed with statuscode: 404", "no such path"),
		"a login":       unready(ready, "HTTP probe failed with statuscode: 401", "wants credentials"),
		"a sick server": unready(ready, "HTTP probe failed with statuscode: 503", "reports that it is unwell"),
		"a slow server": unready(ready, "context deadline exceeded (Client.Timeout exceeded)", "timeout of 1s"),
		"a port's name": unready("readinessProbe: {httpGet: {port: http}}", `strconv.Atoi: parsing "http": invalid syntax`,
			`port named http \(there is: web\)`),
		"a command": unready("readinessProbe: {exec: {command: [curl]}}",
			`exec: "curl": executable file not found in $PATH`, "command is not in the image"),
		"a command's port": unready("readinessProbe: {exec: {command: [check, '-addr=:9090']}}",
			`timeout: failed to connect service ":9090" within 1s`, "declares only port 8080"),
		"an undeclared port that answers": unready("readinessProbe: {httpGet: {port: 9090}}",
			"HTTP probe failed with statuscode: 500", "because the program reports"),
		"an undeclared port in an argument": unready("args: ['--health=:9090'], readinessProbe: {tcpSocket: {port: 9090}}",
			refused2, "because nothing answers on port 9090"),
		"the failure of another port": {
			spec: port + ready, neighbour: "readinessProbe: {tcpSocket: {port: 9090}}", status: runningFor(180),
			events: []string{said("Unhealthy", "Readiness probe failed: "+refused2, 1, 3)}, want: `probe \(GET :8080/ok\)$`,
		},
		"a probe behind Istio": {
			spec:      port + "readinessProbe: {httpGet: {path: /app-health/app/readyz, port: 15020}}",
			neighbour: `env: [{name: ISTIO_KUBE_APP_PROBERS, value: '{"/app-health/app/readyz":{"tcpSocket":{"port":81}}}'}]`,
			status:    runningFor(180), want: `\(TCP :81\).*declares only port 8080`,
			events: []string{said("Unhealthy", "Readiness probe failed: HTTP probe failed with statuscode: 500", 9, 3)},
		},
		"a port, before the first kill": {
			spec: port + ready + elsewhere, status: "ready: true, " + runningFor(22),
			events: []string{said("Unhealthy", "Liveness probe failed: "+refused2, 2, 2)},
			want:   "probe-kills: .*about to be killed.*declares only port 8080",
		},
		"a port, after one kill": {
			spec: port + ready + elsewhere, status: restarted(1, 10), events: kills("Liveness", refused2, 1, 10),
			want: "probe-kills: .*declares only port 8080",
		},
		"an undeclared port that has since opened": {
			spec: port + ready + elsewhere, status: restarted(1, 120), events: kills("Liveness", refused2, 1, 120),
		},
		"one kill with no mistake": {spec: port + live, status: restarted(1, 10), events: kills("Liveness", refused, 1, 10)},
		"a startup probe's port": {
			spec: port + live + "startupProbe: {tcpSocket: {port: 9090}}", status: backingOff(143, 30),
			events: kills("Startup", refused2, 5, 30), want: "startup probe.*declares only port 8080",
		},
		"a hasty probe": {
			spec:   port + "livenessProbe: {tcpSocket: {port: 8080}, periodSeconds: 1, failureThreshold: 2}",
			status: backingOff(143, 2), events: kills("Liveness", refused, 5, 30), want: "too little time to start, at most 2s",
		},
		"a slow start": {
			spec: port + live, status: backingOff(143, 30), events: kills("Liveness", refused, 5, 30),
			logs: map[string]string{"app/previous.log": "2026-01-01T11:59:01Z loading\n2026-01-01T11:59:28Z loaded 40%\n"},
			want: "too little time to start, at most 30s",
		},
		"a start that waits for something": {
			spec: port + live, status: backingOff(143, 30), events: kills("Liveness", refused, 5, 30),
			logs: map[string]string{"app/previous.log": "2026-01-01T11:59:01Z loading\n2026-01-01T11:59:28Z waiting for db\n"},
			want: "because nothing answers on port 8080",
		},
		"kills that stopped long ago": {
			spec: port + live, status: backingOff(1, 30), events: kills("Liveness", refused, 5, 3000),
			want: "crash-loop: container app exits 1",
		},
		"a signal before the probe's time": {spec: port + live, status: backingOff(137, 3), want: "crash-loop: .*SIGKILL"},
	})
}

// The clock of a text may be well past the moment at which a container was described.
func TestAProbeKillsAPodThatADescriptionShowsReady(t *testing.T) {
	const text = `$ kubectl describe pod web -n demo
Name:         web
Namespace:    demo
Node:         n1/127.0.0.1
Start Time:   Thu, 01 Jan 2026 11:58:30 +0000
Status:       Running
Containers:
  app:
    Image:          app:1
    Port:           8080/TCP
    State:          Running
      Started:      Thu, 01 Jan 2026 11:59:00 +0000
    Last State:     Terminated
      Reason:       Error
      Exit Code:    143
      Started:      Thu, 01 Jan 2026 11:58:30 +0000
      Finished:     Thu, 01 Jan 2026 11:59:00 +0000
    Ready:          True
    Restart Count:  1
    Liveness:       tcp-socket :9090 delay=0s timeout=1s period=10s #success=1 #failure=3
  late:
    Image:          late:1
    State:          Running
      Started:      Thu, 01 Jan 2026 12:00:00 +0000
    Ready:          True
    Restart Count:  0
Events:       <none>
`
	got := analyze(t, build.FromYAML(t, text), triage.Options{}).Findings
	if len(got) != 1 || !strings.Contains(got[0].Message, "declares only port 8080") {
		t.Errorf("got %s", brieflyAll(got))
	}
}

func TestWhyAPullFails(t *testing.T) {
	stories := map[string]podStory{}
	for _, c := range [][3]string{
		{"", "dial tcp: lookup r.example on 10.0.0.2:53: no such host", "registry r.example does not resolve"},
		{"", "tls: failed to verify certificate: x509: certificate signed by unknown authority", "certificate of registry"},
		{"", "http: server gave HTTP response to HTTPS client", "speaks plain HTTP"},
		{"", "429 Too Many Requests - Server message: toomanyrequests: authenticate to get more", "limits the rate"},
		{"", "failed to authorize: failed to fetch anonymous token: dial tcp 10.1.1.1:443: i/o timeout", "cannot be reached"},
		{"", "failed to authorize: unexpected status: 503 Service Unavailable", "is failing"},
		{"", "failed to authorize: unexpected status: 403 Forbidden", "for want of credentials"},
		{"", "reading manifest 1 in r.example/app: manifest unknown", "app:1: not found$"},
		{"", "pull QPS exceeded", "the kubelet limits"},
		{"", "unexpected EOF", "app:1: unexpected EOF$"},
		{"ngnix", "pull access denied, repository does not exist or may require authorization", "ngnix: not found$"},
		{"team/app", "pull access denied, repository does not exist or may require authorization", "want of credentials"},
	} {
		// The kubelet adds the default tag.
		pulled := "r.example/app:1"
		if c[0] != "" {
			pulled = c[0] + ":latest"
		}
		stories[c[2]] = podStory{
			image: c[0], status: "state: {waiting: {reason: ImagePullBackOff}}", want: "image-pull: .*" + c[2],
			events: []string{said("Failed", fmt.Sprintf("Failed to pull image %q: %s", pulled, c[1]), 3, 30)},
		}
	}
	stories["never"] = podStory{status: "state: {waiting: {reason: ErrImageNeverPull}}", want: "pull policy is Never"}
	stories["signature"] = podStory{status: "state: {waiting: {reason: SignatureValidationFailed}}", want: "its signature"}
	checkStories(t, stories)
}

func TestWhyAContainerDoesNotStart(t *testing.T) {
	const (
		runc    = "OCI runtime create failed: runc create failed: unable to start container process: "
		starved = runc + "container init was OOM-killed (memory limit too low?): unknown"
		tiny    = "resources: {limits: {memory: 4Mi}}"
		waiting = "state: {waiting: {reason: ContainerCreating}}"
	)
	startError := func(message string) string {
		return fmt.Sprintf("restartCount: 2, state: {waiting: {reason: CrashLoopBackOff}}, "+
			"lastState: {terminated: {reason: StartError, exitCode: 128, message: %q}}", message)
	}
	mount := said("FailedMount", `MountVolume.SetUp failed for volume "v" : failed to sync configmap cache`, 1, 190)
	checkStories(t, map[string]podStory{
		"too little memory": {spec: tiny, status: startError(starved), want: "oom-killed: .*limit of 4Mi is too low"},
		"too little for the sandbox": {spec: tiny, status: waiting, want: "oom-killed: .*limit of 4Mi is too low",
			events: []string{said("FailedCreatePodSandBox", "Failed to create pod sandbox: "+starved, 3, 5)}},
		"no such command": {spec: tiny, status: startError(runc + `exec: "serve": executable file not found in $PATH`),
			want: "crash-loop: .*command is not in the image"},
		"a reason that only an Event has": {status: "state: {waiting: {reason: CreateContainerConfigError}}",
			events: []string{said("Failed", "Error: container has runAsNonRoot and image will run as root", 9, 5)},
			want:   "may not run as root"},
		"a mount":                  {status: waiting, events: []string{mount}, want: "volume v cannot be mounted"},
		"a mount, and then a pull": {status: waiting, events: []string{mount, said("Pulling", "Pulling image", 1, 185)}},
	})
}

func TestTheLineThatHoldsTheReason(t *testing.T) {
	crash := func(log, want string) podStory {
		return podStory{status: backingOff(1, 5), logs: map[string]string{"app/previous.log": log}, want: want}
	}
	checkStories(t, map[string]podStory{
		"Java's root": crash("2026-01-01 11:59:29 ERROR Application run failed\norg.x.BeanException: no bean\n"+
			"\tat org.x.A.b(A.java:1)\nCaused by: java.lang.IllegalStateException: odd size\n\tat org.x.C.d(C.java:2)\n",
			`exits 1: java.lang.IllegalStateException: odd size \(`),
		"Python, and its server's last word": crash("Traceback (most recent call last):\n  File \"a.py\", line 1, in x\n"+
			"    y()\nKeyError: 'MODE'\n[2026-01-01 11:59:29 +0000] [1] [ERROR] Worker (pid:7) exited with code 3\n",
			`exits 1: KeyError: 'MODE' \(`),
		"an empty header": crash("2026-01-01 11:59:29.000 ERROR 1 --- [main] o.s.b.d.Reporter : \n\n***\n"+
			"APPLICATION FAILED TO START\n***\n\nDescription:\n\nA bean is lacking.\n\nAction:\n\nDefine one.\n",
			`exits 1: A bean is lacking \(`),
		"a cause, and its consequence": crash("ERROR: no index: duplicate values\nmigration 42 failed\n", "duplicate values"),
		"a heading":                    crash("Error: bad settings:\n  size is odd\nexit status 1\n", `bad settings: size is odd \(`),
		"a shell":                      crash("sh: 1: serve: not found\n", "exits 1: sh: 1: serve: not found"),
		"an error that was outlived":   crash("ERROR: cache is cold\n"+strings.Repeat("served\n", 50), `exits 1 \(Crash`),
		"the other run": {status: backingOff(1, 5), want: "exits 1: ERROR: odd size",
			logs: map[string]string{"app/previous.log": "starting\n", "app/current.log": "ERROR: odd size\n"}},
		"a sidecar": {status: backingOff(1, 5), neighbour: "args: []", want: "container proxy logs: ERROR: odd size",
			logs: map[string]string{"app/previous.log": "starting\n", "proxy/current.log": "ERROR: odd size\n"}},
	})
}

func TestEveryFailingPodIsAccountedFor(t *testing.T) {
	readers := map[string]snapshot.Reader{recording: build.FromPath(t, recording)}
	for _, c := range readCases(t) {
		if strings.HasPrefix(c.path, "pod/") || strings.HasPrefix(c.path, "job/") {
			readers[c.path] = c.open(t)
		}
	}
	for name, r := range readers {
		report := analyze(t, r, triage.Options{})
		pods, err := r.Pods(t.Context(), snapshot.Query{}, nil)
		if err != nil {
			t.Fatal(err)
		}
		var unnamed []string
		for _, pod := range pods {
			names := func(f triage.Finding) bool { return f.Subject == pod.Ref || slices.Contains(f.Affected, pod.Ref) }
			if pod.Failing && !pod.Terminating && !slices.ContainsFunc(report.Findings, names) {
				unnamed = append(unnamed, pod.String())
			}
		}
		if len(unnamed) > report.Pods.Starting {
			t.Errorf("%s: %d pods are starting, and no finding names %q", name, report.Pods.Starting, unnamed)
		}
	}
}
