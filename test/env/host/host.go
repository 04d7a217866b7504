// Package host runs the control plane of a Kubernetes cluster, with no nodes,
// for an extension apiserver to be aggregated into.
package host

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"k8s.io/client-go/rest"

	"github.com/kcpedia/kcpedia/test/env"
	"github.com/kcpedia/kcpedia/test/env/pki"
	"github.com/kcpedia/kcpedia/test/env/proc"
)

const readyTimeout = 3 * time.Minute

// Options configures a host. The zero value works.
type Options struct {
	// NamespaceController runs that controller alone. Without it, a deleted
	// namespace stays Terminating.
	NamespaceController bool
	// APIServerFlags are added to kube-apiserver's command line.
	APIServerFlags []string
}

// Host is etcd and a kube-apiserver with RBAC and aggregation. Its Admin is in
// system:masters.
//
// An extension apiserver takes ServingFlags, whose certificate the aggregator
// trusts, and DelegateKubeconfig, through which it finds the client CAs.
type Host struct {
	env.Endpoint
	*pki.Authorities

	// Kubeconfig is a file for Admin.
	Kubeconfig string
	// DelegateKubeconfig is a file for a user with only the standard roles for
	// delegated authentication and authorization.
	DelegateKubeconfig string
	// Dir holds all data and logs.
	Dir string

	processes []*env.Process
}

// Start returns when the host serves requests.
func Start(ctx context.Context, options Options) (*Host, error) {
	dir, err := proc.TempDir("host")
	if err != nil {
		return nil, err
	}
	h := &Host{Dir: dir}
	if err := h.start(ctx, options); err != nil {
		return nil, errors.Join(fmt.Errorf("start the host cluster: %w", err), h.Close())
	}
	return h, nil
}

// New starts a host that lasts as long as the test.
func New(t testing.TB, options Options) *Host {
	t.Helper()
	h, err := Start(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := h.Close(); err != nil {
			t.Error(err)
		}
	})
	env.LogOnFailure(t, h.Processes()...)
	return h
}

func (h *Host) start(ctx context.Context, options Options) (err error) {
	if h.Authorities, err = pki.NewAuthorities(h.Dir, serviceHostname); err != nil {
		return err
	}
	port, err := proc.FreePort()
	if err != nil {
		return err
	}
	h.Endpoint = env.NewEndpoint(port, h.Authorities, "admin", "system:masters")
	h.Kubeconfig, h.DelegateKubeconfig = h.path("admin.kubeconfig"), h.path("delegate.kubeconfig")
	if err := errors.Join(
		env.WriteKubeconfig(h.Kubeconfig, h.Admin()),
		env.WriteKubeconfig(h.DelegateKubeconfig, h.User(delegateUser)),
	); err != nil {
		return err
	}
	etcdURL, err := h.startEtcd(ctx)
	if err != nil {
		return err
	}
	if err := h.startAPIServer(ctx, etcdURL, options.APIServerFlags); err != nil {
		return err
	}
	if options.NamespaceController {
		_, err := h.run(ctx, "kube-controller-manager", "--kubeconfig="+h.Kubeconfig,
			"--controllers=namespace-controller", "--leader-elect=false", "--secure-port=0")
		if err != nil {
			return err
		}
	}
	return h.authorizeDelegate(ctx)
}

func (h *Host) startEtcd(ctx context.Context) (url string, err error) {
	var clientPort, peerPort int
	if err := proc.FreePorts(&clientPort, &peerPort); err != nil {
		return "", err
	}
	url, peerURL := "http://"+proc.Addr(clientPort), "http://"+proc.Addr(peerPort)
	etcd, err := h.run(ctx, "etcd", "--data-dir="+h.path("etcd"), "--unsafe-no-fsync", "--log-level=warn",
		"--listen-client-urls="+url, "--advertise-client-urls="+url,
		"--listen-peer-urls="+peerURL, "--initial-advertise-peer-urls="+peerURL, "--initial-cluster=default="+peerURL)
	if err != nil {
		return "", err
	}
	return url, etcd.WaitReady(ctx, readyTimeout, env.Answers(&rest.Config{Host: url}, "/health"))
}

func (h *Host) startAPIServer(ctx context.Context, etcdURL string, extraFlags []string) error {
	flags := []string{
		fmt.Sprintf("--secure-port=%d", h.Port),
		"--advertise-address=127.0.0.1",
		// The kubernetes Service can't have a loopback endpoint.
		"--endpoint-reconciler-type=none",
		"--etcd-servers=" + etcdURL,
		"--authorization-mode=RBAC",
		"--service-cluster-ip-range=10.0.0.0/24",
		"--service-account-issuer=" + h.URL,
		"--service-account-key-file=" + h.ServiceAccountKeyFile,
		"--service-account-signing-key-file=" + h.ServiceAccountKeyFile,
		"--proxy-client-cert-file=" + h.ProxyClient.Cert,
		"--proxy-client-key-file=" + h.ProxyClient.Key,
	}
	server, err := h.run(ctx, "kube-apiserver", slices.Concat(h.ServingFlags(), h.AuthenticationFlags(), flags, extraFlags)...)
	if err != nil {
		return err
	}
	return server.WaitReady(ctx, readyTimeout, env.Answers(h.Admin(), "/readyz"))
}

func (h *Host) run(ctx context.Context, tool string, args ...string) (*env.Process, error) {
	path, err := env.Tool(ctx, tool)
	if err != nil {
		return nil, err
	}
	p := &env.Process{Name: tool, Path: path, Args: args, LogFile: h.path(tool + ".log")}
	h.processes = append(h.processes, p)
	return p, p.Start()
}

// Apply creates or replaces the objects of a YAML manifest, as env.Apply does.
func (h *Host) Apply(ctx context.Context, manifest string) error {
	return env.Apply(ctx, h.Admin(), manifest)
}

// Processes returns every process, for env.LogOnFailure.
func (h *Host) Processes() []*env.Process { return h.processes }

// Close ends every process and removes all files.
func (h *Host) Close() error {
	var errs []error
	for _, p := range slices.Backward(h.processes) {
		errs = append(errs, p.Kill())
	}
	return errors.Join(append(errs, os.RemoveAll(h.Dir))...)
}

func (h *Host) path(name string) string { return filepath.Join(h.Dir, name) }
