package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
	"k8s.io/client-go/rest"

	"github.com/kcpedia/kcpedia/test/env/proc"
)

const asTable = "application/json;as=Table;v=v1;g=meta.k8s.io"

// client has one HTTP/2 connection of its own, and asks for no compression.
type client struct {
	host string
	http *http.Client
}

func newClient(config *rest.Config) (*client, error) {
	tls, err := rest.TLSConfigFor(config)
	if err != nil {
		return nil, err
	}
	return &client{config.Host, &http.Client{Transport: &http.Transport{TLSClientConfig: tls, ForceAttemptHTTP2: true, DisableCompression: true}}}, nil
}

// request is a GET. It asks for JSON unless accept is set.
type request struct {
	path, accept string
}

// refusal is an answer other than 200.
type refusal struct {
	code int
	text string
}

func (r *refusal) Error() string { return r.text }

// unlessUnavailable makes any error but a 503 end a wait.
func unlessUnavailable(err error) error {
	if refused, ok := errors.AsType[*refusal](err); err == nil || ok && refused.code == http.StatusServiceUnavailable {
		return err
	}
	return proc.Permanent(err)
}

func (c *client) read(ctx context.Context, r request, use func(io.Reader) error) error {
	get, err := http.NewRequestWithContext(ctx, http.MethodGet, c.host+r.path, nil)
	if err != nil {
		return err
	}
	get.Header.Set("Accept", cmp.Or(r.accept, "application/json"))
	response, err := c.http.Do(get)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		body, _ := io.ReadAll(response.Body)
		return &refusal{response.StatusCode, fmt.Sprintf("GET %s: %s: %s", r.path, response.Status, body)}
	}
	return use(response.Body)
}

// fetch returns work that reads a whole answer and drops it.
func (c *client) fetch(r request) func(context.Context) error {
	return func(ctx context.Context) error {
		return c.read(ctx, r, func(body io.Reader) error {
			_, err := io.Copy(io.Discard, body)
			return err
		})
	}
}

func (c *client) json(ctx context.Context, r request) (answer gjson.Result, err error) {
	err = c.read(ctx, r, func(body io.Reader) error {
		text, err := io.ReadAll(body)
		answer = gjson.ParseBytes(text)
		return err
	})
	return answer, err
}

// tokenAt returns the continue token of the page that starts so far into all widgets.
func (c *client) tokenAt(ctx context.Context, offset int) (token string, err error) {
	for ; offset > 0 && err == nil; offset -= 20_000 {
		var page gjson.Result
		page, err = c.json(ctx, request{
			fmt.Sprintf("%s?limit=%d&continue=%s", widgetsPath, min(offset, 20_000), token),
			"application/json;as=PartialObjectMetadataList;v=v1;g=meta.k8s.io",
		})
		token = page.Get("metadata.continue").Str
	}
	return token, err
}

// expectation is what an answer must hold.
type expectation struct {
	// matches are all the objects that the query selects, in order.
	matches []int
	// from and limit, unless 0, cut a page out of them.
	from, limit int
	// anyOrder accepts any objects among the matches, if there are as many as on that page.
	anyOrder bool
	// counted says that the answer is only the number of matches.
	counted bool
}

func (e expectation) page() []int {
	page := e.matches[e.from:]
	return page[:min(cmp.Or(e.limit, len(page)), len(page))]
}

// check compares an answer, of any of the shapes that are asked for, with the generated objects.
func (w widgets) check(answer gjson.Result, want expectation) error {
	if want.counted {
		got := answer.Get("items.0.count").Int()
		if remaining := answer.Get("metadata.remainingItemCount"); remaining.Exists() {
			got = remaining.Int() + answer.Get("items.#").Int()
		}
		if got != int64(len(want.matches)) {
			return fmt.Errorf("counted %d objects, not %d", got, len(want.matches))
		}
		return nil
	}
	objects, whole := answer.Get("items").Array(), true
	switch answer.Get("kind").Str {
	case "Table":
		objects, whole = answer.Get("rows.#.object").Array(), false
	case "Widget":
		objects = []gjson.Result{answer}
	}
	got := make([]int, len(objects))
	for n, object := range objects {
		var err error
		if got[n], err = w.identify(object, whole); err != nil {
			return err
		}
	}
	page := want.page()
	if want.anyOrder {
		matches := slices.Sorted(slices.Values(want.matches))
		slices.Sort(got)
		if len(got) == len(page) && len(slices.Compact(got)) == len(page) && !slices.ContainsFunc(got, func(i int) bool {
			_, found := slices.BinarySearch(matches, i)
			return !found
		}) {
			return nil
		}
	} else if slices.Equal(got, page) {
		return nil
	}
	return fmt.Errorf("got %d objects, %v…, and not the %d expected, %v…", len(got), got[:min(5, len(got))], len(page), page[:min(5, len(page))])
}

// identify returns an object's number, if it has that object's content.
func (w widgets) identify(object gjson.Result, whole bool) (int, error) {
	i, err := strconv.Atoi(strings.TrimPrefix(object.Get("metadata.name").Str, "widget-"))
	if err != nil || i >= w.len() {
		return 0, fmt.Errorf("not a widget: %.200s", object.Raw)
	}
	source := gjson.ParseBytes(w.appendJSON(nil, i, int(object.Get("spec.updates").Int()), 1))
	fields := []string{"metadata.namespace", "metadata.uid", "metadata.labels", "kind", "spec", "status"}
	if !whole {
		fields = fields[:3]
	}
	for _, field := range fields {
		if got, want := object.Get(field).Raw, source.Get(field).Raw; got != want && !sameJSON(got, want) {
			return 0, fmt.Errorf("%s of widget %d is %s, not %s", field, i, got, want)
		}
	}
	return i, nil
}

func sameJSON(a, b string) bool {
	var x, y any
	return json.Unmarshal([]byte(a), &x) == nil && json.Unmarshal([]byte(b), &y) == nil && reflect.DeepEqual(x, y)
}

// verify checks a request's answer.
func (c *client) verify(ctx context.Context, w widgets, r request, want expectation) error {
	answer, err := c.json(ctx, r)
	if err == nil {
		err = w.check(answer, want)
	}
	if err != nil {
		return fmt.Errorf("%s%s: %w", c.host, r.path, err)
	}
	return nil
}
