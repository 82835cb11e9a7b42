//go:build unix

package stamp

import (
	"fmt"

	"golang.org/x/sys/unix"
)

// fileStamp changes when a file does. It includes the inode's change time,
// which cp -p, touch and tar can't set back.
func fileStamp(path string) (string, error) {
	var stat unix.Stat_t
	err := unix.Stat(path, &stat)
	return fmt.Sprintf("%d %d %d %d", stat.Ino, stat.Size, stat.Mtim.Nano(), stat.Ctim.Nano()), err
}
