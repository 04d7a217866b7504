package search

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kcpedia/kcpedia/internal/match"
	"github.com/kcpedia/kcpedia/pkg/storage"
)

var coreEvents = schema.GroupResource{Resource: "events"}

// eventSubjectFields hold the name of the object that an event is about.
var eventSubjectFields = map[schema.GroupResource]storage.FieldPath{
	coreEvents: {{Key: "involvedObject"}, {Key: "name"}},
	{Group: "events.k8s.io", Resource: "events"}: {{Key: "regarding"}, {Key: "name"}},
}

// fieldSelector reads a superset of Kubernetes's field selectors.
func (p *parser) fieldSelector(text string) error {
	s := newScanner(text)
	for {
		if s.Rest = strings.TrimLeft(s.Rest, ","+spaces); s.Rest == "" {
			return nil
		}
		term, err := s.fieldTerm(p.request.now)
		if err != nil {
			return err
		}
		if s.SkipSpace(); s.Rest != "" && !s.Next(",") {
			return s.Expected("a comma, or one of =, ==, !=, <, >, in and notin")
		}
		if err := p.spend(1, len(term.Values)); err != nil {
			return err
		}
		if err := p.addField(term); err != nil {
			return err
		}
	}
}

// addField turns a term on a part of the key into one that reaches the indexes.
func (p *parser) addField(term storage.FieldTerm) error {
	r := p.request
	set := storage.SetTerm{Values: term.Values, Not: term.Not}
	switch key := metadataKey(term.Path); {
	case term.Op == storage.FieldIn && key == "name":
		r.names = append(r.names, set)
		if !set.Not && len(set.Values) == 1 {
			r.SelectedName = set.Values[0]
		}
	case term.Op == storage.FieldIn && !set.Not && len(set.Values) == 1 && slices.Equal(term.Path, eventSubjectFields[r.target.Resource]):
		r.eventSubjects = append(r.eventSubjects, term)
	case term.Op == storage.FieldIn && key == "namespace":
		r.filter.Namespaces = append(r.filter.Namespaces, set)
	case term.Op == storage.FieldIn && r.target.Resource == coreEvents && len(term.Path) == 1 && term.Path[0].Key == "source":
		return errors.New("an event's source is in one of two fields: select on source.component or reportingComponent")
	default:
		r.filter.Fields = append(r.filter.Fields, asInKubernetes(r.target.Resource, term))
	}
	return nil
}

func (s *scanner) fieldTerm(now time.Time) (term storage.FieldTerm, err error) {
	term = storage.FieldTerm{Op: storage.FieldExists, Not: s.Take("!")}
	s.SkipSpace()
	if term.Path, err = s.Path(); err != nil {
		return term, err
	}
	if term.Not {
		if s.SkipSpace(); s.Rest != "" && !s.Next(",") {
			err = s.Expected("a comma after !field")
		}
		return term, err
	}

	spaced := s.SkipSpace()
	var value string
	switch {
	case s.Take("<="), s.Take(">="):
		return term, errors.New("there is no <= or >=: use < or >")
	case s.Next("<>"):
		term.Op = storage.FieldLess
		if s.Next(">") {
			term.Op = storage.FieldGreater
		}
		s.Rest = s.Rest[1:]
		if value, err = s.Until(","); err == nil {
			value, err = operand(term.Path, strings.Trim(value, spaces), now)
		}
	case s.Take("!="):
		term.Op, term.Not = storage.FieldIn, true
		value, err = s.fieldValue(spaced)
	case s.Take("=="), s.Take("="):
		term.Op = storage.FieldIn
		value, err = s.fieldValue(spaced)
	case spaced && s.Take("notin"):
		term.Not = true
		fallthrough
	case spaced && s.Take("in"):
		term.Op = storage.FieldIn
		term.Values, err = s.valueList()
		return term, err
	default:
		return term, nil
	}
	term.Values = []string{value}
	return term, err
}

// fieldValue reads a value as Kubernetes does, spaces included. Kubernetes has
// no space before an operator, so after one the value can be trimmed.
func (s *scanner) fieldValue(trim bool) (string, error) {
	start := s.Rest
	if _, err := s.Until(","); err != nil {
		return "", err
	}
	raw := start[:len(start)-len(s.Rest)]
	if trim {
		raw = strings.Trim(raw, spaces)
	}
	value, err := fields.UnescapeValue(raw)
	if err != nil {
		return "", fmt.Errorf(`in the value %s, write \\ for a backslash, \, for a comma and \= for an equals sign`, quote(raw))
	}
	return value, nil
}

// valueList reads (a, b), and keeps the order.
func (s *scanner) valueList() ([]string, error) {
	if s.SkipSpace(); !s.Take("(") {
		return nil, s.Expected("(")
	}
	if s.SkipSpace(); s.Next(")") {
		return nil, s.Expected("a value")
	}
	var values []string
	for {
		value, err := s.Until(",)")
		if err != nil {
			return nil, err
		}
		if values = append(values, strings.Trim(value, spaces)); len(values) > maxValues {
			return nil, errTooManyValues
		}
		if s.Take(")") {
			return values, nil
		}
		if !s.Take(",") {
			return nil, s.Expected(")")
		}
	}
}

var (
	minutesOrMillis = regexp.MustCompile(`^[0-9.]+m$`)
	timeKey         = regexp.MustCompile(`(?i:time|date)|At$`)
)

// operand turns what follows < or > into a number or an RFC 3339 time.
func operand(path storage.FieldPath, text string, now time.Time) (string, error) {
	if match.ValidOperand(text) {
		return text, nil
	}
	// Read as an age, cpu<500m would match nothing and say nothing.
	if minutesOrMillis.MatchString(text) && !timeKey.MatchString(path[len(path)-1].Key) {
		return "", fmt.Errorf("%s could be a quantity, which < and > do not compare: for an age, write %s", quote(text), quote(text+"0s"))
	}
	if t, err := parseTime(text, now); err == nil && !isDigits(text) {
		return t.UTC().Format(time.RFC3339Nano), nil
	}
	return "", fmt.Errorf("< and > take a number, a time or an age such as 2h, not %s", quote(text))
}
