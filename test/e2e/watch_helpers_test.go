package e2e

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/rest"

	"github.com/kcpedia/kcpedia/test/env/stack"
)

// watchEvent is an event as it is on the wire.
type watchEvent struct {
	Type   watch.EventType
	Object unstructured.Unstructured
}

// String gives the type and, unless it is a bookmark, the name and any size.
func (e watchEvent) String() string {
	if size, ok, _ := unstructured.NestedInt64(e.Object.Object, "spec", "size"); ok {
		return fmt.Sprint(e.Type, " ", e.Object.GetName(), " ", size)
	}
	return strings.TrimSpace(fmt.Sprint(e.Type, " ", e.Object.GetName()))
}

// watchStream reads a watch with no client library in between, so that it can
// tell a clean end from a broken connection.
type watchStream struct {
	name    string
	body    io.Closer
	decoder *json.Decoder
}

func watchOpen(t *testing.T, config *rest.Config, path string, parameters ...string) *watchStream {
	t.Helper()
	stream, err := watchTry(t.Context(), config, path, parameters...)
	if err != nil {
		t.Fatalf("watch %s%s %q: %v", config.Host, path, parameters, err)
	}
	t.Cleanup(stream.close)
	return stream
}

func watchTry(ctx context.Context, config *rest.Config, path string, parameters ...string) (*watchStream, error) {
	request, err := searchRequest(config, path, parameters...)
	if err != nil {
		return nil, err
	}
	body, err := request.Param("watch", "true").Stream(ctx)
	if err != nil {
		return nil, err
	}
	return &watchStream{name: fmt.Sprintf("%s%s %q", config.Host, path, parameters), body: body, decoder: json.NewDecoder(body)}, nil
}

func (s *watchStream) close() { _ = s.body.Close() }

func (s *watchStream) read() (event watchEvent, err error) {
	defer time.AfterFunc(stack.Timeout, s.close).Stop()
	err = s.decoder.Decode(&event)
	return event, err
}

// expect checks the next events, and passes over the bookmarks of the timer.
func (s *watchStream) expect(t *testing.T, want ...string) []watchEvent {
	t.Helper()
	var events []watchEvent
	for len(events) < len(want) {
		event, err := s.read()
		if event.Type == watch.Bookmark && event.Object.GetAnnotations()[metav1.InitialEventsAnnotationKey] == "" {
			continue
		}
		if err != nil || event.String() != want[len(events)] {
			t.Fatalf("%s: after %q came %v, %v; want %q", s.name, events, event.Object.Object, err, want)
		}
		events = append(events, event)
	}
	return events
}

// end returns the remaining events of a watch that must end cleanly.
func (s *watchStream) end(t *testing.T) []watchEvent {
	t.Helper()
	var events []watchEvent
	for {
		event, err := s.read()
		if errors.Is(err, io.EOF) {
			return events
		} else if err != nil {
			t.Fatalf("%s: after %q the watch broke: %v", s.name, events, err)
		}
		events = append(events, event)
	}
}

// watchOutput starts a command that runs until the test ends, and returns a
// function that checks the first words of its next line.
func watchOutput(t *testing.T, command *exec.Cmd) func(words ...string) {
	t.Helper()
	output, err := command.StdoutPipe()
	if err != nil {
		t.Fatal(err)
	}
	var stderr strings.Builder
	command.Stderr = &stderr
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	kill := func() { _ = command.Process.Kill() }
	t.Cleanup(func() {
		kill()
		if _ = command.Wait(); t.Failed() {
			t.Logf("%q: %s", command.Args, &stderr)
		}
	})
	lines := bufio.NewScanner(output)
	return func(words ...string) {
		t.Helper()
		defer time.AfterFunc(stack.Timeout, kill).Stop()
		lines.Scan()
		if got := strings.Fields(lines.Text()); len(got) < len(words) || !slices.Equal(got[:len(words)], words) {
			t.Fatalf("%q printed %q, want %q", command.Args, got, words)
		}
	}
}
