package match

import (
	"math/big"
	"regexp"
	"strconv"
	"time"
)

// TimePattern matches the strings that < and > read as times. It is valid both
// in Go and in Postgres. A day past the month's end runs into the next month.
const TimePattern = `^([1-9][0-9]{3})-(0[1-9]|1[0-2])-(0[1-9]|[12][0-9]|3[01])T([01][0-9]|2[0-3]):([0-5][0-9]):([0-5][0-9](?:\.[0-9]{1,9})?)(?:Z|([+-])([01][0-9]|2[0-3]):([0-5][0-9]))$`

var (
	timePattern = regexp.MustCompile(TimePattern)
	// The bounds take in every float64 and keep a number within Postgres's numeric.
	numberPattern = regexp.MustCompile(`^-?(?:0|[1-9][0-9]{0,399})(?:\.[0-9]{1,400})?(?:[eE][+-]?[0-9]{1,3})?$`)
)

// ValidOperand reports whether text may follow < or >.
func ValidOperand(text string) bool {
	return IsNumber(text) || timePattern.MatchString(text)
}

// IsNumber reports whether text is a JSON number of a size that filters can
// compare. In an object, any other number counts as null.
func IsNumber(text string) bool {
	if len(text) < 19 && isPlainInteger(text) {
		return true
	}
	return numberPattern.MatchString(text)
}

func isPlainInteger(text string) bool {
	for i := range len(text) {
		if text[i] < '0' || text[i] > '9' {
			return false
		}
	}
	return text == "0" || text != "" && text[0] != '0'
}

// number returns the exact value of a JSON number, or nil.
func number(text string) *big.Rat {
	if !IsNumber(text) {
		return nil
	}
	value, _ := new(big.Rat).SetString(text)
	return value
}

// Decimal writes a number with no exponent and no trailing zeros.
func Decimal(value *big.Rat) string {
	digits, _ := value.FloatPrec()
	return value.FloatString(digits)
}

// Seconds returns the exact Unix time of text that matches [TimePattern], or nil.
func Seconds(text string) *big.Rat {
	parts := timePattern.FindStringSubmatch(text)
	if parts == nil {
		return nil
	}
	part := func(i int) int {
		value, _ := strconv.Atoi(parts[i])
		return value
	}
	offset := part(8)*60 + part(9)
	if parts[7] == "-" {
		offset = -offset
	}
	minute := time.Date(part(1), time.Month(part(2)), part(3), part(4), part(5)-offset, 0, 0, time.UTC)
	seconds, _ := new(big.Rat).SetString(parts[6])
	return seconds.Add(seconds, big.NewRat(minute.Unix(), 1))
}
