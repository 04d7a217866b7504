package kubeapiserver

import (
	"bytes"
	"context"
	"encoding/json"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kcpedia/kcpedia/pkg/storage"
)

func serveList(ctx context.Context, out *response, e *encoder) error {
	b := getBuffers()
	defer b.release()
	if e.format.media == mediaProtobuf {
		return serveProtobufList(ctx, out, e, b)
	}

	list := &textList{encoder: e, response: out, buffers: b}
	if err := list.open(); err != nil {
		return err
	}
	meta, err := e.reader.List(ctx, list.add)
	if err != nil {
		return err
	}
	if err := list.close(meta); err != nil {
		return err
	}
	return out.finish(e.format.media, b.out)
}

// textList streams a list or table as JSON or YAML. The list's metadata comes
// after the items, because only then is it known whether there are more.
type textList struct {
	*encoder
	*buffers
	response *response
	hasItems bool
}

func (l *textList) open() (err error) {
	apiVersion, kind := l.listType()
	head, field := appendTypeStart(l.item[:0], apiVersion, kind), "items"
	if l.format.shape == shapeTable {
		convertor := l.storage.details.Load().table
		headings := convertor.Headings(l.WorkspaceColumn)
		if l.format.raw {
			headings = convertor.RawHeadings(l.WorkspaceColumn)
		}
		head, field = append(append(head, `,"columnDefinitions":`...), headings...), "rows"
	}

	switch {
	case l.format.media == mediaYAML:
		l.out, err = appendYAML(l.out, append(head, '}'))
		l.out = append(l.out, field+":"...)
	case l.format.pretty:
		l.out, err = appendIndented(l.out, append(head, '}'), "")
		l.out = append(bytes.TrimSuffix(l.out, []byte("\n}")), ",\n  \""+field+"\": ["...)
	default:
		l.out = append(append(l.out, head...), `,"`+field+`":[`...)
	}
	return err
}

func (l *textList) add(object *storage.Object) error {
	if err := l.appendNext(object); err != nil {
		return err
	}
	l.hasItems = true
	if len(l.out) < chunkSize {
		return nil
	}
	if !l.response.started {
		l.response.start(l.format.media, unknownLength)
	}
	_, err := l.response.Write(l.out)
	l.out = l.out[:0]
	return err
}

func (l *textList) appendNext(object *storage.Object) (err error) {
	if l.format.media == mediaYAML {
		if !l.hasItems {
			l.out = append(l.out, '\n')
		}
		// A sequence of one is written just as an item of a longer one is.
		if l.item, err = l.appendItem(append(l.item[:0], '['), object, l.buffers); err == nil {
			l.out, err = appendYAML(l.out, append(l.item, ']'))
		}
		return err
	}

	if l.hasItems {
		l.out = append(l.out, ',')
	}
	if !l.format.pretty {
		l.out, err = l.appendItem(l.out, object, l.buffers)
		return err
	}
	if l.item, err = l.appendItem(l.item[:0], object, l.buffers); err == nil {
		l.out, err = appendIndented(append(l.out, "\n    "...), l.item, "    ")
	}
	return err
}

func (l *textList) close(meta metav1.ListMeta) error {
	metadata, err := json.Marshal(meta)
	if err != nil {
		return err
	}
	switch {
	case l.format.media == mediaYAML:
		if !l.hasItems {
			l.out = append(l.out, " []\n"...)
		}
		l.out, err = appendYAML(l.out, []byte(`{"metadata":`+string(metadata)+`}`))
	case l.format.pretty:
		if l.hasItems {
			l.out = append(l.out, "\n  "...)
		}
		l.out, err = appendIndented(append(l.out, "],\n  \"metadata\": "...), metadata, "  ")
		l.out = append(l.out, "\n}\n"...)
	default:
		l.out = append(append(append(l.out, `],"metadata":`...), metadata...), "}\n"...)
	}
	return err
}
