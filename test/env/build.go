package env

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/kcpedia/kcpedia/test/env/proc"
)

const progressInterval = 30 * time.Second

// Root returns the top directory of the repository.
func Root() (string, error) { return findRoot() }

var findRoot = sync.OnceValues(func() (string, error) {
	out, err := exec.Command("go", "env", "GOMOD").Output()
	if err != nil {
		return "", fmt.Errorf("ask go for the module's directory: %w", err)
	}
	root := filepath.Dir(strings.TrimSpace(string(out)))
	if !exists(filepath.Join(root, "test", "tools")) {
		return "", errors.New("the working directory must be inside the kcpedia module")
	}
	return root, nil
})

var binaries = struct {
	sync.Mutex
	paths map[string]string
}{paths: map[string]string{}}

// Binary builds the product's cmd/<name>, once per process, and returns its path.
func Binary(ctx context.Context, name string) (string, error) {
	binaries.Lock()
	defer binaries.Unlock()
	if path, ok := binaries.paths[name]; ok {
		return path, nil
	}
	path, err := buildProduct(ctx, name)
	if err != nil {
		return "", fmt.Errorf("build cmd/%s: %w", name, err)
	}
	binaries.paths[name] = path
	return path, nil
}

func buildProduct(ctx context.Context, name string) (string, error) {
	root, rootErr := Root()
	cache, cacheErr := proc.CacheDir()
	if err := errors.Join(rootErr, cacheErr); err != nil {
		return "", err
	}
	// go test reuses a result until a file that the test looked at changes, and
	// it can't see what the go command below reads.
	for _, dir := range []string{"cmd", "internal", "pkg", "go.mod"} {
		_ = filepath.Walk(filepath.Join(root, dir), func(string, os.FileInfo, error) error { return nil })
	}
	unlock, err := proc.Lock(ctx, "cmd-"+name)
	if err != nil {
		return "", err
	}
	defer unlock()
	// One path for each checkout lets go skip the link when nothing has changed.
	checkout := sha256.Sum256([]byte(root))
	path := filepath.Join(cache, "product", fmt.Sprintf("%x", checkout[:6]), name)
	return path, goBuild(ctx, root, "./cmd/"+name, path, "-ldflags=-w")
}

// goBuild passes no compiler flags, so that all modules share the build cache.
func goBuild(ctx context.Context, dir, pkg, output, linkFlags string) error {
	cmd := exec.CommandContext(ctx, "go", "build", "-buildvcs=false", linkFlags, "-o", output, pkg)
	cmd.Dir = dir
	cmd.Env = append(os.Environ(), "CGO_ENABLED=0", "GOWORK=off")

	result := make(chan error, 1)
	go func() {
		out, err := cmd.CombinedOutput()
		if err != nil {
			err = fmt.Errorf("go build: %w\n%s", err, out)
		}
		result <- err
	}()
	for start := time.Now(); ; {
		select {
		case err := <-result:
			return err
		case <-time.After(progressInterval):
			proc.Logf("still building %s (%s)", pkg, time.Since(start).Round(time.Second))
		}
	}
}
