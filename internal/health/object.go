package health

import (
	"bytes"
	"cmp"
	"slices"
	"time"

	"github.com/tidwall/gjson"

	"github.com/kcpedia/kcpedia/internal/jsonscan"
)

// object is the parts of an object that the rules read. A tenant's schema may put
// anything in them, and a value of the wrong type counts as missing.
type object struct {
	kind         groupKind
	spec, status part
	conditions   []condition
	// These are read of every object, and so are found in one pass.
	created                                 time.Time
	deleted, generation, observedGeneration gjson.Result
	phase                                   string
	// hasStatus is false where no controller has written anything, as in a kcp workspace that only stores the kind.
	hasStatus bool
}

type groupKind struct {
	group, kind string
}

// part is a JSON object that only some rules look into, or nil.
type part []byte

// Get returns the value at a gjson path.
func (p part) Get(path string) gjson.Result { return gjson.GetBytes(p, path) }

func parse(json []byte) *object {
	o, scanner := &object{}, jsonscan.New(json)
	scanner.Members(func(key jsonscan.Value) {
		switch string(key.Text()) {
		case "apiVersion":
			if group, _, versioned := bytes.Cut(scanner.Value().Text(), []byte("/")); versioned {
				o.kind.group = string(group)
			}
		case "kind":
			o.kind.kind = scanner.Value().String()
		case "metadata":
			o.readMetadata(scanner)
		case "spec":
			o.spec = part(scanner.Members(func(jsonscan.Value) {}))
		case "status":
			o.readStatus(scanner)
		}
	})
	return o
}

func (o *object) readMetadata(scanner *jsonscan.Scanner) {
	scanner.Members(func(key jsonscan.Value) {
		switch string(key.Text()) {
		case "creationTimestamp":
			o.created = timeOf(scanner.Value().String())
		case "deletionTimestamp":
			o.deleted = scanner.Value().Parse()
		case "generation":
			o.generation = scanner.Value().Parse()
		}
	})
}

func (o *object) readStatus(scanner *jsonscan.Scanner) {
	o.status = part(scanner.Members(func(key jsonscan.Value) {
		switch o.hasStatus = true; string(key.Text()) {
		case "conditions":
			o.addConditions(scanner)
		case "observedGeneration":
			o.observedGeneration = scanner.Value().Parse()
		case "phase":
			o.phase = scanner.Value().String()
		}
	}))
}

// timeOf reads a time to the microsecond, which is what a database keeps.
func timeOf(text string) time.Time {
	parsed, err := time.Parse(time.RFC3339, text)
	if err != nil {
		return time.Time{}
	}
	return parsed.Truncate(time.Microsecond).UTC()
}

type condition struct {
	name, status, severity string
	since                  time.Time
	// These are decoded only for the condition that explains a state.
	reason, message jsonscan.Value
}

func eachElement(list gjson.Result, visit func(gjson.Result)) {
	if list.IsArray() {
		list.ForEach(func(_, element gjson.Result) bool {
			if element.IsObject() {
				visit(element)
			}
			return true
		})
	}
}

func (o *object) addConditions(scanner *jsonscan.Scanner) {
	o.conditions = slices.Grow(o.conditions, 4)
	scanner.Elements(func() {
		var c condition
		element := scanner.Members(func(key jsonscan.Value) {
			switch string(key.Text()) {
			case "type":
				c.name = scanner.Value().String()
			case "status":
				c.status = scanner.Value().String()
			case "severity":
				c.severity = scanner.Value().String()
			case "reason":
				c.reason = scanner.Value()
			case "message":
				c.message = scanner.Value()
			case "lastTransitionTime":
				c.since = timeOf(scanner.Value().String())
			}
		})
		if element != nil {
			o.conditions = append(o.conditions, c)
		}
	})
}

func (c condition) is(name, status string) bool { return c.name == name && c.status == status }
func (c condition) isSummary() bool             { return c.name == "Ready" || c.name == "Available" }

// whenFalse is the state of an object whose condition should be true and is false.
func (c condition) whenFalse() State {
	if c.severity == "Info" {
		return Progressing
	}
	return Unhealthy
}

func (c condition) explain(state State) Status {
	return Status{State: state, Reason: cmp.Or(c.reason.String(), c.name), Message: c.message.String(), Since: c.since}
}

// before orders conditions by time, and those with none last. Ready only sums the
// others up, so it loses a tie.
func (c condition) before(other condition) bool {
	if c.since.Equal(other.since) {
		return other.name == "Ready" && c.name != "Ready"
	}
	return other.since.IsZero() || !c.since.IsZero() && c.since.Before(other.since)
}

func (o *object) oldest(wanted func(condition) bool) (oldest condition, found bool) {
	for _, c := range o.conditions {
		if wanted(c) && (!found || c.before(oldest)) {
			oldest, found = c, true
		}
	}
	return oldest, found
}
