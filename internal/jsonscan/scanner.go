// Package jsonscan reads JSON from start to end, once, and allocates nothing for what it
// passes over. It is for the code that looks into every object that is stored. gjson is
// handier for the rest, but it copies its input and reads it again at each level.
package jsonscan

// Scanner reads one JSON value, and checks its syntax on the way. It does not check that
// strings are UTF-8. After an error it finds nothing more.
type Scanner struct {
	json    []byte
	at      int
	invalid bool
}

// New returns a Scanner whose results are all slices of json.
func New(json []byte) *Scanner { return &Scanner{json: json} }

// Valid reports whether all of the JSON has been read, and had no error.
func (s *Scanner) Valid() bool {
	s.Peek()
	return !s.invalid && s.at == len(s.json)
}

// Peek returns the first byte of the next value, or 0 at the end.
func (s *Scanner) Peek() byte {
	for ; s.at < len(s.json); s.at++ {
		if c := s.json[s.at]; c > ' ' || c != ' ' && c != '\n' && c != '\t' && c != '\r' {
			return c
		}
	}
	return 0
}

// Value reads the next value.
func (s *Scanner) Value() Value {
	first := s.Peek()
	start := s.at
	switch first {
	case '"':
		s.skipString()
	case '{':
		s.Members(func(Value) {})
	case '[':
		s.Elements(func() {})
	case 't':
		s.skipWord("true")
	case 'f':
		s.skipWord("false")
	case 'n':
		s.skipWord("null")
	default:
		s.skipNumber()
	}
	return s.since(start)
}

// Members reads the next value and, if it is an object, returns it and calls visit with each
// key. visit may read that key's value from the Scanner. If it does not, the value is skipped.
func (s *Scanner) Members(visit func(key Value)) Value {
	if s.Peek() != '{' {
		s.Value()
		return nil
	}
	start := s.at
	for more := s.open('}'); more; more = s.next('}') {
		if key := s.key(); key != nil {
			before := s.at
			if visit(key); s.at == before {
				s.Value()
			}
		}
	}
	return s.since(start)
}

// Elements is [Scanner.Members] for an array.
func (s *Scanner) Elements(visit func()) {
	if s.Peek() != '[' {
		s.Value()
		return
	}
	for more := s.open(']'); more; more = s.next(']') {
		s.Peek()
		before := s.at
		if visit(); s.at == before {
			s.Value()
		}
	}
}

// Find reads an object as far as the value of a key, and reports whether it has that key.
// The rest of the object cannot be read afterwards.
func (s *Scanner) Find(name string) bool {
	for more := s.Peek() == '{' && s.open('}'); more; more = s.next('}') {
		if key := s.key(); key != nil && string(key.Text()) == name {
			return true
		}
		s.Value()
	}
	return false
}

func (s *Scanner) since(start int) Value {
	if s.invalid {
		return nil
	}
	return s.json[start:s.at:s.at]
}

func (s *Scanner) fail() { s.at, s.invalid = len(s.json), true }

// take reads the next byte other than white space, if it is c.
func (s *Scanner) take(c byte) bool {
	if s.Peek() != c {
		return false
	}
	s.at++
	return true
}

// open reads an opening bracket, and reports whether anything comes before the closing one.
func (s *Scanner) open(closing byte) bool {
	s.at++
	return !s.take(closing)
}

// next reads what follows a member or an element, and reports whether there is another.
func (s *Scanner) next(closing byte) bool {
	c := s.Peek()
	if s.at++; c != ',' && c != closing {
		s.fail()
	}
	return c == ','
}

// key reads up to the start of a member's value.
func (s *Scanner) key() Value {
	if s.Peek() != '"' {
		s.fail()
		return nil
	}
	start := s.at
	s.skipString()
	key := s.since(start)
	if !s.take(':') {
		s.fail()
		return nil
	}
	s.Peek()
	return key
}
