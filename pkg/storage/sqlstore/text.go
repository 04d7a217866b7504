package sqlstore

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/kcpedia/kcpedia/internal/fulltext"
	"github.com/kcpedia/kcpedia/internal/jsonscan"
	"github.com/kcpedia/kcpedia/internal/match"
)

// Postgres stores no NUL, in text or in jsonb, and kcp does. So text columns and
// the jsonb copy spell each of the characters 0 to 3 as a 1 and two digits from
// 2 and 3. That keeps equality, order and substrings as they were.
const escapePrefix = "\x01"

var (
	escapes   = [4]string{"\x01\x02\x02", "\x01\x02\x03", "\x01\x03\x02", "\x01\x03\x03"}
	escaper   = strings.NewReplacer("\x00", escapes[0], "\x01", escapes[1], "\x02", escapes[2], "\x03", escapes[3])
	unescaper = strings.NewReplacer(escapes[0], "\x00", escapes[1], "\x01", escapes[2], "\x02", escapes[3], "\x03")
)

// escape makes any text storable. Invalid UTF-8, which no object has, becomes
// something that no other text does.
func escape(text string) string {
	return strings.ToValidUTF8(escaper.Replace(text), escapePrefix+escapePrefix)
}

func unescape(text string) string {
	if !strings.Contains(text, escapePrefix) {
		return text
	}
	return unescaper.Replace(text)
}

func mapStrings(texts []string, convert func(string) string) []string {
	converted := make([]string, len(texts))
	for i, text := range texts {
		converted[i] = convert(text)
	}
	return converted
}

// maxKeyText keeps a key within a B-tree entry. RBAC objects may have longer names.
const maxKeyText = 1000

// keyText is escape for a name: a long one is cut, and ends with a hash of the whole.
func keyText(text string) string {
	text = escape(text)
	if len(text) <= maxKeyText {
		return text
	}
	sum := sha256.Sum256([]byte(text))
	cut := maxKeyText
	for !utf8.RuneStart(text[cut]) {
		cut--
	}
	return text[:cut] + escapePrefix + "\x04" + hex.EncodeToString(sum[:16])
}

// maxDocumentDepth is far below what overflows Postgres's stack, and far above
// what a field path reaches.
const maxDocumentDepth = fulltext.MaxDepth

// document returns valid JSON as jsonb accepts it: with strings escaped, and with
// null for a number too large to compare and for what is nested too deeply.
func document(body []byte) []byte {
	rewrite := rewriter{source: body}
	depth, deepFrom := 0, 0
	for i := 0; i < len(body); {
		switch c := body[i]; {
		case c == '"':
			i = rewrite.text(i+1, depth <= maxDocumentDepth)
		case c == '{' || c == '[':
			if depth++; depth == maxDocumentDepth+1 {
				deepFrom = i
			}
			i++
		case c == '}' || c == ']':
			i++
			if depth--; depth == maxDocumentDepth {
				rewrite.replace(deepFrom, i, "null")
			}
		case c == '-' || c >= '0' && c <= '9':
			end := i + max(len(jsonscan.New(body[i:]).Value()), 1)
			if depth <= maxDocumentDepth && !match.IsNumber(string(body[i:end])) {
				rewrite.replace(i, end, "null")
			}
			i = end
		default:
			i++
		}
	}
	if rewrite.result == nil {
		return body
	}
	return append(rewrite.result, body[rewrite.copied:]...)
}

// rewriter copies its source only once something has to be replaced.
type rewriter struct {
	source, result []byte
	copied         int
}

func (r *rewriter) replace(from, to int, with string) {
	r.result = append(append(r.result, r.source[r.copied:from]...), with...)
	r.copied = to
}

var jsonEscapes = [4]string{`\u0001\u0002\u0002`, `\u0001\u0002\u0003`, `\u0001\u0003\u0002`, `\u0001\u0003\u0003`}

// text reads the string whose content starts at i, and returns the index after it.
func (r *rewriter) text(i int, rewrite bool) int {
	for i = jsonscan.PlainUntil(r.source, i); r.source[i] != '"'; i = jsonscan.PlainUntil(r.source, i) {
		code, ok := r.unicodeEscape(i)
		if !ok || !rewrite {
			i += 2
			continue
		}
		if int(code) < len(jsonEscapes) {
			r.replace(i, i+6, jsonEscapes[code])
		} else if utf16.IsSurrogate(code) {
			if low, _ := r.unicodeEscape(i + 6); utf16.DecodeRune(code, low) != utf8.RuneError {
				i += 6
			} else {
				r.replace(i, i+6, `\ufffd`)
			}
		}
		i += 6
	}
	return i + 1
}

func (r *rewriter) unicodeEscape(i int) (rune, bool) {
	if !bytes.HasPrefix(r.source[i:], []byte(`\u`)) {
		return 0, false
	}
	code, err := strconv.ParseUint(string(r.source[i+2:i+6]), 16, 16)
	return rune(code), err == nil
}
