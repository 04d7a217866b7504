package fakeshard

import (
	"bufio"
	"fmt"
	"net/http"
	"sort"
	"strconv"
	"time"
)

// watch accepts a resourceVersion that the shard has not reached, as kcp does.
func (s *Shard) watch(r *request) {
	after, _ := strconv.ParseInt(r.URL.Query().Get("resourceVersion"), 10, 64)
	var timeout <-chan time.Time
	if seconds, err := strconv.Atoi(r.URL.Query().Get("timeoutSeconds")); err == nil {
		timeout = time.After(time.Duration(seconds) * time.Second)
	}
	out := bufio.NewWriterSize(r.w, responseBuffer)
	defer func() { _ = out.Flush() }()

	s.kcp.mu.RLock()
	watchEnds := s.watchEnds
	s.kcp.mu.RUnlock()
	var line []byte
	for ending := false; ; {
		s.kcp.mu.RLock()
		c, now, fault, blocked, faultsChanged := r.collection, s.resourceVersion, s.fault(r), s.blocked(r), s.faultsChanged
		compactedAt, changed := c.compactedAt, c.changed
		ending = ending || s.watchEnds != watchEnds
		events := c.events[sort.Search(len(c.events), func(i int) bool { return c.events[i].resourceVersion > after }):]
		s.kcp.mu.RUnlock()

		switch {
		case fault != nil && !fault.SparesOpenWatches:
			r.hang(fault)
		case blocked:
			return
		case after < compactedAt:
			message := fmt.Sprintf("too old resource version: %d (%d)", after, compactedAt)
			_, _ = fmt.Fprintf(out, `{"type":"ERROR","object":%s}`+"\n", status(http.StatusGone, message, ""))
			return
		}
		for _, e := range events {
			if r.covers(e) {
				line = append(append(append(line[:0], `{"type":"`...), e.kind...), `","object":`...)
				line = append(r.appendObject(line, e), "}\n"...)
				_, _ = out.Write(line) // Flush reports the error.
			}
		}
		after = max(after, now)
		if ending {
			if after == now && r.URL.Query().Get("allowWatchBookmarks") == "true" {
				_, _ = fmt.Fprintf(out, `{"type":"BOOKMARK","object":{"metadata":{"resourceVersion":"%d"}}}`+"\n", now)
			}
			return
		}
		if out.Flush() != nil || http.NewResponseController(r.w).Flush() != nil {
			return
		}

		select {
		case <-r.Context().Done():
			return
		case <-timeout:
			ending = true
		case <-changed:
		case <-faultsChanged:
		}
		time.Sleep(s.kcp.network.latency(s.Name + r.URL.Path))
	}
}
