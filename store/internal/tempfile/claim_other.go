//go:build !(linux || darwin || freebsd || netbsd || openbsd)

package tempfile

// claim has no lock to go by here, so only age shows that a file is abandoned.
func claim(_ string, tidy func(alone bool)) (release func()) {
	tidy(false)
	return func() {}
}
