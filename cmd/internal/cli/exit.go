package cli

import (
	"errors"
	"fmt"
	"runtime"
	"syscall"
)

// The exit statuses. Scripts depend on them.
const (
	exitDone        = 0
	exitNo          = 1
	exitError       = 2
	exitIncomplete  = 3
	exitInterrupted = 130
	exitClosedPipe  = 141
)

// isClosedPipe reports whether a write failed because its reader has had enough.
// On Unix, SIGPIPE has as a rule ended the program by then.
func isClosedPipe(err error) bool {
	const windowsNoData = syscall.Errno(232)
	return errors.Is(err, syscall.EPIPE) || runtime.GOOS == "windows" && errors.Is(err, windowsNoData)
}

// An outcomeError ends a command with a status other than exitError. Its
// message may be empty, if the output has said it all.
type outcomeError struct {
	status  int
	message string
}

func (e outcomeError) Error() string { return e.message }

var (
	errAnswerIsNo  = outcomeError{status: exitNo}
	errIncomplete  = outcomeError{status: exitIncomplete}
	errInterrupted = outcomeError{status: exitInterrupted, message: "interrupted"}
)

// A usageError is a mistake on the command line.
type usageError struct{ error }

func usage(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }
