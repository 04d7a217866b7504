package fleetmetrics

import (
	"context"
	"sync"
	"time"
)

// Flights lets requests that are under way together share work. Unlike a cache or
// singleflight, it gives none a result that was begun before the request arrived.
// The zero value is ready for use.
type Flights[K comparable, V any] struct {
	mu    sync.Mutex
	byKey map[K]*Flight[V]
}

// Flight is the requests that want the same result.
type Flight[V any] struct {
	// members is guarded by the mu of Flights, and the rest by turn.
	members int
	turn    chan struct{}
	result  V
	began   time.Time
}

// Join adds a request to a flight until it calls leave.
func (all *Flights[K, V]) Join(key K) (f *Flight[V], leave func()) {
	all.mu.Lock()
	defer all.mu.Unlock()
	if all.byKey == nil {
		all.byKey = map[K]*Flight[V]{}
	}
	if all.byKey[key] == nil {
		all.byKey[key] = &Flight[V]{turn: make(chan struct{}, 1)}
	}
	f = all.byKey[key]
	f.members++
	return f, func() {
		all.mu.Lock()
		defer all.mu.Unlock()
		if f.members--; f.members == 0 {
			delete(all.byKey, key)
		}
	}
}

// Do returns the flight's result, and first calls work unless that result was begun
// after the request arrived. An error is not shared.
func (f *Flight[V]) Do(ctx context.Context, arrived time.Time, work func() (V, error)) (none V, _ error) {
	select {
	case f.turn <- struct{}{}:
		defer func() { <-f.turn }()
	case <-ctx.Done():
		return none, ctx.Err()
	}
	if !f.began.After(arrived) {
		began := time.Now()
		result, err := work()
		if err != nil {
			return none, err
		}
		f.result, f.began = result, began
	}
	return f.result, nil
}
