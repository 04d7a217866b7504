package sqlstore

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/kcpedia/kcpedia/internal/match"
	"github.com/kcpedia/kcpedia/pkg/storage"
)

// mayHold does what Postgres does with a stored filter.
func mayHold(filter []byte, probes []uint32) bool {
	for _, probe := range probes {
		if bit := int(probe) % (8 * len(filter)); filter[bit/8]>>(bit%8)&1 == 0 {
			return false
		}
	}
	return true
}

func FuzzASummaryRulesNoMatchOut(f *testing.F) {
	for _, seed := range [][3]string{
		{`{"a":"www.Acme.example"}`, "a", "ACME.ex"}, {`{"a":"Björk"}`, "a", "JÖR"}, {`{"a":[1e2]}`, "a", "100.0"}, {`{"a":-0}`, "a", "0"},
		{`{"a":[{"a":true}]}`, "a", "true"}, {`{"\u0061":"x\u0000y\n"}`, "a", "x\x00y\n"}, {`{"a":"1.0"}`, "a", "1.0"}, {`{"a":{}}`, "a", "e.io/ti"},
	} {
		f.Add(seed[0], seed[1], seed[2])
	}
	f.Fuzz(func(t *testing.T, spec, key, text string) {
		content, err := storage.NewContent([]byte(`{"metadata":{"name":"n","labels":{"example.io/tier":"x"}},"spec":`+spec+"}"), storage.ContentSource{Cluster: "c"})
		if err != nil || !gjson.Valid(spec) {
			return
		}
		built, subject := new(summary), match.NewSubject(&storage.Object{Body: content.Body})
		// An earlier object with the same start must not keep any of this one out.
		built.add(1, []byte(`{"spec":{"a":"www.Acorn"}}`))
		built.add(2, content.Body)
		fields, grams := built.fields.folded(), built.text.folded()
		if match.Compile(storage.Filter{Text: []string{text}}).Matches(subject) && !mayHold(grams, wordProbes(text)) {
			t.Errorf("the summary of %s rules the word %q out", spec, text)
		}
		for _, last := range []storage.FieldPath{nil, {{Kind: storage.StepAny}}, {{Kind: storage.StepWhere, Key: key, Value: text}}, {{Kind: storage.StepIndex}, {Key: key}}} {
			for _, op := range []storage.FieldOp{storage.FieldIn, storage.FieldExists, storage.FieldLess} {
				term := storage.FieldTerm{Path: append(storage.FieldPath{{Key: "spec"}, {Key: key}}, last...), Op: op, Values: []string{text}}
				for _, either := range fieldHashes(term) {
					if !slices.ContainsFunc(either, func(hash uint64) bool { return mayHold(fields, probesOf(hash, fieldProbes)) }) &&
						match.Compile(storage.Filter{Fields: []storage.FieldTerm{term}}).Matches(subject) {
						t.Errorf("the summary of %s rules %+v out", spec, term)
					}
				}
			}
		}
	})
}

// Stored summaries would hide objects from a search that hashed in another way.
func TestSummariesAreHashedAsTheStoredOnesWere(t *testing.T) {
	built := new(summary)
	built.add(1, []byte(`{"metadata":{"labels":{"example.io/tier":"Gold"}},"spec":{"hosts":["Björk.example"],"size":1.50,"on":true}}`))
	const stored = "bff984d9c2f7bb06"
	if got := fmt.Sprintf("%x", sha256.Sum256(slices.Concat(built.fields.folded(), built.text.folded())))[:16]; got != stored {
		t.Errorf("the summary's digest is %s, not %s: if that is meant, add a migration that empties summaries and resets summarized", got, stored)
	}
}
