package fleetmetrics_test

import (
	"errors"
	"testing"
	"time"

	"github.com/kcpedia/kcpedia/internal/fleetmetrics"
)

func TestAFlightSharesNoErrorAndNoResultBegunBeforeTheRequest(t *testing.T) {
	t.Parallel()
	var flights fleetmetrics.Flights[string, int]
	flight, leave := flights.Join("key")
	defer leave()
	early := time.Now().Add(-time.Second)
	var during time.Time
	for i, request := range []struct {
		arrived *time.Time
		fails   bool
		want    int
	}{{&early, true, 0}, {&early, false, 1}, {&early, false, 1}, {&during, false, 3}} {
		got, err := flight.Do(t.Context(), *request.arrived, func() (int, error) {
			if during = time.Now(); request.fails {
				return 0, errors.New("failed")
			}
			return i, nil
		})
		if got != request.want || (err != nil) != request.fails {
			t.Errorf("request %d: got %d and %v, want %d", i, got, err, request.want)
		}
	}
}
