package shard

import (
	"context"
	"encoding/json"
	"slices"
	"sync"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/kcpedia/kcpedia/internal/kcp"
	"github.com/kcpedia/kcpedia/internal/sleep"
	"github.com/kcpedia/kcpedia/internal/syncer/apis"
	"github.com/kcpedia/kcpedia/internal/syncer/source"
	"github.com/kcpedia/kcpedia/internal/syncer/stream"
	"github.com/kcpedia/kcpedia/pkg/storage"
)

const standInsPerBatch = 500

// standIns stores a LogicalCluster for each workspace of a shard that shows none,
// since readers know a workspace by that object.
type standIns struct {
	sink   sink
	replan chan struct{}
	// stored belongs to Run. It is nil unless the store is known to hold just these.
	stored map[string]source.Workspace

	mu      sync.Mutex
	listed  bool
	failure apis.Failure
}

func newStandIns(sink sink) *standIns { return &standIns{sink: sink, replan: make(chan struct{}, 1)} }

func (s *standIns) Replan() { sleep.Wake(s.replan) }

// Status includes that of the index, which the workspaces come from.
func (s *standIns) Status() stream.Status {
	health := s.sink.index.Health()
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.listed {
		health.Phase = apis.Worse(health.Phase, storage.PhaseListing)
	}
	health.AddFailure("write to the database", s.failure)
	status := stream.Status{Phase: health.Phase, Error: health.Error, Attempted: s.listed}
	if status.Phase == storage.PhaseLive {
		// An index is live only while its shard answers.
		status.LastContact = time.Now()
	}
	return status
}

func (s *standIns) Run(ctx context.Context) {
	for ctx.Err() == nil {
		wanted := s.sink.reading.Workspaces()
		err := s.store(ctx, wanted)
		var retry <-chan time.Time
		if s.stored = wanted; err != nil {
			s.stored, retry = nil, time.After(resyncInterval)
		}
		s.mu.Lock()
		s.listed, s.failure = s.listed || err == nil, s.failure.Record(err)
		s.mu.Unlock()
		sleep.Wake(s.sink.reportSoon)
		select {
		case <-ctx.Done():
		case <-s.replan:
		case <-retry:
		}
	}
}

// store writes what differs, or else a whole list.
func (s *standIns) store(ctx context.Context, wanted map[string]source.Workspace) error {
	listing := s.stored == nil
	if listing {
		if _, err := s.sink.Open(ctx); err != nil {
			return err
		}
		if err := s.sink.BeginList(ctx, ""); err != nil {
			return err
		}
	}
	var differing []string
	for cluster, workspace := range wanted {
		if stored, ok := s.stored[cluster]; !ok || stored != workspace {
			differing = append(differing, cluster)
		}
	}
	for cluster := range s.stored {
		if _, ok := wanted[cluster]; !ok {
			differing = append(differing, cluster)
		}
	}
	for clusters := range slices.Chunk(differing, standInsPerBatch) {
		batch := storage.Batch{Listed: listing}
		for _, cluster := range clusters {
			workspace, exists := wanted[cluster]
			content, err := s.content(cluster, workspace)
			if err != nil {
				return err
			}
			batch.Ops = append(batch.Ops, storage.Op{Content: content, Delete: !exists})
		}
		if err := s.sink.Apply(ctx, batch); err != nil {
			return err
		}
	}
	if listing {
		return s.sink.EndList(ctx, "", "")
	}
	return nil
}

type logicalCluster struct {
	Metadata metav1.ObjectMeta `json:"metadata"`
	Status   struct {
		Phase string `json:"phase,omitempty"`
	} `json:"status,omitzero"`
}

func (s *standIns) content(cluster string, workspace source.Workspace) (*storage.Content, error) {
	object := logicalCluster{Metadata: metav1.ObjectMeta{
		Name: "cluster",
		// With another UID on a second shard, the store would take it for a duplicate cluster.
		UID:               types.UID("stand-in-" + cluster),
		CreationTimestamp: metav1.NewTime(workspace.Created),
		Annotations:       map[string]string{kcp.AnnotationStandIn: "true"},
	}}
	object.Status.Phase = workspace.Phase
	if workspace.Path != "" {
		// The store writes only content that has changed.
		object.Metadata.Annotations[kcp.AnnotationPath] = workspace.Path
	}
	if workspace.Unverified {
		object.Metadata.Annotations[kcp.AnnotationPathUnverified] = "true"
	}
	raw, err := json.Marshal(object)
	if err != nil {
		return nil, err
	}
	key := s.sink.stream
	content, err := storage.NewContent(raw, storage.ContentSource{Shard: key.Shard, APIVersion: key.Resource.GroupVersion().String(), Kind: s.sink.version.Kind, Cluster: cluster})
	if err != nil {
		return nil, err
	}
	// A shard takes back only a path that it gave, since another may know what this one does not.
	if content.Path = workspace.Path; content.Path == "" && s.stored[cluster].Path != "" {
		content.Path = cluster
	}
	return content, nil
}
