package table

import (
	"bytes"
	"time"

	"github.com/tidwall/gjson"
	metatable "k8s.io/apimachinery/pkg/api/meta/table"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Printed is output with a row's cells in it, which can be appended again later with its ages brought up to date.
type Printed struct {
	text []byte
	ages []age
}

// age is a cell that says how long ago something was, and where in the output it stands.
type age struct {
	since      time.Time
	start, end int
}

func appendAge(dst []byte, since time.Time) []byte {
	return gjson.AppendJSONString(dst, metatable.ConvertToHumanReadableDateType(metav1.Time{Time: since}))
}

// Printed copies the output from an index on. The row's cells must have been appended to it.
// It reports false if they may depend on the time in a way that it cannot follow.
func (r *Row) Printed(output []byte, from int) (Printed, bool) {
	if !r.knowsAges {
		return Printed{}, false
	}
	printed := Printed{text: bytes.Clone(output[from:])}
	for _, cell := range r.ages {
		printed.ages = append(printed.ages, age{cell.since, cell.start - from, cell.end - from})
	}
	return printed, true
}

// Size is about how much memory it takes.
func (p Printed) Size() int { return cap(p.text) + 40*cap(p.ages) }

// Append appends the output as it would be printed now.
func (p Printed) Append(dst []byte) []byte {
	done := 0
	for _, cell := range p.ages {
		dst, done = appendAge(append(dst, p.text[done:cell.start]...), cell.since), cell.end
	}
	return append(dst, p.text[done:]...)
}
