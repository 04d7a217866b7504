// Package changed says in which fields two states of an object differ. The SQL
// function kcpedia.changed_paths follows the same rule.
package changed

import (
	"encoding/json"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// A field stands for all below it once more than maxPaths of those have changed,
// or at maxDepth. So the paths are complete, and bounded by the objects' size.
const (
	maxPaths = 50
	maxDepth = 15
)

// bookkeeping changes along with other fields, and says nothing of its own.
var bookkeeping = []string{"metadata.resourceVersion", "metadata.generation", "metadata.annotations['kcpedia.io/source-resource-version']"}

// Paths returns, in order, the fields that were added, removed or changed, spelt
// as in a field selector. A list is one field.
func Paths(old, next []byte) []string {
	return between(string(old), string(next), "", 0)
}

// member is a key of a JSON object, and its value as JSON.
type member struct{ key, value string }

// membersOf appends an object's members in the order of their keys. Of two with one key it keeps the first.
func membersOf(members []member, object string) []member {
	gjson.Parse(object).ForEach(func(key, value gjson.Result) bool {
		members = append(members, member{key.Str, value.Raw})
		return true
	})
	slices.SortStableFunc(members, func(a, b member) int { return strings.Compare(a.key, b.key) })
	return slices.CompactFunc(members, func(a, b member) bool { return a.key == b.key })
}

// take removes the first member if it has a key, and returns its value, or else "".
func take(members *[]member, key string) (value string) {
	if len(*members) > 0 && (*members)[0].key == key {
		value, *members = (*members)[0].value, (*members)[1:]
	}
	return value
}

func between(old, next, prefix string, depth int) (paths []string) {
	const usual = 16
	before, after := membersOf(make([]member, 0, usual), old), membersOf(make([]member, 0, usual), next)
	for len(before)+len(after) > 0 {
		first := before
		if len(before) == 0 || len(after) > 0 && after[0].key < before[0].key {
			first = after
		}
		key := first[0].key
		oldValue, nextValue := take(&before, key), take(&after, key)
		if oldValue == nextValue {
			continue
		}
		switch path, a, b := extend(prefix, key), gjson.Parse(oldValue), gjson.Parse(nextValue); {
		case slices.Contains(bookkeeping, path):
		case a.IsObject() && b.IsObject() && depth < maxDepth:
			paths = append(paths, between(a.Raw, b.Raw, path, depth+1)...)
		case !isRespelt(a, b):
			paths = append(paths, path)
		}
		if depth > 0 && len(paths) > maxPaths {
			return []string{prefix}
		}
	}
	return paths
}

// isRespelt reports whether two texts are one value, with other escapes, spaces or order of keys.
func isRespelt(a, b gjson.Result) bool {
	if a.Type != b.Type || a.Type != gjson.String && a.Type != gjson.JSON {
		return false
	}
	var values [2]any
	for i, text := range []string{a.Raw, b.Raw} {
		decoder := json.NewDecoder(strings.NewReader(text))
		// As floats, two large integers could pass for one.
		decoder.UseNumber()
		if decoder.Decode(&values[i]) != nil {
			return false
		}
	}
	return reflect.DeepEqual(values[0], values[1])
}

var (
	plainKey = regexp.MustCompile(`^[A-Za-z0-9_/-]+$`)
	escaper  = strings.NewReplacer(`\`, `\\`, `'`, `\'`)
)

func extend(prefix, key string) string {
	switch {
	case !plainKey.MatchString(key):
		return prefix + "['" + escaper.Replace(key) + "']"
	case prefix == "":
		return key
	}
	return prefix + "." + key
}
