// Package prometheus runs Debian's Prometheus, on loopback, and its promtool.
package prometheus

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"
	"k8s.io/client-go/rest"

	"github.com/kcpedia/kcpedia/test/env"
	"github.com/kcpedia/kcpedia/test/env/proc"
)

// program returns prometheus or promtool. Debian 12 has both in one package, and later releases one in each.
func program(t testing.TB, name string) string {
	t.Helper()
	path, err := proc.UnpackedProgram(t.Context(), name, "prometheus", "promtool")
	if err != nil {
		t.Fatal(err)
	}
	return path
}

// Promtool runs promtool in a folder, and fails the test with its output unless it succeeds.
func Promtool(t testing.TB, dir, stdin string, args ...string) {
	t.Helper()
	command := exec.CommandContext(t.Context(), program(t, "promtool"), args...)
	command.Dir, command.Stdin = dir, strings.NewReader(stdin)
	if output, err := command.CombinedOutput(); err != nil {
		t.Errorf("promtool %v: %v\n%s", args, err, output)
	}
}

// Server is a running Prometheus.
type Server struct {
	client *rest.Config
}

// Start runs Prometheus with a configuration until the test ends.
func Start(t testing.TB, configuration []byte) *Server {
	t.Helper()
	dir, address := t.TempDir(), proc.Addr(env.FreePort(t))
	file := filepath.Join(dir, "prometheus.yml")
	if err := os.WriteFile(file, configuration, 0o600); err != nil {
		t.Fatal(err)
	}
	process := env.StartProcess(t, program(t, "prometheus"),
		"--config.file="+file, "--storage.tsdb.path="+filepath.Join(dir, "data"), "--web.listen-address="+address)
	s := &Server{&rest.Config{Host: "http://" + address}}
	if err := process.WaitReady(t.Context(), time.Minute, env.Answers(s.client, "/-/ready")); err != nil {
		t.Fatal(err)
	}
	return s
}

// Get returns the data of an answer from below /api/v1/. Each parameter is name=value.
func (s *Server) Get(ctx context.Context, path string, parameters ...string) (gjson.Result, error) {
	body, err := env.Get(ctx, s.client, env.Query("/api/v1/"+path, parameters...))
	if err != nil {
		return gjson.Result{}, fmt.Errorf("%q: %w", parameters, err)
	}
	return gjson.GetBytes(body, "data"), nil
}

// Query returns the samples of an instant query. Each has a metric and a value.
func (s *Server) Query(ctx context.Context, expression string) ([]gjson.Result, error) {
	data, err := s.Get(ctx, "query", "query="+expression)
	return data.Get("result").Array(), err
}
