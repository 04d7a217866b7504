package kubeapiserver

import (
	"context"
	"errors"
	"fmt"
	"io"
	"sync"

	"k8s.io/apimachinery/pkg/apis/meta/internalversion"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/watch"
)

// watchStream turns a [Watcher] into Kubernetes's watch.Interface.
//
// Kubernetes's handler takes events from a channel, and flushes whenever that is
// empty. Over HTTP, that flush is what waits for the next run and refills the
// channel, so a watch needs no goroutine but the handler's. A second one costs
// three wake-ups an event instead of one, which shows with thousands of watchers.
// Where nothing flushes, as on a WebSocket, a goroutine does the waiting.
type watchStream struct {
	*encoder
	source Watcher
	// reading is the context of the source, which stopReading ends.
	reading     context.Context
	stopReading context.CancelFunc
	// events holds the one event that is on its way.
	events chan watch.Event
	stop   func()
	// encoded, unless nil, tells the goroutine that the handler has done with an event.
	encoded chan struct{}

	// The rest belongs to whoever calls advance or, in between, encodes an event.

	// pending is what is left of the source's last run, and err is what follows it.
	pending []Event
	err     error
	closed  bool
	shared  sharedEvent
}

// Watch implements rest.Watcher.
func (s *Storage) Watch(ctx context.Context, _ *internalversion.ListOptions) (watch.Interface, error) {
	e, err := s.newEncoder(ctx)
	if err != nil {
		return nil, statusError(ctx, err)
	}
	w := &watchStream{encoder: e, events: make(chan watch.Event, 1)}
	w.shared = sharedEvent{stream: w, presentation: fmt.Sprint(e.Presentation, s.resource.Verbatim)}
	if e.format.shape == shapeTable {
		w.shared.presentation += s.details.Load().table.ID()
	}
	if e.timeout != 0 {
		w.reading, w.stopReading = context.WithTimeout(ctx, e.timeout)
	} else {
		w.reading, w.stopReading = context.WithCancel(ctx)
	}
	if w.source, err = e.reader.Watch(w.reading); err != nil {
		w.stopReading()
		return nil, statusError(ctx, err)
	}

	if e.flushing != nil {
		e.flushing.afterFlush, w.stop = w.advance, w.closeSource
		return w, nil
	}
	if e.format.media != "" {
		w.encoded = make(chan struct{}, 1)
	}
	ctx, cancel := context.WithCancel(ctx)
	context.AfterFunc(ctx, w.stopReading)
	var running sync.WaitGroup
	running.Go(func() { w.run(ctx) })
	w.stop = func() {
		cancel()
		running.Wait()
	}
	return w, nil
}

func (w *watchStream) ResultChan() <-chan watch.Event { return w.events }
func (w *watchStream) Stop()                          { w.stop() }

func (w *watchStream) closeSource() {
	w.stopReading()
	w.source.Close()
}

// advance puts the next event in the empty channel, or closes it.
func (w *watchStream) advance() {
	if w.closed {
		return
	}
	if w.flushing.err != nil {
		w.fail(io.EOF)
	}
	if event, ok := w.next(); ok {
		w.events <- event
	} else {
		w.closed = true
		close(w.events)
	}
}

// run is advance in a goroutine of its own.
func (w *watchStream) run(ctx context.Context) {
	defer close(w.events)
	defer w.closeSource()
	for event, ok := w.next(); ok; event, ok = w.next() {
		select {
		case w.events <- event:
		case <-ctx.Done():
			return
		}
		// An event is valid only until the source is read again.
		if w.encoded != nil && event.Type != watch.Error {
			select {
			case <-w.encoded:
			case <-ctx.Done():
				return
			}
		}
	}
}

// next waits for the next event, and returns false after the last.
func (w *watchStream) next() (watch.Event, bool) {
	for len(w.pending) == 0 && w.err == nil {
		// A source that is behind never has to wait, so its context is checked here.
		// It is read once more after the end, so that it can give a last bookmark.
		ended := w.reading.Err() != nil
		if w.pending, w.err = w.source.Next(w.reading); ended || w.err != nil && w.reading.Err() != nil {
			w.err = io.EOF
		}
	}
	if len(w.pending) > 0 {
		w.shared.event, w.pending = &w.pending[0], w.pending[1:]
		object, err := runtime.Object(&w.shared), error(nil)
		if w.format.media == "" {
			object, err = w.shared.decode()
		}
		if err == nil {
			return watch.Event{Type: w.shared.event.Type, Object: object}, true
		}
		w.fail(err)
	}
	if errors.Is(w.err, io.EOF) {
		return watch.Event{}, false
	}
	status := statusOf(w.reading, w.err)
	w.err = io.EOF
	return watch.Event{Type: watch.Error, Object: status}, true
}

// fail ends the watch with an ERROR event, in place of an event that cannot be sent.
func (w *watchStream) fail(err error) { w.pending, w.err = nil, err }

// eventEncoded is called when the handler has done with an event.
func (w *watchStream) eventEncoded() {
	if w.encoded != nil {
		w.encoded <- struct{}{}
	} else if len(w.pending) > 0 {
		// The channel is not empty when the handler looks, so a run is flushed once.
		w.advance()
	}
}
