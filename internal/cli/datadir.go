package cli

import (
	"crypto/tls"
	"errors"
	"fmt"
	"log"
	"net"
	"os"
	"path/filepath"
	"syscall"
	"time"

	genericoptions "k8s.io/apiserver/pkg/server/options"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
	"k8s.io/client-go/util/cert"
	logsapi "k8s.io/component-base/logs/api/v1"
	"k8s.io/klog/v2"

	"github.com/kcpedia/kcpedia/internal/kubeconfig"
)

// minCertificateLife is how long a kept certificate must have left to be used again.
const minCertificateLife = 180 * 24 * time.Hour

// dataDir is where serve keeps its files. Only its owner may read them.
type dataDir string

func (d dataDir) database() string   { return filepath.Join(string(d), "kcpedia.db") }
func (d dataDir) log() string        { return filepath.Join(string(d), "serve.log") }
func (d dataDir) kubeconfig() string { return filepath.Join(string(d), "kubeconfig") }

// wrote reports whether a file is the kubeconfig that serve writes here.
func (d dataDir) wrote(kubeconfig string) bool {
	given, givenErr := os.Stat(kubeconfig)
	own, ownErr := os.Stat(d.kubeconfig())
	return givenErr == nil && ownErr == nil && os.SameFile(given, own)
}

// lock makes the directory, keeps other processes out of it, and sends the log there.
func (d dataDir) lock(logging *logsapi.LoggingConfiguration) (release func(), err error) {
	if err := os.MkdirAll(string(d), 0o700); err != nil {
		return nil, fmt.Errorf("--data-dir: %w", err)
	}
	file, err := os.OpenFile(d.log(), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return nil, fmt.Errorf("--data-dir: %w", err)
	}
	if err := syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB); errors.Is(err, syscall.EWOULDBLOCK) {
		_ = file.Close()
		return nil, fmt.Errorf("another kcpedia serve is using %s: stop it, or choose another --data-dir", d)
	}
	if err := logsapi.ValidateAndApplyWithOptions(logging, &logsapi.LoggingOptions{ErrorStream: file, InfoStream: file}, nil); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	log.SetOutput(file)
	return func() {
		klog.Flush()
		_ = file.Close()
	}, nil
}

// localAccess is how the user who runs serve reaches it.
type localAccess struct {
	url, token string
	dir        dataDir
	withoutKCP bool
}

// write saves the serving certificate and the kubeconfig. The certificate is kept
// between runs, so that a browser need accept it only once.
func (l localAccess) write() (genericoptions.CertKey, error) {
	files := genericoptions.CertKey{CertFile: filepath.Join(string(l.dir), "serving.crt"), KeyFile: filepath.Join(string(l.dir), "serving.key")}
	if pair, err := tls.LoadX509KeyPair(files.CertFile, files.KeyFile); err != nil || time.Until(pair.Leaf.NotAfter) < minCertificateLife {
		certificate, key, err := cert.GenerateSelfSignedCertKey("localhost", []net.IP{net.IPv4(127, 0, 0, 1)}, nil)
		if err == nil {
			err = errors.Join(os.WriteFile(files.KeyFile, key, 0o600), os.WriteFile(files.CertFile, certificate, 0o600))
		}
		if err != nil {
			return files, fmt.Errorf("make a serving certificate: %w", err)
		}
	}
	authority, err := os.ReadFile(files.CertFile)
	if err != nil {
		return files, err
	}
	const name = "kcpedia"
	return files, kubeconfig.Write(l.dir.kubeconfig(), &clientcmdapi.Config{
		Clusters:       map[string]*clientcmdapi.Cluster{name: {Server: l.url, CertificateAuthorityData: authority}},
		AuthInfos:      map[string]*clientcmdapi.AuthInfo{name: {Token: l.token}},
		Contexts:       map[string]*clientcmdapi.Context{name: {Cluster: name, AuthInfo: name}},
		CurrentContext: name,
	})
}

func (l localAccess) instructions() string {
	first := "apibindings"
	if l.withoutKCP {
		first = "scopes"
	}
	return fmt.Sprintf(`
Try, in another terminal:

  kubectl --kubeconfig %s get %s

or open the explorer. Anyone with this link can read everything until kcpedia stops:

  %s/ui/#token=%s

Press Ctrl-C to stop.`, shellWord(l.dir.kubeconfig()), first, l.url, l.token)
}
