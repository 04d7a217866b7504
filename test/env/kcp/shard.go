package kcp

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"k8s.io/client-go/rest"

	"github.com/kcpedia/kcpedia/test/env"
	"github.com/kcpedia/kcpedia/test/env/proc"
)

// Shard is one kcp process with its embedded etcd. Its Admin is in MastersGroup.
type Shard struct {
	env.Endpoint
	Name    string
	Process *env.Process

	dataDir string
	root    *rest.Config
}

// newKCPProcess has what every "kcp start" needs to stay on loopback and out
// of other runs' way. Without the URLs, kcp advertises the machine's address.
func newKCPProcess(ctx context.Context, name, dataDir string, port int, externalURL string) (*env.Process, error) {
	path, err := env.Tool(ctx, "kcp")
	if err != nil {
		return nil, err
	}
	var etcdPort, peerPort int
	if err := proc.FreePorts(&etcdPort, &peerPort); err != nil {
		return nil, err
	}
	return &env.Process{
		Name: name,
		Path: path,
		Args: []string{
			"start",
			"--root-directory=" + dataDir,
			"--bind-address=127.0.0.1",
			"--external-hostname=127.0.0.1",
			fmt.Sprintf("--secure-port=%d", port),
			fmt.Sprintf("--embedded-etcd-client-port=%d", etcdPort),
			fmt.Sprintf("--embedded-etcd-peer-port=%d", peerPort),
			"--shard-base-url=" + env.URL(port),
			"--shard-virtual-workspace-url=" + env.URL(port),
			"--shard-external-url=" + externalURL,
			"--v=0",
		},
		Env:         []string{"UNSAFE_E2E_HACK_DISABLE_ETCD_FSYNC=true", "GOGC=200"},
		LogFile:     dataDir + ".log",
		StopTimeout: stopTimeout,
	}, nil
}

func (k *KCP) prepareShard(ctx context.Context, s *Shard, extraFlags []string) (err error) {
	s.dataDir, s.root = k.path(s.Name), k.Root.Admin()
	if s.Process, err = newKCPProcess(ctx, "kcp shard "+s.Name, s.dataDir, s.Port, k.FrontProxy.URL); err != nil {
		return err
	}
	client, clientErr := k.ClientCA.Client("shard-"+s.Name, MastersGroup).Write(k.path(s.Name + "-client"))
	internal, internalErr := k.writeKubeconfig(s.Name+"-internal",
		k.FrontProxy.User("logical-cluster-admin", "system:kcp:logical-cluster-admin"))
	external, externalErr := k.writeKubeconfig(s.Name+"-external",
		k.FrontProxy.User("external-logical-cluster-admin", "system:kcp:external-logical-cluster-admin"))
	if err := errors.Join(clientErr, internalErr, externalErr); err != nil {
		return err
	}
	flags := []string{
		"--shard-name=" + s.Name,
		"--shard-client-cert-file=" + client.Cert,
		"--shard-client-key-file=" + client.Key,
		"--shard-virtual-workspace-ca-file=" + k.ServingCAFile,
		"--logical-cluster-admin-kubeconfig=" + internal,
		"--external-logical-cluster-admin-kubeconfig=" + external,
		"--token-auth-file=" + k.tokenFile(),
		"--service-account-key-file=" + k.ServiceAccountKeyFile,
		"--service-account-private-key-file=" + k.ServiceAccountKeyFile,
		// A shard can't look up the service accounts of another.
		"--service-account-lookup=false",
	}
	if s != k.Root {
		flags = append(flags, "--root-shard-kubeconfig-file="+k.Kubeconfig, "--cache-kubeconfig="+k.Kubeconfig)
	}
	s.Process.Args = slices.Concat(s.Process.Args, k.ServingFlags(), k.AuthenticationFlags(), flags, extraFlags)
	return nil
}

// Start runs a stopped shard again, on the same port and data, and returns when
// it is ready and has its Shard object. Beta needs the root shard for that.
func (s *Shard) Start(ctx context.Context) error {
	if err := s.Process.Start(); err != nil {
		return err
	}
	return waitForShard(ctx, s.Process, s.Name, s.Admin(), s.root)
}

func waitForShard(ctx context.Context, p *env.Process, name string, shard, root *rest.Config) error {
	if err := p.WaitReady(ctx, readyTimeout, env.Answers(shard, "/readyz")); err != nil {
		return err
	}
	return p.WaitReady(ctx, readyTimeout, env.Answers(root, "/clusters/root/apis/core.kcp.io/v1alpha1/shards/"+name))
}

// Stop ends the shard and keeps its data.
func (s *Shard) Stop() error { return s.Process.Stop() }

// Backup saves the data of a stopped shard, in place of any earlier backup.
func (s *Shard) Backup() error { return s.copyData("back up", s.dataDir, s.dataDir+".backup") }

// Restore takes a stopped shard back to its Backup, resourceVersions included.
func (s *Shard) Restore() error { return s.copyData("restore", s.dataDir+".backup", s.dataDir) }

func (s *Shard) copyData(operation, from, to string) error {
	if s.Process.Running() {
		return fmt.Errorf("%s shard %s: stop it first", operation, s.Name)
	}
	_, err := os.Stat(from)
	if err == nil {
		err = os.RemoveAll(to)
	}
	if err == nil {
		err = os.CopyFS(to, os.DirFS(from))
	}
	if err != nil {
		return fmt.Errorf("%s shard %s: %w", operation, s.Name, err)
	}
	return nil
}
