package capture

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	utilnet "k8s.io/apimachinery/pkg/util/net"
	"k8s.io/apimachinery/pkg/util/wait"
)

// How often one request is sent.
const (
	listAttempts = 6
	logAttempts  = 3
	// A server that says when to come back is believed for longer.
	throttledAttempts = 10
	hungAttempts      = 2
)

const (
	firstPause   = 200 * time.Millisecond
	longestPause = 30 * time.Second
)

// A hangError is the time for which the server kept a request waiting.
type hangError time.Duration

func (e hangError) Error() string {
	return fmt.Sprintf("timed out after %s", time.Duration(e))
}

func hung(err error) bool {
	_, ok := errors.AsType[hangError](err)
	return ok
}

// A writeError comes from storing what was read. It ends the whole capture.
type writeError struct{ error }

func (e writeError) Unwrap() error { return e.error }

// fatal returns the error that must end the capture after a request has failed
// with err, or nil if the rest can go on.
func fatal(ctx context.Context, err error) error {
	if write, ok := errors.AsType[writeError](err); ok {
		return write.error
	}
	return ctx.Err()
}

var errLost = errors.New("the API server stopped answering")

// retry calls attempt until it succeeds, fails for good, or has had its turns.
func (c *client) retry(ctx context.Context, attempts int, attempt func() error) error {
	pause, hangs := firstPause, 0
	for n := 1; !c.lost.Load(); n++ {
		err := attempt()
		if err == nil || fatal(ctx, err) != nil {
			return err
		}
		if hung(err) {
			hangs++
		}
		if hangs == hungAttempts {
			c.checkAlive(ctx)
			return err
		}
		if n >= c.attemptsFor(err, attempts) {
			// A server that is only restarting gets as long as one that hangs.
			if last := c.lastAnswer.Load(); last != nil && time.Since(*last) > c.timeout {
				c.checkAlive(ctx)
			}
			return err
		}
		delay := pause
		if seconds, told := apierrors.SuggestsClientDelay(err); told {
			delay = max(delay, time.Duration(seconds)*time.Second)
		}
		select {
		case <-time.After(wait.Jitter(min(delay, longestPause), 0.2)):
			pause = min(2*pause, 16*firstPause)
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return errLost
}

func (c *client) attemptsFor(err error, usual int) int {
	switch code := statusCode(err); {
	case code == http.StatusTooManyRequests:
		return throttledAttempts
	case code >= http.StatusInternalServerError, code == http.StatusRequestTimeout:
		return usual
	case code == http.StatusUnauthorized && c.config.ExecProvider != nil:
		return 2 // The refusal has made the plugin fetch new credentials.
	case code != 0, errors.Is(err, errNotAList):
		return 1
	case c.serverTime.Load() != 0, hung(err), utilnet.IsProbableEOF(err), utilnet.IsConnectionReset(err):
		return usual
	}
	// Before first contact, a wrong address or certificate is the likely cause.
	return 1
}

// checkAlive tells a list that gets no answer from a server that gives none.
func (c *client) checkAlive(ctx context.Context) {
	last := c.lastAnswer.Load()
	if last == nil {
		return
	}
	err := c.send(ctx, request{path: "/version", read: func(io.Reader) error { return nil }})
	if hung(err) || c.lastAnswer.Load() == last && time.Since(*last) > c.timeout {
		c.lost.Store(true)
	}
}
