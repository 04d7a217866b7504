package fakeshard

import (
	"cmp"
	"slices"
)

// Verb is a kind of request.
type Verb string

// The kinds of request that a fault can pick.
const (
	List Verb = "list"
	// NextPage is a list with a continue token. List does not include it.
	NextPage Verb = "next page"
	Watch    Verb = "watch"
	Get      Verb = "get"
)

// Fault makes requests for objects fail. It also ends or silences the watches
// that are open.
type Fault struct {
	// Resource, Cluster and Verb narrow the fault if they are set.
	Resource     *Schema
	Cluster      string
	Verb         Verb
	WildcardOnly bool
	// Times is how many new requests fail, or 0 for all.
	Times int
	// SparesOpenWatches lets those end in their own time.
	SparesOpenWatches bool

	// Exactly one of these says how they fail.
	// Code answers with that status. A 410 for a NextPage has a token to go on with.
	Code int
	// Silent answers 200, and then sends nothing until the fault is lifted.
	Silent bool
	// Cut breaks a list off in the middle of its items, and a watch before any event.
	Cut bool
	// Stall is Cut, but stays silent at that point until the fault is lifted.
	Stall bool
	// Body answers 200 with this text.
	Body string
}

type injected struct {
	Fault
	hits   int
	lifted chan struct{}
}

// Inject starts a fault, and returns how to lift it and how many requests it has failed.
func (s *Shard) Inject(fault Fault) (lift func(), hits func() int) {
	f := &injected{Fault: fault, lifted: make(chan struct{})}
	s.kcp.mu.Lock()
	defer s.kcp.mu.Unlock()
	s.faults = append(s.faults, f)
	s.wakeWatches()
	lift = func() {
		s.kcp.mu.Lock()
		defer s.kcp.mu.Unlock()
		if i := slices.Index(s.faults, f); i >= 0 {
			s.faults = slices.Delete(s.faults, i, i+1)
			close(f.lifted)
		}
	}
	return lift, func() int {
		s.kcp.mu.RLock()
		defer s.kcp.mu.RUnlock()
		return f.hits
	}
}

func (s *Shard) wakeWatches() {
	close(s.faultsChanged)
	s.faultsChanged = make(chan struct{})
}

// fault returns the first that applies to a request, or nil.
func (s *Shard) fault(r *request) *injected {
	for _, f := range s.faults {
		if (f.Resource == nil || f.Resource.Resource == r.resource.GroupResource()) && cmp.Or(f.Verb, r.verb) == r.verb &&
			cmp.Or(f.Cluster, r.cluster) == r.cluster && (!f.WildcardOnly || r.cluster == "*") && (f.Times == 0 || f.hits < f.Times) {
			return f
		}
	}
	return nil
}
