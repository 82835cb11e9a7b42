package apiserver

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	utilnet "k8s.io/apimachinery/pkg/util/net"

	"cmt/report/term"
)

const chunkSize = 32 << 10

// A reply is a response that is sent in chunks. Until the first has gone, an
// error can still take its place.
type reply struct {
	http.ResponseWriter
	code    int
	pending []byte
	begun   bool
}

func newReply(w http.ResponseWriter) *reply {
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Cache-Control", "no-cache, private")
	return &reply{ResponseWriter: w, code: http.StatusOK}
}

func (r *reply) Write(data []byte) (int, error) {
	if len(r.pending)+len(data) < chunkSize {
		r.pending = append(r.pending, data...)
		return len(data), nil
	}
	if err := r.flush(); err != nil {
		return 0, err
	}
	return r.ResponseWriter.Write(data)
}

// text adds a few bytes, which never need a flush of their own.
func (r *reply) text(s string) { r.pending = append(r.pending, s...) }

func (r *reply) json(v any) error { return json.NewEncoder(r).Encode(v) }

func (r *reply) flush() error {
	if !r.begun {
		r.begun = true
		r.WriteHeader(r.code)
	}
	_, err := r.ResponseWriter.Write(r.pending)
	r.pending = r.pending[:0]
	return errors.Join(err, http.NewResponseController(r.ResponseWriter).Flush())
}

// warn adds a warning, which kubectl prints on standard error.
func (r *reply) warn(format string, args ...any) {
	const miscellaneous = 299
	if header, err := utilnet.NewWarningHeader(miscellaneous, "-", term.Safe(fmt.Sprintf(format, args...))); err == nil {
		r.Header().Add("Warning", header)
	}
}

// finish sends what is left, or else err as a Status.
func (r *reply) finish(err error) {
	if err != nil && r.begun {
		// Half a list must not pass for a whole one.
		panic(http.ErrAbortHandler)
	}
	if err != nil {
		failure, ok := errors.AsType[*apierrors.StatusError](err)
		if !ok {
			failure = apierrors.NewInternalError(err)
		}
		status := failure.Status()
		status.TypeMeta = metav1.TypeMeta{APIVersion: "v1", Kind: "Status"}
		r.Header().Set("Content-Type", "application/json")
		r.code, r.pending = int(status.Code), nil
		_ = r.json(status)
	}
	_ = r.flush() // The client has gone.
}

func statusError(code int32, reason metav1.StatusReason, format string, args ...any) error {
	return &apierrors.StatusError{ErrStatus: metav1.Status{
		Status: metav1.StatusFailure, Code: code, Reason: reason, Message: term.Safe(fmt.Sprintf(format, args...)),
	}}
}

var errReadOnly = refused("it is read-only")

func refused(why string) error {
	return statusError(http.StatusMethodNotAllowed, metav1.StatusReasonMethodNotAllowed, "this is a snapshot, not a cluster: %s", why)
}

func notFound(format string, args ...any) error {
	return statusError(http.StatusNotFound, metav1.StatusReasonNotFound, format, args...)
}

func badRequest(format string, args ...any) error {
	return statusError(http.StatusBadRequest, metav1.StatusReasonBadRequest, format, args...)
}

// notCaptured is Forbidden, the one error that clients take for "you can't know"
// and neither retry nor read as "there is none".
func notCaptured(format string, args ...any) error {
	return statusError(http.StatusForbidden, metav1.StatusReasonForbidden, format, args...)
}
