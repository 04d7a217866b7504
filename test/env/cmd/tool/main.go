// Command tool prints the path of each named tool, building it if need be.
package main

import (
	"context"
	"fmt"
	"os"

	"github.com/kcpedia/kcpedia/test/env"
)

func main() {
	if len(os.Args) < 2 {
		fmt.Fprintln(os.Stderr, "usage: tool NAME...")
		os.Exit(2)
	}
	for _, name := range os.Args[1:] {
		path, err := env.Tool(context.Background(), name)
		if err != nil {
			fmt.Fprintln(os.Stderr, err)
			os.Exit(1)
		}
		fmt.Println(path)
	}
}
