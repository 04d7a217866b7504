package jsonscan

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"strings"

	"github.com/tidwall/gjson"
)

// Value is the JSON of one value, or nil for one that is missing or invalid.
type Value []byte

// Text returns what a string holds, and nil for any other value. It copies only a string that has an escape.
func (v Value) Text() []byte {
	if len(v) < 2 || v[0] != '"' {
		return nil
	}
	if bytes.IndexByte(v, '\\') >= 0 {
		return []byte(v.Parse().Str)
	}
	return v[1 : len(v)-1]
}

// String returns a copy of [Value.Text].
func (v Value) String() string { return string(v.Text()) }

// Parse returns a copy of the value, for a closer look.
func (v Value) Parse() gjson.Result { return gjson.ParseBytes(v) }

// PlainUntil returns the index of the first quote, backslash or control character from i on, or else len(json).
func PlainUntil(json []byte, i int) int {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	for ; i+8 <= len(json); i += 8 {
		// A subtraction sets the high bit of a byte that is too small for it. Its borrow may
		// spoil the bytes that follow, but only the first one counts.
		word := binary.LittleEndian.Uint64(json[i:])
		if found := ((word ^ '"'*ones - ones) | (word ^ '\\'*ones - ones) | (word - ' '*ones)) &^ word & highs; found != 0 {
			return i + bits.TrailingZeros64(found)/8
		}
	}
	for i < len(json) && json[i] >= ' ' && json[i] != '"' && json[i] != '\\' {
		i++
	}
	return i
}

func (s *Scanner) skipString() {
	for i := s.at + 1; ; {
		if i = PlainUntil(s.json, i); i < len(s.json) && s.json[i] == '"' {
			s.at = i + 1
			return
		}
		length := escapeLength(s.json[i:])
		if length == 0 {
			s.fail()
			return
		}
		i += length
	}
}

// escapeLength returns 0 unless json starts with a valid escape.
func escapeLength(json []byte) int {
	switch {
	case len(json) < 2 || json[0] != '\\':
		return 0
	case strings.IndexByte(`"\/bfnrt`, json[1]) >= 0:
		return 2
	case json[1] == 'u' && len(json) >= 6 && len(bytes.TrimLeft(json[2:6], "0123456789abcdefABCDEF")) == 0:
		return 6
	}
	return 0
}

func (s *Scanner) skipWord(word string) {
	if end := s.at + len(word); end <= len(s.json) && string(s.json[s.at:end]) == word {
		s.at = end
	} else {
		s.fail()
	}
}

func (s *Scanner) skipNumber() {
	if s.skipEither('-', '-'); !s.skipEither('0', '0') {
		s.skipDigits()
	}
	if s.skipEither('.', '.') {
		s.skipDigits()
	}
	if s.skipEither('e', 'E') {
		s.skipEither('+', '-')
		s.skipDigits()
	}
}

func (s *Scanner) skipEither(a, b byte) (found bool) {
	if found = s.at < len(s.json) && (s.json[s.at] == a || s.json[s.at] == b); found {
		s.at++
	}
	return found
}

// skipDigits needs at least one.
func (s *Scanner) skipDigits() {
	start := s.at
	for s.at < len(s.json) && '0' <= s.json[s.at] && s.json[s.at] <= '9' {
		s.at++
	}
	if s.at == start {
		s.fail()
	}
}
