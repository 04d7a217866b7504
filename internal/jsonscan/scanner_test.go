package jsonscan_test

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/kcpedia/kcpedia/internal/jsonscan"
)

// scanned lists the keys and the scalars within the next value.
func scanned(s *jsonscan.Scanner) (found []string) {
	switch s.Peek() {
	case '{':
		s.Members(func(key jsonscan.Value) { found = append(append(found, key.String()), scanned(s)...) })
	case '[':
		s.Elements(func() { found = append(found, scanned(s)...) })
	default:
		value := s.Value()
		found = []string{string(value), value.String()}
	}
	return found
}

// parsed is scanned, by gjson.
func parsed(value gjson.Result) (found []string) {
	if value.Type != gjson.JSON {
		return []string{value.Raw, value.Str}
	}
	value.ForEach(func(key, member gjson.Result) bool {
		if value.IsObject() {
			found = append(found, key.Str)
		}
		found = append(found, parsed(member)...)
		return true
	})
	return found
}

func FuzzTheScannerAgreesWithOtherParsers(f *testing.F) {
	const sample = ` { "a" : [ -0.5e+10, 12, true, false, null, {}, [ ] ], "\u006b\n" : {"é":"a longer text, \"quoted\" \ud83d\ude00\\"}, "k":"" }` + "\n"
	for i := range len(sample) {
		f.Add([]byte(sample[:i] + sample[i+1:]))
	}
	for _, seed := range []string{sample, "", "01", "1.", "-", "1e", "[1,]", `{"a":1,}`, "{}\x00", `"\u12g4"`, `"\`, "\"a long text with a\ttab\"", "nul", `[1}`} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		skipping, visiting := jsonscan.New(text), jsonscan.New(text)
		whole, got, valid := skipping.Value(), scanned(visiting), json.Valid(text)
		if skipping.Valid() != valid || visiting.Valid() != valid {
			t.Fatalf("%q is valid: %t, but skipping it says %t and visiting it %t", text, valid, skipping.Valid(), visiting.Valid())
		}
		if !valid {
			return
		}
		if want := parsed(gjson.ParseBytes(text)); !slices.Equal(got, want) || !bytes.Equal(whole, bytes.TrimSpace(text)) {
			t.Errorf("%q was read as %q, with %q and not %q", text, whole, got, want)
		}
		finding := jsonscan.New(text)
		if want := gjson.GetBytes(text, "k"); whole[0] == '{' && (finding.Find("k") != want.Exists() || want.Exists() && string(finding.Value()) != want.Raw) {
			t.Errorf("in %q, the key k was not found with the value %q", text, want.Raw)
		}
	})
}

func TestPlainTextEndsAtEverySpecialByteInEveryPlace(t *testing.T) {
	for c := range 256 {
		for place := range 19 {
			text, want := []byte(strings.Repeat("é", 10)), 20
			if text[place] = byte(c); c < ' ' || c == '"' || c == '\\' {
				want = place
			}
			if got := jsonscan.PlainUntil(text, 0); got != want {
				t.Fatalf("%q is plain until %d, not %d", text, want, got)
			}
		}
	}
}
