// Command kcpedia runs a mirror of kcp on one machine, and helps to use any.
package main

import (
	"fmt"
	"os"

	genericapiserver "k8s.io/apiserver/pkg/server"

	"github.com/kcpedia/kcpedia/internal/cli"
)

func main() {
	if err := cli.NewCommand().ExecuteContext(genericapiserver.SetupSignalContext()); err != nil {
		fmt.Fprintln(os.Stderr, "Error:", err)
		os.Exit(1)
	}
}
