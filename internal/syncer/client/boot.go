package client

import (
	"context"
	"errors"
	"net/http"
	"time"
)

// bootHeader comes with a Kubernetes server's metrics.
const bootHeader = "Process-Start-Time-Unix"

// boot is an answer to [Client.Boot], and when it was asked for.
type boot struct {
	value   string
	asked   time.Time
	outages int64
}

// Boot returns when the shard's process started, or "" if it will not say. The
// question was put no earlier than notBefore: callers share answers, since each
// makes the shard gather its metrics.
func (c *Client) Boot(ctx context.Context, notBefore time.Time) (string, error) {
	var last boot
	select {
	case last = <-c.boot:
		defer func() { c.boot <- last }()
	case <-ctx.Done():
		return "", ctx.Err()
	}
	if last.asked.After(notBefore) && last.outages == c.Outages() {
		return last.value, nil
	}

	answer := boot{asked: time.Now(), outages: c.Outages()}
	body, err := c.open(ctx, "/metrics", nil, watchHeaderTimeout, watchHeaderTimeout)
	if code := Refusal(err).Code; err == nil {
		answer.value = body.header.Get(bootHeader)
		body.close()
	} else if code == 0 && !errors.Is(err, ErrSilent) || code == http.StatusUnauthorized || code == http.StatusTooManyRequests {
		return "", err
	}
	// Metrics that are forbidden or hang must not hold up every caller in turn.
	last = answer
	return answer.value, nil
}
