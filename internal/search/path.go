package search

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/kcpedia/kcpedia/pkg/storage"
)

const (
	spaces = " \t\r\n"
	// keyEnd holds what ends a key that is not in quotes.
	keyEnd = ".[]=!<>,()'\"" + spaces
)

// scanner reads field paths, and the selectors and orders made of them.
type scanner struct {
	rest string
}

func (s *scanner) take(prefix string) bool {
	var ok bool
	s.rest, ok = strings.CutPrefix(s.rest, prefix)
	return ok
}

// skipSpace reports whether there was any.
func (s *scanner) skipSpace() bool {
	before := len(s.rest)
	s.rest = strings.TrimLeft(s.rest, spaces)
	return len(s.rest) < before
}

func (s *scanner) next(chars string) bool {
	return s.rest != "" && strings.IndexByte(chars, s.rest[0]) >= 0
}

func (s *scanner) expected(what string) error {
	if s.rest == "" {
		return fmt.Errorf("expected %s at the end", what)
	}
	return fmt.Errorf("expected %s at %s", what, quote(s.rest))
}

// until reads up to one of the stop bytes. A backslash makes the next byte plain.
func (s *scanner) until(stop string) (string, error) {
	var text strings.Builder
	for s.rest != "" && !s.next(stop) {
		if s.take(`\`) && s.rest == "" {
			return "", s.expected("a character after the backslash")
		}
		text.WriteByte(s.rest[0])
		s.rest = s.rest[1:]
	}
	return text.String(), nil
}

// word reads text in quotes, or else up to one of the stop bytes.
func (s *scanner) word(stop string) (text string, quoted bool, err error) {
	if !s.next(`'"`) {
		text, err = s.until(stop)
		return text, false, err
	}
	mark := s.rest[:1]
	s.rest = s.rest[1:]
	if text, err = s.until(mark); err == nil && !s.take(mark) {
		err = s.expected("a closing " + mark)
	}
	return text, true, err
}

func (s *scanner) path() (storage.FieldPath, error) {
	var path storage.FieldPath
	s.take(".")
	for {
		step, err := s.step()
		if err != nil {
			return nil, err
		}
		if path = append(path, step); len(path) > maxPathDepth {
			return nil, fmt.Errorf("a field path may be at most %d steps deep", maxPathDepth)
		}
		if !s.take(".") && !s.next("[") {
			return path, nil
		}
	}
}

func (s *scanner) step() (storage.Step, error) {
	if !s.take("[") {
		key, err := s.until(keyEnd)
		if err == nil && key == "" {
			err = s.expected("a field name")
		}
		return storage.Step{Key: key}, err
	}
	step, err := s.subscript()
	if err == nil && !s.take("]") {
		err = s.expected("]")
	}
	return step, err
}

// subscript reads what stands between brackets.
func (s *scanner) subscript() (storage.Step, error) {
	if s.next("]") || s.take("*") {
		return storage.Step{Kind: storage.StepAny}, nil
	}
	key, quoted, err := s.word(keyEnd)
	switch {
	case err != nil:
		return storage.Step{}, err
	case (quoted || key != "") && s.take("="):
		s.take("=")
		value, _, err := s.word("]")
		return storage.Step{Kind: storage.StepWhere, Key: key, Value: value}, err
	case quoted:
		return storage.Step{Key: key}, nil
	}
	index, err := strconv.ParseUint(key, 10, 31)
	if err != nil {
		return storage.Step{}, fmt.Errorf("brackets hold nothing, an index, a 'key' in quotes or key=value, not %s", quote(key+s.rest))
	}
	return storage.Step{Kind: storage.StepIndex, Index: int(index)}, nil
}

// parsePath reads text that is one field path and nothing else.
func parsePath(text string) (storage.FieldPath, error) {
	s := scanner{text}
	path, err := s.path()
	if err == nil && s.rest != "" {
		err = s.expected("the end of the path")
	}
	return path, err
}

// metadataKey returns x for the path metadata.x, and "" for any other.
func metadataKey(path storage.FieldPath) string {
	if len(path) == 2 && path[0] == (storage.Step{Key: "metadata"}) && path[1].Kind == storage.StepKey {
		return path[1].Key
	}
	return ""
}
