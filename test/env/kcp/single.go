package kcp

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/kcpedia/kcpedia/test/env"
	"github.com/kcpedia/kcpedia/test/env/proc"
)

// Single is one "kcp start" with its own certificates and tokens, as a new user
// has it. Its only shard is RootShard.
type Single struct {
	*Fleet
	Process *env.Process
	// Kubeconfig is the admin.kubeconfig that kcp wrote.
	Kubeconfig string

	dir string
}

// StartSingle returns when the kcp can take workspaces.
func StartSingle(ctx context.Context) (*Single, error) {
	port, err := proc.FreePort()
	if err != nil {
		return nil, err
	}
	dir, err := proc.TempDir("kcp")
	if err != nil {
		return nil, err
	}
	dataDir := filepath.Join(dir, "kcp")
	s := &Single{dir: dir, Kubeconfig: filepath.Join(dataDir, "admin.kubeconfig")}
	if s.Process, err = newKCPProcess(ctx, "kcp", dataDir, port, env.URL(port)); err != nil {
		return nil, errors.Join(err, os.RemoveAll(dir))
	}
	if err := s.start(ctx); err != nil {
		return nil, errors.Join(fmt.Errorf("start kcp: %w", err), s.Close())
	}
	return s, nil
}

func (s *Single) start(ctx context.Context) error {
	if err := s.Process.Start(); err != nil {
		return err
	}
	root := member{name: RootShard}
	err := s.Process.WaitReady(ctx, readyTimeout, func(context.Context) (err error) {
		if root.master, err = s.Config("shard-base"); err == nil {
			root.owner, err = s.Config("base")
		}
		return err
	})
	if err != nil {
		return err
	}
	s.Fleet = &Fleet{members: []member{root}}
	return waitForShard(ctx, s.Process, RootShard, root.master, root.master)
}

// Config is an unthrottled client for one context of Kubeconfig.
func (s *Single) Config(contextName string) (*rest.Config, error) {
	file, err := clientcmd.LoadFromFile(s.Kubeconfig)
	if err != nil {
		return nil, err
	}
	config, err := clientcmd.NewNonInteractiveClientConfig(*file, contextName, &clientcmd.ConfigOverrides{}, nil).ClientConfig()
	if err != nil {
		return nil, err
	}
	config.QPS = -1
	return config, nil
}

// Close ends the process and removes all files.
func (s *Single) Close() error { return errors.Join(s.Process.Kill(), os.RemoveAll(s.dir)) }
