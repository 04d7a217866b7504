package openapi

import "testing"

func TestCacheKeepsWhatWasUsedLastWithinItsLimit(t *testing.T) {
	c := newCache(25_000)
	add := func(key string, size int) { c.add(&entry{key: key, document: make([]byte, size)}) }
	add("a", 10_000)
	add("b", 10_000)
	c.get("a")
	add("c", 10_000)
	add("too large", 30_000)
	for key, want := range map[string]bool{"a": true, "b": false, "c": true, "too large": false} {
		if got := c.get(key) != nil; got != want {
			t.Errorf("%s kept: got %t, want %t", key, got, want)
		}
	}
}
