package fleetmetrics

import (
	"strconv"
	"strings"
	"testing"
)

func TestAGaugeWithTooManySeriesKeepsTheLargestAndSaysSo(t *testing.T) {
	t.Parallel()
	g := newGauges(WholePath)
	for i := range MaxSeries + 2 {
		g.objects.add(`resource="widgets"`, strconv.Itoa(i), int64(i+1))
	}
	// Texts that differ only past the limit on their length must not be two series with the same labels.
	for _, end := range []string{"a", "b"} {
		g.bindings.add(formatLabels("export", "x"+strings.Repeat("é", maxLabelValue)+end), "root", 1)
	}
	answer := g.encode(nil)
	var text strings.Builder
	if err := answer.WriteText(&text); err != nil {
		t.Fatal(err)
	}
	for part, want := range map[string]int{
		"\nkcpedia_fleet_objects{": MaxSeries, `workspace="1"}`: 0, `workspace="2"} 3` + "\n": 1,
		"\nkcpedia_fleet_omitted_series 2\n": 1, "\nkcpedia_fleet_complete 0\n": 1, `é...",workspace="root"} 2`: 1,
	} {
		if got := strings.Count(text.String(), part); got != want {
			t.Errorf("%q occurs %d times, want %d", part, got, want)
		}
	}
	if len(answer.Warnings) != 1 {
		t.Errorf("got the warnings %q", answer.Warnings)
	}
}
