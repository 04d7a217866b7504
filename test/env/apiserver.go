package env

import (
	"fmt"
	"path/filepath"
	"slices"

	"github.com/kcpedia/kcpedia/test/env/pki"
	"github.com/kcpedia/kcpedia/test/env/proc"
)

// APIServer is an apiserver with certificates of its own, for generated shards, which
// issue none. Its Admin is a fleet reader.
type APIServer struct {
	Endpoint
	Process *Process
}

// StartAPIServer runs a binary with --access=kcp, and does not wait for it. It keeps its files in dir.
func StartAPIServer(binary, dir, kubeconfig, dsn string) (*APIServer, error) {
	authorities, err := pki.NewAuthorities(dir)
	if err != nil {
		return nil, err
	}
	port, err := proc.FreePort()
	if err != nil {
		return nil, err
	}
	s := &APIServer{Endpoint: NewEndpoint(port, authorities, "fleet-reader", "system:masters"), Process: &Process{
		Name: "apiserver", Path: binary, LogFile: filepath.Join(dir, "log"),
		Args: slices.Concat(authorities.ServingFlags(), authorities.AuthenticationFlags(), []string{
			"--access=kcp", "--kcp-kubeconfig=" + kubeconfig, "--database=" + dsn, fmt.Sprint("--secure-port=", port),
		}),
	}}
	return s, s.Process.Start()
}
