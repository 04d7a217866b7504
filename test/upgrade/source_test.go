package upgrade_test

import (
	"context"
	"fmt"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/watch"

	"github.com/kcpedia/kcpedia/internal/sleep"
	"github.com/kcpedia/kcpedia/test/env"
	"github.com/kcpedia/kcpedia/test/env/fakeshard"
)

const widgetsPath = "/apis/example.io/v1/widgets"

var widgets = &fakeshard.Schema{
	Resource: schema.GroupResource{Group: "example.io", Resource: "widgets"}, Kind: "Widget", Versions: []string{"v1"}, Namespaced: true,
}

// change is what one write did. A widget's serial is the number of the write that gave it its content.
type change struct {
	Type       watch.EventType
	Path, Name string
	Serial     int64
}

// source is two generated shards, and a record of every write to their widgets.
type source struct {
	*fakeshard.KCP
	kubeconfig string
	workspaces []*fakeshard.Workspace
	// serials holds the widgets that exist, by path and name.
	serials map[[2]string]int64

	mu      sync.Mutex
	changes []change
}

func newSource(t *testing.T) *source {
	s := &source{KCP: fakeshard.New(t, "second"), kubeconfig: filepath.Join(t.TempDir(), "kubeconfig"), serials: map[[2]string]int64{}}
	must(t, env.WriteKubeconfig(s.kubeconfig, s.Config()))
	export := &fakeshard.Export{Cluster: "root", Name: "widgets", Schema: widgets}
	for i, shard := range []string{"root", "second", "root", "second"} {
		workspace := s.Root.Create(fmt.Sprint("team-", i), shard)
		workspace.Bind(export)
		s.workspaces = append(s.workspaces, workspace)
	}
	return s
}

// write creates, updates or deletes the next widget.
func (s *source) write() {
	s.mu.Lock()
	defer s.mu.Unlock()
	n := len(s.changes)
	workspace, name := s.workspaces[n%len(s.workspaces)], fmt.Sprint("widget-", n%13)
	key := [2]string{workspace.Path, name}
	last, exists := s.serials[key]
	if exists && n%5 == 0 {
		workspace.Delete(widgets, "default", name)
		delete(s.serials, key)
		s.changes = append(s.changes, change{watch.Deleted, workspace.Path, name, last})
		return
	}
	made := change{watch.Added, workspace.Path, name, int64(n)}
	if exists {
		made.Type = watch.Modified
	}
	workspace.Put(widgets, "default", name, fmt.Sprintf(`"spec":{"serial":%d}`, n))
	s.serials[key], s.changes = made.Serial, append(s.changes, made)
}

func (s *source) keepWriting(ctx context.Context) {
	for sleep.For(ctx, 5*time.Millisecond) {
		s.write()
	}
}

func (s *source) written() []change {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.changes
}

func (s *source) lists() (count int) {
	for _, shard := range s.Shards() {
		count += shard.Lists(widgets)
	}
	return count
}
