package fakeshard

import (
	"bufio"
	"fmt"
	"math"
	"net/http"
	"slices"
	"strconv"
	"strings"
)

const responseBuffer = 64 << 10

// cursor is the snapshot of a paged list. Generated objects follow the others,
// as they are when their page is read.
type cursor struct {
	resourceVersion int64
	objects         []*object
}

func (s *Shard) list(r *request, fault *injected) {
	if r.URL.Query().Get("labelSelector") != "" {
		// No object has labels.
		_, _ = fmt.Fprint(r.w, `{"items":[],"metadata":{"resourceVersion":"1"}}`)
		return
	}
	limit, err := strconv.Atoi(r.URL.Query().Get("limit"))
	if err != nil || limit <= 0 {
		limit = math.MaxInt
	}
	id, offset, _ := strings.Cut(r.URL.Query().Get("continue"), "/")
	next, _ := strconv.Atoi(offset)

	s.kcp.mu.Lock()
	c, generated := s.cursors[id], r.collection.generated
	if id == "" {
		id, c = s.kcp.unique("list-"), &cursor{resourceVersion: s.resourceVersion, objects: slices.DeleteFunc(r.collection.sorted(r.cluster), r.hides)}
		s.lists[r.resource.GroupResource()]++
	}
	if c == nil {
		s.kcp.mu.Unlock()
		writeStatus(r.w, http.StatusGone, "the continue token has expired", "")
		return
	}
	var page []event
	total := len(c.objects) + generated.len()
	for ; next < total && len(page) < limit; next++ {
		if i := next - len(c.objects); i < 0 {
			page = append(page, event{object: c.objects[next]})
		} else if e := generated.current(i); r.covers(e) {
			page = append(page, e)
		}
	}
	token := ""
	if delete(s.cursors, id); next < total {
		s.cursors[id], token = c, id+"/"+strconv.Itoa(next)
	}
	s.kcp.mu.Unlock()

	out := bufio.NewWriterSize(r.w, responseBuffer)
	_, _ = fmt.Fprintf(out, `{"apiVersion":%q,"kind":"%sList","items":[`, r.resource.GroupVersion(), r.schema.Kind)
	var item []byte
	for i, e := range page {
		if fault != nil && i == (len(page)+1)/2 {
			break
		}
		if item = item[:0]; i > 0 {
			item = append(item, ',')
		}
		item = r.appendObject(item, e)
		if _, err := out.Write(item); err != nil {
			return
		}
	}
	if fault == nil {
		_, _ = fmt.Fprintf(out, `],"metadata":{"continue":%q,"resourceVersion":"%d"}}`, token, c.resourceVersion)
	}
	if _ = out.Flush(); fault != nil && fault.Stall {
		r.hang(fault)
	}
}

func (r *request) covers(e event) bool {
	switch {
	case e.object != nil && r.hides(e.object):
		return false
	case r.cluster == "*":
		return true
	case e.object != nil:
		return e.object.cluster == r.cluster
	}
	return r.collection.generated.generator.Cluster(int(e.index)) == r.cluster
}

func (r *request) appendObject(dst []byte, e event) []byte {
	if e.object != nil {
		return e.object.appendJSON(dst, r.schema, r.resource.Version)
	}
	return r.collection.generated.generator.Append(dst, int(e.index), int(e.generation), e.resourceVersion)
}
