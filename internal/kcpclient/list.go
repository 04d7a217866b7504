package kcpclient

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"net/url"
	"strconv"
	"sync"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kcpedia/kcpedia/pkg/storage"
)

// Collection is one version of a resource, in one logical cluster or in all.
type Collection struct {
	// Cluster is empty for all of the shard's. That of a plain cluster is no part of the URL.
	Cluster  string
	Resource schema.GroupVersionResource
	// Identity is the identity hash of a bound resource.
	Identity string
}

// Path returns the collection's URL path.
func (c Collection) Path() string {
	path := groupVersionPath(c.Cluster, c.Resource.GroupVersion()) + "/" + url.PathEscape(c.Resource.Resource)
	if c.Identity != "" {
		path += ":" + url.PathEscape(c.Identity)
	}
	return path
}

// ObjectPath returns the URL path of a cluster-scoped object in the collection.
func (c Collection) ObjectPath(name string) string { return c.Path() + "/" + url.PathEscape(name) }

func groupVersionPath(cluster string, gv schema.GroupVersion) string {
	path := "/clusters/*"
	if storage.IsPlainCluster(cluster) {
		path = ""
	} else if cluster != "" {
		path = "/clusters/" + url.PathEscape(cluster)
	}
	if gv.Group == "" {
		return path + "/api/" + url.PathEscape(gv.Version)
	}
	return path + "/apis/" + url.PathEscape(gv.Group) + "/" + url.PathEscape(gv.Version)
}

// Page describes one page of a list that was read to its end.
type Page struct {
	ResourceVersion string
	// Continue is empty on the last page.
	Continue     string
	Items, Bytes int
}

// listBuffers make reads large. The decoder's own are of 4 KB, and HTTP/2 answers each with a message to the shard.
var listBuffers = sync.Pool{New: func() any { return bufio.NewReaderSize(nil, 128<<10) }}

// List passes each item of one page of a consistent list to yield, which must
// not keep it. An error of yield is returned as it is.
func (c *Client) List(ctx context.Context, collection Collection, limit int, token string, yield func(item []byte) error) (Page, error) {
	query := url.Values{"limit": {strconv.Itoa(limit)}}
	if token != "" {
		query.Set("continue", token)
	}
	body, err := c.open(ctx, collection.Path()+"?"+query.Encode(), nil, requestTimeout, requestTimeout)
	if err != nil {
		return Page{}, err
	}
	defer body.close()
	buffered, _ := listBuffers.Get().(*bufio.Reader)
	buffered.Reset(body)
	defer listBuffers.Put(buffered)
	defer buffered.Reset(nil)
	return readPage(newDecoder(buffered), func(item []byte) error {
		body.objectBytes = 0
		return yield(item)
	})
}

// IsEmpty reports whether a collection has no objects.
func (c *Client) IsEmpty(ctx context.Context, collection Collection) (bool, error) {
	page, err := c.List(ctx, collection, 1, "", func([]byte) error { return nil })
	return page.Items == 0 && page.Continue == "", err
}

func newDecoder(r io.Reader) *jsontext.Decoder {
	return jsontext.NewDecoder(r, jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
}

// A response that merely has no items must not pass for an empty list, which deletes.
var errNotAList = errors.New("the response is not a Kubernetes list")

func readPage(decoder *jsontext.Decoder, yield func([]byte) error) (page Page, err error) {
	if token, err := decoder.ReadToken(); err != nil {
		return Page{}, readError(err)
	} else if token.Kind() != '{' {
		return Page{}, errNotAList
	}
	hasItems := false
	for {
		token, err := decoder.ReadToken()
		if err != nil {
			return Page{}, readError(err)
		}
		if token.Kind() == '}' {
			break
		}
		name := token.String()
		hasItems = hasItems || name == "items"
		if name == "items" && decoder.PeekKind() == '[' {
			if err := page.readItems(decoder, yield); err != nil {
				return Page{}, err
			}
			continue
		}
		value, err := decoder.ReadValue()
		switch {
		case err != nil:
			return Page{}, readError(err)
		case name == "items" && value.Kind() != 'n':
			return Page{}, errNotAList
		case name == "metadata":
			page.ResourceVersion = gjson.GetBytes(value, "resourceVersion").Str
			page.Continue = gjson.GetBytes(value, "continue").Str
		}
	}
	if !hasItems {
		return Page{}, errNotAList
	} else if page.ResourceVersion == "" {
		return Page{}, ErrNoResourceVersion
	}
	return page, nil
}

func (p *Page) readItems(decoder *jsontext.Decoder, yield func([]byte) error) error {
	if _, err := decoder.ReadToken(); err != nil {
		return readError(err)
	}
	for decoder.PeekKind() != ']' {
		item, err := decoder.ReadValue()
		if err != nil {
			return readError(err)
		}
		p.Items++
		p.Bytes += len(item)
		if err := yield(item); err != nil {
			return err
		}
	}
	if _, err := decoder.ReadToken(); err != nil {
		return readError(err)
	}
	return nil
}

func readError(err error) error {
	if errors.Is(err, ErrSilent) {
		return ErrSilent
	}
	return fmt.Errorf("read the response: %w", err)
}
