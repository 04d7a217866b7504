package sqlstore

import (
	"bytes"
	"slices"
	"unicode/utf8"

	"github.com/cespare/xxhash/v2"
	"github.com/tidwall/gjson"

	"github.com/kcpedia/kcpedia/internal/fulltext"
	"github.com/kcpedia/kcpedia/internal/jsonscan"
	"github.com/kcpedia/kcpedia/internal/match"
	"github.com/kcpedia/kcpedia/pkg/storage"
)

// A summary is two Bloom filters of what a few rows hold. One has each field's path, alone and
// with its value. The other has every run of three and of four bytes in their text. A search
// reads the bodies of only those rows whose summary may hold what it looks for.
//
// Summaries are stored, so a change to any hash here needs a migration that drops them.

// The kinds of filter, as the table summaries numbers them.
const (
	fieldSummary = 0
	textSummary  = 1
)

const (
	// summaryRows is the most rows that a summary covers.
	summaryRows = 32
	// These are the bits that a field and a run of text set. A word of three bytes has only one run to go by.
	fieldProbes    = 8
	shortRunProbes = 3
	longRunProbes  = 1
)

// pathHash stands for the keys of a path. It leaves out the steps into arrays.
type pathHash uint64

func (p pathHash) key(key []byte) pathHash {
	return pathHash(mix(uint64(p) ^ xxhash.Sum64(key)))
}

func (p pathHash) value(text []byte) uint64 { return uint64((^p).key(text)) }

var labelsPath = pathHash(0).key([]byte("metadata")).key([]byte("labels"))

// gram is a run of up to four bytes as a number.
func gram(run string) uint64 {
	packed := uint64(1)
	for i := range len(run) {
		packed = packed<<8 | uint64(run[i])
	}
	return packed
}

// summary is a summary that is being built.
type summary struct {
	revs         []int64
	fields, text bloom
	// recent holds some of what has been added, by its hash. Objects of one kind share most of it.
	recent [512]recentField
	// lastText holds the text that was last added at some of the paths. The next tends to begin alike.
	lastText [128][]byte
}

type recentField struct {
	hash uint64
	text []byte
	// shared says that it has come more than once, and so keeps its place.
	shared bool
}

func (s *summary) hasRoom() bool {
	return len(s.revs) < summaryRows && !s.fields.crowded() && !s.text.crowded()
}

// add reads a body, which is valid JSON and must not change while the summary is being built.
func (s *summary) add(rev int64, body []byte) {
	s.revs = append(s.revs, rev)
	s.addValue(jsonscan.New(body), 0)
}

func (s *summary) addValue(scanner *jsonscan.Scanner, path pathHash) {
	switch scanner.Peek() {
	case '{':
		scanner.Members(func(quoted jsonscan.Value) {
			key := quoted.Text()
			inner := path.key(key)
			if path != labelsPath {
				key = nil // Only the keys of labels count as text.
			}
			s.addField(path, uint64(inner), key)
			s.addValue(scanner, inner)
		})
	case '[':
		scanner.Elements(func() { s.addValue(scanner, path) })
	case '"':
		text := scanner.Value().Text()
		s.addField(path, path.value(text), text)
	default:
		if text, scalar := match.ScalarText(scanner.Value().Parse()); scalar {
			s.addField(path, path.value([]byte(text)), nil)
		}
	}
}

func (s *summary) addField(path pathHash, hash uint64, text []byte) {
	// The text is compared too, or a tenant could hide another's behind a colliding hash.
	recent := &s.recent[hash%uint64(len(s.recent))]
	if recent.hash == hash && bytes.Equal(recent.text, text) {
		recent.shared = true
		return
	} else if !recent.shared {
		recent.hash, recent.text = hash, text
	}
	s.fields.add(hash, fieldProbes)
	if len(text) > 0 {
		s.addText(path, text)
	}
}

// addText adds the runs of a text as [fulltext.Fold] has it, which for ASCII takes no copy.
func (s *summary) addText(path pathHash, text []byte) {
	if slices.ContainsFunc(text, func(c byte) bool { return c >= utf8.RuneSelf }) {
		text = []byte(fulltext.Fold(string(text)))
	}
	last, known := &s.lastText[path%pathHash(len(s.lastText))], 0
	for known < min(len(text), len(*last)) && text[known] == (*last)[known] {
		known++
	}
	*last = text
	var run uint32
	for i := max(known-3, 0); i < len(text); i++ {
		c := text[i]
		if 'A' <= c && c <= 'Z' {
			c += 'a' - 'A'
		}
		if run = run<<8 | uint32(c); i >= max(known, 2) {
			s.text.add(1<<24|uint64(run&0xffffff), shortRunProbes)
		}
		if i >= max(known, 3) {
			s.text.add(1<<32|uint64(run), longRunProbes)
		}
	}
}

// The most places of one word, and values of one field, that a search tests.
const (
	maxWordPlaces  = 32
	maxFieldValues = 20
)

// wordProbes returns probes that the summary of every object with a word has. It
// starts from the end, since names and addresses tend to begin alike.
func wordProbes(word string) (probes []uint32) {
	word = fulltext.Fold(word)
	for i := len(word) - 3; i >= 0; i -= 1 + len(word)/maxWordPlaces {
		if i > 0 {
			probes = append(probes, probesOf(gram(word[i-1:i+3]), longRunProbes)...)
		}
		probes = append(probes, probesOf(gram(word[i:i+3]), shortRunProbes)...)
	}
	return probes
}

// fieldHashes returns sets of hashes. The summary of every object that passes the test holds one of each set.
func fieldHashes(term storage.FieldTerm) (sets [][]uint64) {
	// The body lacks these two.
	if !needsValue(term) || startsWith(term.Path, "metadata", "resourceVersion") ||
		startsWith(term.Path, "metadata", "annotations", storage.AnnotationPath) {
		return nil
	}
	var path pathHash
	for _, step := range term.Path {
		if step.Kind == storage.StepKey {
			path = path.key([]byte(step.Key))
		} else if step.Kind == storage.StepWhere && step.Value != "" {
			sets = append(sets, valueHashes(path.key([]byte(step.Key)), step.Value))
		}
	}
	if term.Op == storage.FieldIn && len(term.Values) <= maxFieldValues {
		sets = append(sets, valueHashes(path, term.Values...))
	} else if path != 0 {
		sets = append(sets, []uint64{uint64(path)})
	}
	// The last is the likeliest to rule a summary out.
	slices.Reverse(sets)
	return sets
}

func valueHashes(path pathHash, operands ...string) (hashes []uint64) {
	for _, operand := range operands {
		hashes = append(hashes, path.value([]byte(operand)))
		if number, ok := match.ScalarText(gjson.Result{Type: gjson.Number, Raw: operand}); ok && number != operand {
			hashes = append(hashes, path.value([]byte(number)))
		}
	}
	return hashes
}
