package upgrade

import (
	"fmt"
	"os"
	"strings"
	"testing"
)

func TestNewestKnownIsTheReleaseThatIsBuiltIn(t *testing.T) {
	modules, err := os.ReadFile("../../go.mod")
	if err != nil {
		t.Fatal(err)
	}
	if !strings.Contains(string(modules), fmt.Sprintf("k8s.io/api v0.%d.", newestKnown.Minor())) {
		t.Error("k8s.io/api has moved on: renew the table of removed APIs, and then newestKnown")
	}
}
