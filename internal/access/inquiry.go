package access

import (
	"context"
	"sync"
	"time"
)

// inquiryTimeout bounds all the reviews of one step of a request.
const inquiryTimeout = 20 * time.Second

type verdict int

const (
	unanswered verdict = iota
	refused
	allowed
)

// inquiry is a question, where to ask it, and what came of it.
type inquiry struct {
	question
	// shard is nil if root does not list it.
	shard *shard
	// exporter is the cluster that exports the resource, whose maximal permission
	// policy has a say. It is empty for a resource that is not bound.
	exporter string

	verdict verdict
	key     answerKey
	answer  *answer
}

// ask sets the verdict of each inquiry.
func (k *KCP) ask(ctx context.Context, who *identity, inquiries []inquiry) {
	now := time.Now()
	missing := map[*shard][]*inquiry{}
	for i := range inquiries {
		in := &inquiries[i]
		if in.shard == nil {
			continue
		}
		in.key = in.question.key(who)
		in.answer = in.shard.reviewer.cached(in.key, now, k.lastChange(in, now))
		if in.answer == nil || !in.answer.finished() {
			missing[in.shard] = append(missing[in.shard], in)
		}
	}
	if len(missing) > 0 {
		ctx, cancel := context.WithTimeout(ctx, inquiryTimeout)
		defer cancel()
		var shards sync.WaitGroup
		for s, queue := range missing {
			shards.Go(func() { s.review(ctx, who, queue) })
		}
		shards.Wait()
	}
	for i := range inquiries {
		switch in := &inquiries[i]; {
		case in.answer == nil || !in.answer.finished() || in.answer.err != nil:
			in.verdict = unanswered
		case in.answer.allowed:
			in.verdict = allowed
		default:
			in.verdict = refused
		}
	}
}

func (k *KCP) askOne(ctx context.Context, who *identity, in inquiry) verdict {
	inquiries := []inquiry{in}
	k.ask(ctx, who, inquiries)
	return inquiries[0].verdict
}

// lastChange returns when anything that decides an inquiry may last have changed.
func (k *KCP) lastChange(in *inquiry, now time.Time) time.Time {
	last := in.shard.monitor.lastChange(in.cluster, now)
	if in.exporter == "" {
		return last
	}
	exporter, _ := k.directory.Workspace(in.exporter)
	s := k.shards.get(exporter.Shard)
	if s == nil {
		return now
	}
	return later(last, s.monitor.lastChange(in.exporter, now))
}

// review gets an answer for as many of the inquiries as it can before ctx ends.
func (s *shard) review(ctx context.Context, who *identity, queue []*inquiry) {
	for _, in := range queue {
		if in.answer != nil {
			continue
		}
		var err error
		if in.answer, err = s.reviewer.start(ctx, who, &in.question, in.key); err != nil {
			break
		}
	}
	for _, in := range queue {
		if in.answer == nil {
			continue
		}
		select {
		case <-in.answer.done:
		case <-ctx.Done():
			return
		}
	}
}
