package kubeapiserver

import (
	"bytes"
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"strconv"
	"sync"

	"google.golang.org/protobuf/encoding/protowire"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/watch"

	"github.com/kcpedia/kcpedia/pkg/storage"
)

// runChunk is how much of a run is gathered for one write. Every watcher may
// hold that much at the same moment, so it is small.
const runChunk = 16 << 10

var runPool = sync.Pool{New: func() any { return new([]byte) }}

// watchStream writes one watch. Between runs it holds no buffer.
type watchStream struct {
	*encoder
	client *client
	key    string
	encode func(*storage.Object) ([]byte, error)
	// headed says that a table's headings have been sent.
	headed bool
}

func serveWatch(ctx context.Context, out *response, reader Reader, e *encoder) error {
	watcher, err := reader.Watch(ctx)
	if err != nil {
		return err
	}
	defer watcher.Close()

	contentType := e.media
	if e.media == mediaProtobuf {
		contentType += ";stream=watch"
	}
	out.header().Set("Content-Type", contentType)
	out.started = true
	out.client.w.WriteHeader(http.StatusOK)

	stream := &watchStream{encoder: e, client: &out.client, key: e.key(), encode: e.encodeShared}
	err = out.client.flush()
	// The context is checked here too: a watcher that is behind never has to wait.
	for err == nil && ctx.Err() == nil {
		var events []Event
		events, err = watcher.Next(ctx)
		if sendErr := stream.send(events); sendErr != nil {
			err = sendErr
		}
	}
	if out.client.err != nil {
		return out.client.err
	}
	if ctx.Err() != nil || errors.Is(err, io.EOF) {
		return nil
	}
	return stream.sendError(statusOf(out.request, err))
}

// encodeShared returns bytes that may be kept, and given to other watchers.
func (e *encoder) encodeShared(object *storage.Object) (_ []byte, err error) {
	b := getBuffers()
	defer b.release()
	if b.out, err = e.appendSingle(b.out, object, b); err != nil {
		return nil, err
	}
	return bytes.Clone(b.out), nil
}

// send writes a run and flushes once. If an event cannot be encoded, those
// before it are still sent.
func (s *watchStream) send(events []Event) (err error) {
	if len(events) == 0 {
		return nil
	}
	pooled := runPool.Get().(*[]byte)
	run := (*pooled)[:0]
	for i := 0; i < len(events) && s.client.err == nil; i++ {
		var object []byte
		if events[i].Type == watch.Bookmark {
			object, err = s.bookmark(&events[i])
		} else {
			object, err = events[i].Object.Encoded(s.key, s.encode)
		}
		if err != nil {
			break
		}
		run = s.appendEvent(run, events[i].Type, object)
	}
	s.write(run)
	*pooled = run
	runPool.Put(pooled)
	if flushErr := s.client.flush(); flushErr != nil {
		return flushErr
	}
	return err
}

func (s *watchStream) sendError(status *metav1.Status) (err error) {
	var object []byte
	if s.media == mediaProtobuf {
		object, err = appendEnveloped(nil, status.APIVersion, status.Kind, status)
	} else {
		object, err = json.Marshal(status)
	}
	if err != nil {
		return err
	}
	s.write(s.appendEvent(nil, watch.Error, object))
	return s.client.flush()
}

// write leaves an error in the client, for flush to return.
func (s *watchStream) write(data []byte) { _, _ = s.client.Write(data) }

// appendEvent frames an encoded object, and writes the run out when it is full.
func (s *watchStream) appendEvent(run []byte, eventType watch.EventType, object []byte) []byte {
	if s.media == mediaProtobuf {
		run = appendFrameStart(run, eventType, len(object))
	} else {
		run = append(append(append(run, `{"type":"`...), eventType...), `","object":`...)
		if s.shape == shapeTable && eventType != watch.Error {
			run, s.headed = s.appendTableStart(run, !s.headed), true
		}
	}

	if len(run)+len(object) > runChunk {
		s.write(run)
		run = run[:0]
	}
	if len(object) > runChunk {
		s.write(object)
	} else {
		run = append(run, object...)
	}

	if s.media == mediaProtobuf {
		return run
	}
	return append(run, "}\n"...)
}

// appendFrameStart appends a length-prefixed WatchEvent up to its object's bytes.
func appendFrameStart(dst []byte, eventType watch.EventType, objectSize int) []byte {
	start := len(dst)
	dst = append(dst, 0, 0, 0, 0)
	dst = append(appendFieldStart(dst, fieldEventType, int64(len(eventType))), eventType...)
	dst = appendFieldStart(dst, fieldEventObject, int64(protowire.SizeTag(fieldExtensionRaw)+protowire.SizeBytes(objectSize)))
	dst = appendFieldStart(dst, fieldExtensionRaw, int64(objectSize))
	binary.BigEndian.PutUint32(dst[start:], uint32(len(dst)-start-4+objectSize))
	return dst
}

// bookmark encodes an object that has only a revision, in the form of appendSingle.
func (e *encoder) bookmark(event *Event) ([]byte, error) {
	metadata := `{"resourceVersion":"` + strconv.FormatInt(event.Revision, 10) + `"`
	if event.InitialEventsEnd {
		metadata += `,"annotations":{"` + metav1.InitialEventsAnnotationKey + `":"true"}`
	}
	metadata += "}"

	if e.shape == shapeTable {
		table := appendRowsStart(nil, event.Revision)
		if event.InitialEventsEnd {
			// A Table has no annotations, so as in Kubernetes a row carries the mark.
			table = e.table.AppendBlankCells(append(table, `{"cells":`...), e.WorkspaceColumn)
			table = append(e.appendPartial(append(table, `,"object":`...), metadata), '}')
		}
		return append(table, "]}"...), nil
	}

	apiVersion, kind := e.itemType()
	object := append(appendTypeStart(nil, apiVersion, kind), `,"metadata":`+metadata+`}`...)
	if e.media != mediaProtobuf {
		return object, nil
	}
	decoded, err := e.decode(object)
	if err != nil {
		return nil, err
	}
	return appendEnveloped(nil, apiVersion, kind, decoded)
}
