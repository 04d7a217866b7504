package fakeshard

import (
	"crypto/tls"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"time"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kcpedia/kcpedia/test/env"
	"github.com/kcpedia/kcpedia/test/env/proc"
)

// Shard is one HTTPS server with its own resourceVersions.
type Shard struct {
	Name string

	kcp *KCP
	*state
	port     int
	server   *http.Server
	listener net.Listener
	// starts counts the calls of Start.
	starts  int
	removed bool
	backup  *state
	faults  []*injected
	// faultsChanged is closed when open watches must look at the faults again.
	faultsChanged chan struct{}
	cursors       map[string]*cursor
	lists         map[schema.GroupResource]int
	connections   connections
	// watchEnds counts the calls of EndWatches.
	watchEnds  int
	reviews    int
	reviewTime time.Duration
}

func (k *KCP) startShard(name string) (*Shard, error) {
	port, err := k.network.FreePort()
	if err != nil {
		return nil, err
	}
	s := &Shard{
		Name: name, kcp: k, port: port, faultsChanged: make(chan struct{}), lists: map[schema.GroupResource]int{},
		state: &state{
			resourceVersion: 100, collections: map[collectionKey]*collection{},
			apis: map[apiKey]api{}, clustersServing: map[api]int{}, inactive: map[string]bool{},
		},
	}
	k.mu.Lock()
	k.shards[name] = s
	for _, crd := range systemCRDs {
		s.write(api{schema: CRDs}, objectKey{cluster: "system:system-crds", name: crd.Resource.String()}, crd.crd(true))
	}
	s.write(api{schema: LogicalClusters}, objectKey{cluster: "system:shard", name: "cluster"}, "")
	s.write(api{schema: native(clusterRoles)}, objectKey{cluster: "system:admin", name: "cluster-admin"},
		`"rules":[{"apiGroups":["*"],"resources":["*"],"verbs":["*"]},{"nonResourceURLs":["*"],"verbs":["*"]}]`)
	s.bind("system:shard", TenancyExport, Workspaces)
	k.mu.Unlock()
	return s, s.Start()
}

func (s *Shard) url() string { return env.URL(s.port) }

// URL returns the shard's address.
func (s *Shard) URL() string {
	s.kcp.mu.RLock()
	defer s.kcp.mu.RUnlock()
	return s.url()
}

// Start serves a stopped shard again, at the same address and with empty watch caches.
func (s *Shard) Start() error {
	s.kcp.mu.Lock()
	defer s.kcp.mu.Unlock()
	if s.server != nil {
		return nil
	}
	listener, err := s.kcp.network.Listen(proc.Addr(s.port))
	if err != nil {
		return fmt.Errorf("start shard %s: %w", s.Name, err)
	}
	s.starts++
	s.state, s.cursors = s.restarted(), map[string]*cursor{}
	server := &http.Server{
		Handler:   http.HandlerFunc(s.serve),
		ConnState: s.connections.track,
		ErrorLog:  log.New(io.Discard, "", 0),
		HTTP2:     &http.HTTP2Config{MaxConcurrentStreams: 1000},
		TLSConfig: &tls.Config{ClientAuth: tls.RequestClientCert, GetCertificate: s.certificate},
	}
	s.server = server
	go func() { _ = server.ServeTLS(listener, "", "") }()
	s.listener = listener
	return nil
}

func (s *Shard) certificate(*tls.ClientHelloInfo) (*tls.Certificate, error) {
	s.kcp.mu.RLock()
	defer s.kcp.mu.RUnlock()
	certificate, err := s.kcp.certificates.server.TLS()
	return &certificate, err
}

// Stop cuts every connection and refuses new ones. The shard can still be written to.
func (s *Shard) Stop() {
	s.kcp.mu.Lock()
	server, listener := s.server, s.listener
	s.server = nil
	s.kcp.mu.Unlock()
	if server != nil {
		_ = server.Close()
		_ = listener.Close()
	}
}

// Announce creates the Shard object in root, or sets it to the shard's address.
func (s *Shard) Announce() { s.AnnounceAt(s.URL()) }

// AnnounceAt gives the Shard object any address.
func (s *Shard) AnnounceAt(url string) {
	s.kcp.Root.Put(Shards, "", s.Name, fmt.Sprintf(`"spec":{"baseURL":%q}`, url))
	s.kcp.mu.Lock()
	defer s.kcp.mu.Unlock()
	s.removed = false
}

// Remove deletes the Shard object. The server runs on.
func (s *Shard) Remove() {
	s.kcp.Root.Delete(Shards, "", s.Name)
	s.kcp.mu.Lock()
	defer s.kcp.mu.Unlock()
	s.removed = true
}

// Relocate restarts the shard on another port, and announces that.
func (s *Shard) Relocate() error {
	port, err := s.kcp.network.FreePort()
	if err != nil {
		return err
	}
	s.Stop()
	s.kcp.mu.Lock()
	s.port = port
	s.kcp.mu.Unlock()
	s.Announce()
	return s.Start()
}

// Backup saves the shard's data, except for generated objects.
func (s *Shard) Backup() {
	s.kcp.mu.Lock()
	defer s.kcp.mu.Unlock()
	s.backup = s.restarted()
}

// Restore takes a stopped shard back to its Backup, resourceVersions included.
func (s *Shard) Restore() {
	s.kcp.mu.Lock()
	defer s.kcp.mu.Unlock()
	s.state = s.backup.restarted()
}

// Compact empties the watch caches, so that a watch that is behind gets 410.
func (s *Shard) Compact() {
	s.kcp.mu.Lock()
	defer s.kcp.mu.Unlock()
	for _, c := range s.collections {
		c.events, c.compactedAt = nil, s.resourceVersion
	}
}

// Lists returns how many lists of a resource have been started.
func (s *Shard) Lists(resource *Schema) int {
	s.kcp.mu.RLock()
	defer s.kcp.mu.RUnlock()
	return s.lists[resource.Resource]
}

func (s *Shard) write(a api, key objectKey, fields string) {
	s.put(a.collection(), object{objectKey: key, uid: s.kcp.unique(s.kcp.uidPrefix), fields: fields})
}

// api returns what a cluster serves as a resource.
func (s *Shard) api(cluster string, resource schema.GroupResource) (api, bool) {
	if n := native(resource); n != nil {
		return api{schema: n}, true
	}
	a, ok := s.apis[apiKey{cluster, resource}]
	return a, ok
}

func (s *Shard) bind(cluster string, export *Export, bound *Schema) {
	crd := objectKey{cluster: "system:bound-crds", name: bound.uid()}
	if s.collection(collectionKey{resource: CRDs.Resource}).objects[crd] == nil {
		s.write(api{schema: CRDs}, crd, bound.crd(true))
	}
	s.setAPI(apiKey{cluster, bound.Resource}, api{schema: bound, export: export})
	storageVersions := fmt.Sprintf("[%q]", bound.Versions[0])
	if export.Virtual {
		storageVersions = "[]"
	}
	s.write(api{schema: APIBindings}, objectKey{cluster: cluster, name: export.Name}, fmt.Sprintf(
		`"spec":{"reference":{"export":{"path":%q,"name":%q}}},"status":{"phase":"Bound","apiExportClusterName":%[1]q,`+
			`"boundResources":[{"group":%[3]q,"resource":%q,"schema":{"name":%q,"UID":%q,"identityHash":%q},"storageVersions":%s}]}`,
		export.Cluster, export.Name, bound.Resource.Group, bound.Resource.Resource, bound.Name(), bound.uid(), export.Identity(), storageVersions))
}
