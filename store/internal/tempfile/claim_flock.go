//go:build linux || darwin || freebsd || netbsd || openbsd

package tempfile

import (
	"errors"
	"os"
	"syscall"
	"time"
)

// claim marks dir as being written to, until release or the end of the process,
// however that comes. First it calls tidy, and says whether dir has no other
// claim. The lock is on the folder since the files have locks of SQLite's.
func claim(dir string, tidy func(alone bool)) (release func()) {
	folder, err := os.Open(dir)
	if err != nil {
		return func() {}
	}
	lock := func(how int) error { return syscall.Flock(int(folder.Fd()), how|syscall.LOCK_NB) }
	tidy(lock(syscall.LOCK_EX) == nil)
	// Another cmt tidies for a moment, but flock(1) may hold the folder for good.
	for range 200 {
		if !errors.Is(lock(syscall.LOCK_SH), syscall.EWOULDBLOCK) {
			break
		}
		time.Sleep(10 * time.Millisecond)
	}
	return func() { _ = folder.Close() }
}
