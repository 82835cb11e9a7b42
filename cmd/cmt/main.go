// Cmt captures a Kubernetes cluster into one file, and answers questions about
// it with no cluster at hand. Run "cmt help" for its commands.
package main

import (
	"os"

	"cmt/cmd/internal/cli"
)

func main() { os.Exit(cli.Main()) }
