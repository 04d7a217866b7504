package sync_test

import (
	"context"
	"strconv"
	"strings"
	"testing"

	"k8s.io/client-go/rest"

	"github.com/kcpedia/kcpedia/test/env"
	"github.com/kcpedia/kcpedia/test/env/proc"
)

func freeAddress(t *testing.T) string { return proc.Addr(env.FreePort(t)) }

func scrape(ctx context.Context, address, path string) (string, error) {
	body, err := env.Get(ctx, &rest.Config{Host: "http://" + address}, path)
	return string(body), err
}

// sum adds up the series of a metric whose labels contain a text.
func sum(metrics, name, labels string) (total float64) {
	for line := range strings.Lines(metrics) {
		series, value, _ := strings.Cut(strings.TrimSpace(line), " ")
		if metric, _, _ := strings.Cut(series, "{"); metric == name && strings.Contains(series, labels) {
			n, _ := strconv.ParseFloat(value, 64)
			total += n
		}
	}
	return total
}
