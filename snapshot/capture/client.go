package capture

import (
	"cmp"
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/go-json-experiment/json"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/version"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/util/flowcontrol"

	"cmt/snapshot"
)

const (
	dialTimeout = 10 * time.Second
	// slowestResponse, in timeouts, ends a response that trickles without end.
	slowestResponse = 20
)

// A client sends GET requests, and no others, to one API server.
type client struct {
	config  *rest.Config
	http    *http.Client
	base    *url.URL
	timeout time.Duration

	// serverTime is the latest Date header, in Unix seconds. It is 0 until the
	// server has answered once.
	serverTime atomic.Int64
	// lastAnswer is when that was by this machine's clock.
	lastAnswer atomic.Pointer[time.Time]
	// lost is set when even /version gets no answer, so that the rest need not wait too.
	lost atomic.Bool
}

func newClient(config *rest.Config, qps float32, timeout time.Duration) (*client, error) {
	config = rest.CopyConfig(config)
	config.UserAgent = "cmt"
	config.WarningHandler = rest.NoWarnings{}
	config.Dial = (&net.Dialer{Timeout: min(timeout, dialTimeout)}).DialContext
	config.RateLimiter = flowcontrol.NewTokenBucketRateLimiter(qps, max(1, int(qps/5)))
	base, _, err := rest.DefaultServerUrlFor(config)
	if err != nil {
		return nil, err
	}
	transport, err := rest.TransportFor(config)
	if err != nil {
		return nil, err
	}
	// A redirect would carry the user's token to wherever it points.
	stay := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	direct := &http.Client{Transport: transport, CheckRedirect: stay}
	return &client{config: config, http: direct, base: base, timeout: timeout}, nil
}

// A request is a path on the server, and what to do with a successful
// response. Read starts afresh on every attempt.
type request struct {
	path  string
	query url.Values
	read  func(io.Reader) error
}

// decoding reads a JSON response into v.
func decoding[T any](v *T) func(io.Reader) error {
	return func(body io.Reader) error { return json.UnmarshalRead(body, v, snapshot.Tolerant) }
}

// get sends r until it succeeds or is not worth another attempt.
func (c *client) get(ctx context.Context, r request) error {
	return c.retry(ctx, listAttempts, func() error { return c.send(ctx, r) })
}

// send makes one attempt, which fails if the server is silent for c.timeout.
func (c *client) send(ctx context.Context, r request) error {
	if err := c.config.RateLimiter.Wait(ctx); err != nil {
		return err
	}
	ctx, cancelSlow := context.WithTimeoutCause(ctx, slowestResponse*c.timeout, hangError(slowestResponse*c.timeout))
	defer cancelSlow()
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	watchdog := time.AfterFunc(c.timeout, func() { cancel(hangError(c.timeout)) })
	defer watchdog.Stop()

	target := c.base.JoinPath(r.path)
	target.RawQuery = r.query.Encode()
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, target.String(), nil)
	if err != nil {
		return err
	}
	req.Header.Set("Accept", "application/json, */*")
	resp, err := c.http.Do(req)
	if err != nil {
		return cmp.Or(context.Cause(ctx), withoutURL(err))
	}
	defer resp.Body.Close()
	c.noteTime(resp)
	if resp.StatusCode != http.StatusOK {
		return statusError(resp)
	}
	if err := r.read(watchedReader{resp.Body, watchdog, c.timeout}); err != nil {
		return cmp.Or(context.Cause(ctx), err)
	}
	return nil
}

// A watchedReader runs its watchdog only while it waits for the server.
type watchedReader struct {
	io.Reader
	watchdog *time.Timer
	timeout  time.Duration
}

func (r watchedReader) Read(p []byte) (int, error) {
	r.watchdog.Reset(r.timeout)
	defer r.watchdog.Stop()
	return r.Reader.Read(p)
}

func (c *client) noteTime(resp *http.Response) {
	c.lastAnswer.Store(new(time.Now()))
	date, err := http.ParseTime(resp.Header.Get("Date"))
	if err != nil {
		date = time.Now()
	}
	for seen := c.serverTime.Load(); seen < date.Unix(); seen = c.serverTime.Load() {
		c.serverTime.CompareAndSwap(seen, date.Unix())
	}
}

// now returns the time of the latest response by the server's clock, which is
// the one that stamped the objects and may differ from this machine's.
func (c *client) now() time.Time { return time.Unix(c.serverTime.Load(), 0).UTC() }

func (c *client) version(ctx context.Context) (*version.Info, error) {
	info := new(version.Info)
	if err := c.get(ctx, request{path: "/version", read: decoding(info)}); err != nil {
		return nil, err
	}
	return info, nil
}

// statusError turns a response into the error that client-go would give.
func statusError(resp *http.Response) error {
	const longestBody, longestMessage = 64 << 10, 200
	body, _ := io.ReadAll(io.LimitReader(resp.Body, longestBody))
	var status metav1.Status
	if json.Unmarshal(body, &status, snapshot.Tolerant) != nil || status.Message == "" {
		// Priority and Fairness answers in plain text, and proxies in HTML.
		status = metav1.Status{Message: resp.Status, ListMeta: status.ListMeta}
		text := strings.TrimSpace(string(body))
		if text != "" && len(text) <= longestMessage && !strings.ContainsAny(text, "<{") {
			status.Message += ": " + text
		}
	}
	status.Code = int32(resp.StatusCode)
	if seconds, err := strconv.ParseInt(resp.Header.Get("Retry-After"), 10, 32); err == nil {
		status.Details = &metav1.StatusDetails{RetryAfterSeconds: int32(seconds)}
	}
	return &apierrors.StatusError{ErrStatus: status}
}

// statusCode returns the HTTP status behind err, or 0 if there was none.
func statusCode(err error) int {
	if status, ok := errors.AsType[*apierrors.StatusError](err); ok {
		return int(status.ErrStatus.Code)
	}
	return 0
}

// withoutURL drops the long request URL that net/http puts in front of a cause.
func withoutURL(err error) error {
	if urlErr, ok := errors.AsType[*url.Error](err); ok {
		return urlErr.Err
	}
	return err
}
