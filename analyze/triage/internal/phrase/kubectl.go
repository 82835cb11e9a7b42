package phrase

import (
	"strings"

	"cmt/snapshot"
	"cmt/snapshot/words"
)

// Kubectl gives "kubectl edit deployment web -n shop", with any name quoted that a shell would misread.
func Kubectl(verb string, r snapshot.Ref) string {
	command := "kubectl " + verb + " " + words.Command(strings.ToLower(r.Kind), r.Name)
	if r.Namespace != "" {
		command += " -n " + words.Command(r.Namespace)
	}
	return command
}
