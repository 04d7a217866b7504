package search

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"
)

const day = 24 * time.Hour

// parseTime reads a time from 1970 to 9999. One without a zone is in UTC, and an
// age counts back from now.
func parseTime(text string, now time.Time) (time.Time, error) {
	t, ok := readTime(text, now)
	if !ok {
		return time.Time{}, fmt.Errorf("%s is not a time: use RFC 3339, 2006-01-02, 2006-01-02 15:04:05, Unix seconds or milliseconds, or an age such as 2h or 7d", quote(text))
	}
	if t = t.UTC(); t.Year() < 1970 || t.Year() > 9999 {
		return time.Time{}, fmt.Errorf("%s is not between the years 1970 and 9999", quote(text))
	}
	return t, nil
}

func readTime(text string, now time.Time) (time.Time, bool) {
	if isDigits(text) {
		// Other lengths are more likely a year or a date, such as 20060102.
		n, err := strconv.ParseInt(text, 10, 64)
		switch length := len(text); {
		case err != nil:
		case text == "0", length == 9, length == 10:
			return time.Unix(n, 0), true
		case length == 12, length == 13:
			return time.UnixMilli(n), true
		}
		return time.Time{}, false
	}
	if age, ok := readAge(text); ok {
		return now.Add(-age), true
	}
	if strings.Contains(text, "T") {
		// The + of a zone arrives as a space from a URL that did not escape it.
		text = strings.Replace(text, " ", "+", 1)
	}
	for _, layout := range []string{time.RFC3339, time.DateTime, time.DateOnly} {
		if t, err := time.Parse(layout, text); err == nil {
			return t, true
		}
	}
	return time.Time{}, false
}

var agePattern = regexp.MustCompile(`^(?:([0-9]{1,4})d)?([0-9].*[a-z])?$`)

// readAge reads a Go duration, which may start with whole days as kubectl's ages do.
func readAge(text string) (time.Duration, bool) {
	parts := agePattern.FindStringSubmatch(text)
	if text == "" || parts == nil {
		return 0, false
	}
	days, _ := strconv.Atoi("0" + parts[1])
	rest, err := time.ParseDuration("0s" + parts[2])
	age := time.Duration(days)*day + rest
	return age, err == nil && age >= 0
}

func isDigits(text string) bool {
	return text != "" && strings.Trim(text, "0123456789") == ""
}
