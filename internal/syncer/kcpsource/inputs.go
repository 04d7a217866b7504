package kcpsource

import (
	"context"
	"maps"
	"reflect"
	"slices"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/kcpedia/kcpedia/internal/kcp"
	"github.com/kcpedia/kcpedia/internal/kcpclient"
	"github.com/kcpedia/kcpedia/internal/syncer/apis"
	"github.com/kcpedia/kcpedia/internal/syncer/stream"
	"github.com/kcpedia/kcpedia/pkg/storage"
)

// The inputs of the index, as messages name them.
const (
	inputSystemCRDs      = "system CRDs"
	inputLogicalClusters = "LogicalClusters"
	inputBindings        = "APIBindings"
	inputCRDs            = "CRDs"
	inputDiscovery       = "discovery"
	inputBoundCRDs       = "bound CRDs"
)

var streamedInputs = []string{inputSystemCRDs, inputLogicalClusters, inputBindings, inputCRDs}

var crdsV1 = schema.GroupVersionResource{Group: "apiextensions.k8s.io", Version: "v1", Resource: "customresourcedefinitions"}

// Discovery changes only with kcp's release or flags, and cannot be watched.
const (
	discoveryInterval = time.Minute
	retryInterval     = time.Second
)

// Health implements [source.Index].
func (x *index) Health() apis.Health {
	x.mu.Lock()
	inputs, failures, discovered := maps.Clone(x.inputs), maps.Clone(x.failures), x.discovery != nil
	x.mu.Unlock()

	health := apis.Health{Phase: storage.PhaseLive}
	for _, name := range streamedInputs {
		health.AddStream(name, inputs[name])
	}
	health.AddFailure(inputBoundCRDs, failures[inputBoundCRDs])
	// Once discovery has succeeded, only the other inputs decide the health.
	if !discovered {
		health.Add(inputDiscovery, storage.PhaseListing, "")
		health.AddFailure(inputDiscovery, failures[inputDiscovery])
	}
	return health
}

// recordResult notes whether an input has just failed or succeeded.
func (x *index) recordResult(input string, err error) {
	x.mu.Lock()
	defer x.mu.Unlock()
	x.failures[input] = x.failures[input].Record(err)
}

// allAttempted reports whether every input has been read, as far as kcp allows.
func (x *index) allAttempted() bool {
	x.mu.Lock()
	inputs, discovered := maps.Clone(x.inputs), x.discovery != nil
	x.mu.Unlock()
	return discovered && !slices.ContainsFunc(streamedInputs, func(name string) bool {
		return inputs[name] == nil || !inputs[name].Status().Attempted
	})
}

func (x *index) runInput(ctx context.Context, name string, collection kcpclient.Collection, sink stream.Sink, planner stream.Planner) {
	s := stream.New(stream.Config{Shard: x.Shard, Collection: collection, Sink: sink, Planner: planner, Changed: x.Changed})
	x.mu.Lock()
	x.inputs[name] = s
	x.mu.Unlock()
	s.Run(ctx)
}

// runSystemInput reads one of kcp's system CRDs, in a version that the shard serves.
func (x *index) runSystemInput(ctx context.Context, name string, resource schema.GroupResource, sink stream.Sink, planner stream.Planner) {
	versions := func() []string {
		rows, _ := x.systemCRDs.Get(kcp.SystemCRDsCluster)
		if d, ok := rows[resource.String()]; ok {
			return d.Schema.Versions
		}
		return nil
	}
	until := func(interval time.Duration, done func() bool) bool {
		return wait.PollUntilContextCancel(ctx, interval, true, func(context.Context) (bool, error) { return done(), nil }) == nil
	}

	var served []string
	for until(10*time.Millisecond, func() bool { served = versions(); return len(served) > 0 }) {
		version := served[0]
		streamCtx, stop := context.WithCancel(ctx)
		var running sync.WaitGroup
		running.Go(func() {
			x.runInput(streamCtx, name, kcpclient.Collection{Resource: resource.WithVersion(version)}, sink, planner)
		})
		until(5*time.Second, func() bool { return !slices.Contains(versions(), version) })
		stop()
		running.Wait()
		if ctx.Err() != nil {
			return
		}
	}
}

func (x *index) discover(ctx context.Context) {
	for dialFailures := int64(0); ; {
		discovery, err := x.Shard.Client.Discover(ctx)
		x.recordResult(inputDiscovery, err)
		next := time.Now()
		if err == nil {
			next, dialFailures = next.Add(discoveryInterval), x.Shard.Client.DialFailures()
			x.mu.Lock()
			if !reflect.DeepEqual(x.discovery, &discovery) {
				x.discovery, x.dirty[""] = &discovery, true
			}
			x.mu.Unlock()
		}
		x.Changed()

		// A shard that has been away may be back as another release.
		due := func(context.Context) (bool, error) {
			return time.Now().After(next) || x.Shard.Client.DialFailures() != dialFailures, nil
		}
		if wait.PollUntilContextCancel(ctx, retryInterval, false, due) != nil {
			return
		}
	}
}

// inputPlanner plans an input that every workspace serves.
type inputPlanner struct{ *index }

func (p inputPlanner) Plan() stream.Plan {
	return stream.Plan{Fingerprint: "index", WildcardBroken: p.wildcardBroken()}
}

func (p inputPlanner) Clusters() map[string]string {
	clusters := map[string]string{}
	for _, cluster := range p.allWorkspaces(schema.GroupResource{}) {
		clusters[cluster] = "index"
	}
	return clusters
}

func (inputPlanner) Replaced(string) bool { return false }
