package env

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"k8s.io/client-go/rest"
)

// Kubectl runs the kubectl of [Tool], untouched by the user's own configuration.
type Kubectl struct {
	Kubeconfig string
	CacheDir   string
	// PluginDir, unless empty, comes first on kubectl's PATH.
	PluginDir string
}

// Output is what a command wrote. kubectl prints the server's warnings to Stderr.
type Output struct {
	Stdout, Stderr string
}

// NewKubectl returns a kubectl for config with an empty discovery cache.
func NewKubectl(t testing.TB, config *rest.Config) Kubectl {
	t.Helper()
	return Kubectl{Kubeconfig: MustKubeconfig(t, config), CacheDir: t.TempDir()}
}

// MustKubeconfig saves config in a file that lasts as long as the test, and returns its path.
func MustKubeconfig(t testing.TB, config *rest.Config) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "kubeconfig")
	if err := WriteKubeconfig(path, config); err != nil {
		t.Fatal(err)
	}
	return path
}

// Command prepares a run, for callers that stream its input or output.
func (k Kubectl) Command(ctx context.Context, args ...string) (*exec.Cmd, error) {
	// Given no file, kubectl would turn to the user's own cluster.
	if !exists(k.Kubeconfig) {
		return nil, fmt.Errorf("kubectl: no kubeconfig at %q", k.Kubeconfig)
	}
	path, err := Tool(ctx, "kubectl")
	if err != nil {
		return nil, err
	}
	cacheDir := k.CacheDir
	if cacheDir == "" {
		cacheDir = k.Kubeconfig + ".cache"
	}
	cmd := exec.CommandContext(ctx, path, args...)
	cmd.Env = append(os.Environ(), "KUBECONFIG="+k.Kubeconfig, "KUBECACHEDIR="+cacheDir, "KUBERC=off")
	if k.PluginDir != "" {
		cmd.Env = append(cmd.Env, "PATH="+k.PluginDir+string(os.PathListSeparator)+os.Getenv("PATH"))
	}
	return cmd, nil
}

// Run waits for kubectl. If it fails, the error includes its stderr.
func (k Kubectl) Run(ctx context.Context, args ...string) (Output, error) {
	cmd, err := k.Command(ctx, args...)
	if err != nil {
		return Output{}, err
	}
	var stdout, stderr strings.Builder
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err = cmd.Run(); err != nil {
		err = fmt.Errorf("kubectl %s: %w: %s", strings.Join(args, " "), err, strings.TrimSpace(stderr.String()))
	}
	return Output{Stdout: stdout.String(), Stderr: stderr.String()}, err
}

// Must is Run for a test, and returns stdout.
func (k Kubectl) Must(t testing.TB, args ...string) string {
	t.Helper()
	out, err := k.Run(t.Context(), args...)
	if err != nil {
		t.Fatal(err)
	}
	return out.Stdout
}
