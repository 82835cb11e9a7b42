package capture

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"maps"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strconv"
	"time"

	corev1 "k8s.io/api/core/v1"

	"cmt/snapshot"
	"cmt/snapshot/pod"
)

const (
	// A pod that restarted this recently may just be between two crashes.
	recentRestart = time.Hour
	// The kubelet's byte limit cuts off a log's end, which matters most, so it
	// is set this many times higher than ours and the start is cut here.
	logOverfetch = 16
	// A node that has stopped reporting is waited for only this long.
	silentNodeTimeout = 5 * time.Second
)

// wantLogs notes the logs of a pod that are to be fetched and can exist.
func (c *capture) wantLogs(o snapshot.Object) {
	if c.opts.Logs == LogsNone {
		return
	}
	facts := pod.State(o)
	if c.opts.Logs == LogsFailing && !facts.Failing && c.now().Sub(facts.LastRestart) > recentRestart {
		return
	}
	status := snapshot.Decode[struct {
		Status corev1.PodStatus `json:"status"`
	}](o).Status

	c.mu.Lock()
	defer c.mu.Unlock()
	for _, s := range slices.Concat(status.InitContainerStatuses, status.ContainerStatuses,
		status.EphemeralContainerStatuses) {
		log := snapshot.Log{Namespace: o.Namespace, Pod: o.Name, Container: s.Name}
		ranBefore := s.LastTerminationState.Terminated != nil || s.RestartCount > 0
		if ranBefore || s.State.Running != nil || s.State.Terminated != nil {
			c.logs[log] = facts.Node
		}
		if log.Previous = true; ranBefore {
			c.logs[log] = facts.Node
		}
	}
}

func (c *capture) noteIfSilent(node snapshot.Object) {
	if snapshot.ReadinessOf(node.Conditions()) == snapshot.NodeUnreachable {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.silentNodes[node.Name] = true
	}
}

func (c *capture) fetchLogs(ctx context.Context) error {
	if c.opts.Logs == LogsNone {
		return nil
	}
	c.manifest.Logs.MaxLines, c.manifest.Logs.MaxBytes = c.opts.LogLines, int(c.opts.LogBytes)
	c.manifest.Logs.Timestamps = true
	logs := slices.SortedFunc(maps.Keys(c.logs), func(a, b snapshot.Log) int {
		return cmp.Compare(a.FileName(), b.FileName())
	})
	failures := newLogFailures()
	err := each(ctx, c, "logs", logs, func(ctx context.Context, log snapshot.Log) error {
		node := c.logs[log]
		if failures.skip(log, node) {
			return nil
		}
		fetch := c.fetchLog
		if c.silentNodes[node] {
			fetch = c.fetchLogBriefly
		}
		data, err := fetch(ctx, log)
		if failures.note(log, node, err); err != nil {
			return fatal(ctx, err)
		}
		return c.w.WriteFile(snapshot.File{Name: log.FileName(), Data: data})
	})
	c.manifest.Problems = append(c.manifest.Problems, failures.problems()...)
	return err
}

func (c *capture) fetchLogBriefly(ctx context.Context, log snapshot.Log) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, silentNodeTimeout)
	defer cancel()
	data, err := c.fetchLog(ctx, log)
	if code := statusCode(err); err != nil && (code == 0 || code >= http.StatusInternalServerError) {
		return nil, unansweredError(c.logs[log])
	}
	return data, err
}

func (c *capture) fetchLog(ctx context.Context, log snapshot.Log) (data []byte, err error) {
	limit := logOverfetch * c.opts.LogBytes
	r := request{
		path: path.Join("/api/v1/namespaces", log.Namespace, "pods", log.Pod, "log"),
		query: url.Values{
			"container":  {log.Container},
			"timestamps": {"true"},
			"tailLines":  {strconv.Itoa(c.opts.LogLines)},
			"limitBytes": {strconv.FormatInt(limit, 10)},
		},
		read: func(body io.Reader) (err error) {
			data, err = io.ReadAll(io.LimitReader(body, limit))
			return err
		},
	}
	if log.Previous {
		r.query.Set("previous", "true")
	}
	send := func() error { return c.send(ctx, r) }
	err = c.retry(ctx, logAttempts, send)
	if err == nil && int64(len(data)) == limit {
		// The lines are so long that the end was cut off after all. Fewer fit.
		fitted := bytes.Count(data, []byte("\n"))
		r.query.Set("tailLines", strconv.Itoa(1+fitted/4))
		err = c.retry(ctx, logAttempts, send)
	}
	if err == nil && snapshot.IsLogFailure(data) {
		return nil, errLogGone
	}
	return tail(data, c.opts.LogLines, int(c.opts.LogBytes)), err
}

// tail returns the last lines of a log that fit both bounds. A last line that
// is too long by itself keeps its start.
func tail(log []byte, maxLines, maxBytes int) []byte {
	start := len(log)
	for range maxLines {
		if start == 0 {
			break
		}
		lineStart := bytes.LastIndexByte(log[:start-1], '\n') + 1
		if len(log)-lineStart > maxBytes {
			if start == len(log) {
				return log[lineStart : lineStart+maxBytes]
			}
			break
		}
		start = lineStart
	}
	return log[start:]
}
