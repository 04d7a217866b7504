package kcpclient

import (
	"context"
	"fmt"
)

// ErrNoResourceVersion is for a list that no storage has answered. A virtual
// workspace sends one in place of its shard's 404.
var ErrNoResourceVersion = fmt.Errorf("%w: it has no resourceVersion", errNotAList)

// Probe returns nil if a collection is served. It asks the shard's watch cache for no objects.
func (c *Client) Probe(ctx context.Context, collection Collection) error {
	body, err := c.open(ctx, collection.Path()+"?resourceVersion=0&limit=1&labelSelector=kcpedia.io%2Fprobe", nil, watchHeaderTimeout, watchHeaderTimeout)
	if err != nil {
		return err
	}
	defer body.close()
	_, err = readPage(newDecoder(body), func([]byte) error { return nil })
	return err
}
