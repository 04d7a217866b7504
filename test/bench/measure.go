package main

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"
)

// timings are samples of how long something took.
type timings []time.Duration

func (t timings) quantile(q float64) time.Duration {
	slices.Sort(t)
	return t[min(int(q*float64(len(t))), len(t)-1)]
}

// medians repeats each work, one call at a time, for the budget and at least five
// times. They take turns, so that a slow moment of the machine falls on all alike.
// A nil work has the median 0.
func (b *bench) medians(ctx context.Context, works ...func(context.Context) error) ([]time.Duration, error) {
	return mediansWithin(ctx, b.budget, works...)
}

func mediansWithin(ctx context.Context, budget time.Duration, works ...func(context.Context) error) ([]time.Duration, error) {
	const turns = 5
	samples := make([]timings, len(works))
	for range turns {
		for i, work := range works {
			for began, more := time.Now(), work != nil; more; more = time.Since(began) < budget/turns {
				start := time.Now()
				if err := work(ctx); err != nil {
					return nil, err
				}
				samples[i] = append(samples[i], time.Since(start))
			}
		}
	}
	medians := make([]time.Duration, len(works))
	for i, took := range samples {
		if len(took) > 0 {
			medians[i] = took.quantile(0.5)
		}
	}
	return medians, nil
}

func seconds(d time.Duration) string { return fmt.Sprintf("%.1f s", d.Seconds()) }

func milliseconds(d time.Duration) string {
	switch ms := d.Seconds() * 1000; {
	case d == 0:
		return ""
	case ms < 1:
		return fmt.Sprintf("%.2f ms", ms)
	case ms < 100:
		return fmt.Sprintf("%.1f ms", ms)
	default:
		return fmt.Sprintf("%.0f ms", ms)
	}
}

func rate(count int, d time.Duration) string {
	if d == 0 {
		return ""
	}
	return fmt.Sprintf("%.0f/s", float64(count)/d.Seconds())
}

func ratio(a, b time.Duration) string {
	if a == 0 || b == 0 {
		return ""
	}
	return fmt.Sprintf("%.1f×", a.Seconds()/b.Seconds())
}

func percent(part, whole time.Duration) string {
	return fmt.Sprintf("%.1f%%", 100*part.Seconds()/whole.Seconds())
}

// table prints each row as it comes, so that a long run shows what it has.
type table struct {
	out     io.Writer
	columns int
}

func (b *bench) table(title string, headings ...string) table {
	fmt.Fprintf(b.out, "\n### %s\n\n", title)
	t := table{b.out, len(headings)}
	t.row(headings...)
	fmt.Fprintln(b.out, strings.Repeat("|---", len(headings))+"|")
	return t
}

// row leaves the last columns empty if there are too few cells.
func (t table) row(cells ...string) {
	cells = append(cells, make([]string, max(t.columns-len(cells), 0))...)
	fmt.Fprintln(t.out, "| "+strings.Join(cells, " | ")+" |")
}
