//go:build !unix

package stamp

import (
	"fmt"
	"os"
)

// fileStamp changes when a file does.
func fileStamp(path string) (string, error) {
	info, err := os.Stat(path)
	if err != nil {
		return "", err
	}
	return fmt.Sprintf("%d %d", info.Size(), info.ModTime().UnixNano()), nil
}
