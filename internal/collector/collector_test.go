package collector

import "testing"

func TestTheGarbageAllowedIsFixedBetweenTheBounds(t *testing.T) {
	pace := Pace{Bytes: 32 << 20, MinPercent: 12, MaxPercent: 400}
	for live, want := range map[uint64]int{0: 400, 4 << 20: 400, 32 << 20: 100, 128 << 20: 25, 1 << 30: 12} {
		if got := pace.percent(live); got != want {
			t.Errorf("with %d bytes live, GOGC is %d, want %d", live, got, want)
		}
	}
}
