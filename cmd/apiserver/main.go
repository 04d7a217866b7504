// Command apiserver serves kcpedia's mirror of kcp as a read-only Kubernetes API.
package main

import (
	"fmt"
	"os"

	genericapiserver "k8s.io/apiserver/pkg/server"

	"github.com/kcpedia/kcpedia/internal/apiserver"
)

func main() {
	if err := apiserver.NewCommand().ExecuteContext(genericapiserver.SetupSignalContext()); err != nil {
		fmt.Fprintln(os.Stderr, "Error:", err)
		os.Exit(1)
	}
}
