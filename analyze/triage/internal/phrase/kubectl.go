package phrase

import (
	"strings"

	"cmt/snapshot"
)

// Kubectl gives "kubectl edit deployment web -n shop".
func Kubectl(verb string, r snapshot.Ref) string {
	command := "kubectl " + verb + " " + strings.ToLower(r.Kind) + " " + r.Name
	if r.Namespace != "" {
		command += " -n " + r.Namespace
	}
	return command
}
