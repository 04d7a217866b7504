package aside_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/kcpedia/kcpedia/internal/aside"
)

func TestAPanicReachesTheCallerWithWhereItBegan(t *testing.T) {
	defer func() {
		if got := fmt.Sprint(recover()); !strings.Contains(got, "broken") || !strings.Contains(got, "aside_test.go") {
			t.Errorf("the caller recovered %q", got)
		}
	}()
	aside.Run(func() { panic("broken") })
}
