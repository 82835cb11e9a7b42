package phrase

import (
	"fmt"
	"strings"

	"cmt/snapshot"
	"cmt/snapshot/words"
)

// Command fills in the format of a command line, with each value quoted if a shell would misread it.
// The verbs must be %s, and stand outside any quotes.
func Command(format string, values ...string) string {
	quoted := make([]any, len(values))
	for i, value := range values {
		quoted[i] = words.Command(value)
	}
	return fmt.Sprintf(format, quoted...)
}

// Kubectl gives "kubectl edit deployment web -n shop", with any name quoted that a shell would misread.
func Kubectl(verb string, r snapshot.Ref) string {
	command := "kubectl " + verb + " " + words.Command(strings.ToLower(r.Kind), r.Name)
	if r.Namespace != "" {
		command += " -n " + words.Command(r.Namespace)
	}
	return command
}

// KubectlLogs gives the command that prints a log.
func KubectlLogs(log snapshot.Log) string {
	line := []string{"kubectl", "logs", log.Pod, "-n", log.Namespace}
	if log.Container != snapshot.UnknownContainer {
		line = append(line, "-c", log.Container)
	}
	if log.Previous {
		line = append(line, "--previous")
	}
	return words.Command(line...)
}
