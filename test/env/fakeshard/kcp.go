// Package fakeshard is a fast kcp in the test's own process, for faults that a
// real one cannot be made to have and for more objects than it could hold.
//
// It serves what the syncer reads, over HTTPS on loopback or in memory, and goes wrong as kcp
// does: a wildcard takes the schema of any one binding, an open watch keeps the
// schema that it started with, and an inactive workspace breaks its shard's
// wildcards. It is changed through methods, never through HTTP. All of them are
// safe for concurrent use.
package fakeshard

import (
	"crypto/rand"
	"errors"
	"fmt"
	"sync"
	"testing"

	"k8s.io/client-go/rest"

	"github.com/kcpedia/kcpedia/test/env"
	"github.com/kcpedia/kcpedia/test/env/pki"
)

// KCP is a root shard and any number of others.
type KCP struct {
	// Root is the root workspace, on the shard named root.
	Root *Workspace

	network network
	// uidPrefix keeps two of them from passing for each other.
	uidPrefix string
	// mu guards the state of every shard and workspace.
	mu           sync.RWMutex
	shards       map[string]*Shard
	workspaces   map[string]*Workspace
	exports      map[string]*Export
	serial       int
	certificates *certificates
}

// certificates is one generation of certificates.
type certificates struct {
	name   string
	ca     *pki.CA
	client pki.KeyPair
	server pki.KeyPair
}

// Start runs the shard root and the others named.
func Start(shards ...string) (*KCP, error) { return start(loopback{}, shards) }

func start(network network, shards []string) (*KCP, error) {
	k := &KCP{network: network, uidPrefix: "uid-" + rand.Text()[:8] + "-", shards: map[string]*Shard{}, workspaces: map[string]*Workspace{}, exports: map[string]*Export{}}
	k.RotateCertificates()
	root, err := k.startShard("root")
	if err != nil {
		return nil, err
	}
	k.Root = k.newWorkspace(nil, "root", "root", root)
	k.Root.Bind(ShardsExport)
	root.Announce()
	for _, name := range shards {
		if _, err := k.AddShard(name); err != nil {
			return nil, errors.Join(err, k.Close())
		}
	}
	return k, nil
}

// New is Start for a test.
func New(t testing.TB, shards ...string) *KCP {
	t.Helper()
	return own(t, loopback{}, shards)
}

// NewInMemory is New for a test in a testing/synctest bubble. Its shards can be
// reached only through [KCP.Config].
func NewInMemory(t testing.TB, shards ...string) *KCP {
	t.Helper()
	return own(t, &memoryNetwork{}, shards)
}

func own(t testing.TB, network network, shards []string) *KCP {
	t.Helper()
	k, err := start(network, shards)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = k.Close() })
	return k
}

// Close stops every shard.
func (k *KCP) Close() error {
	for _, s := range k.Shards() {
		s.Stop()
	}
	return nil
}

// Config reaches the root shard, with a certificate that every shard accepts.
func (k *KCP) Config() *rest.Config {
	k.mu.RLock()
	defer k.mu.RUnlock()
	config := env.CertConfig(k.shards["root"].url(), k.certificates.ca, k.certificates.client)
	if memory, ok := k.network.(*memoryNetwork); ok {
		config.Dial = memory.Dial
	}
	return config
}

// RotateCertificates replaces the authority of servers and clients. Connections
// stay open, but their requests get 401.
func (k *KCP) RotateCertificates() {
	k.mu.Lock()
	defer k.mu.Unlock()
	name := k.unique("authority-")
	ca := pki.NewCA(name)
	k.certificates = &certificates{name: name, ca: ca, client: ca.Client("admin", "system:masters"), server: ca.Server()}
}

// Shard returns the shard of that name, or nil.
func (k *KCP) Shard(name string) *Shard {
	k.mu.RLock()
	defer k.mu.RUnlock()
	return k.shards[name]
}

// Shards returns every shard that was started, in no order.
func (k *KCP) Shards() []*Shard {
	k.mu.RLock()
	defer k.mu.RUnlock()
	var shards []*Shard
	for _, s := range k.shards {
		shards = append(shards, s)
	}
	return shards
}

// AddShard starts a shard and creates its Shard object.
func (k *KCP) AddShard(name string) (*Shard, error) {
	s, err := k.startShard(name)
	if err != nil {
		return nil, err
	}
	s.Announce()
	return s, nil
}

func (k *KCP) unique(prefix string) string {
	k.serial++
	return fmt.Sprintf("%s%08d", prefix, k.serial)
}
