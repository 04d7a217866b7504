package env

import (
	"archive/zip"
	"bytes"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/kcpedia/kcpedia/test/env/proc"
)

//go:embed released-commit
var releasedCommit string

// Released returns the path of the last release's cmd/<name>. It builds that from
// the repository's history, once for each release.
func Released(ctx context.Context, name string) (string, error) {
	cache, err := proc.CacheDir()
	if err != nil {
		return "", err
	}
	unlock, err := proc.Lock(ctx, "released")
	if err != nil {
		return "", err
	}
	defer unlock()
	commit := strings.TrimSpace(releasedCommit)
	dir := filepath.Join(cache, "tools", "kcpedia-"+commit[:12])
	path := filepath.Join(dir, name)
	if exists(path) {
		return path, nil
	}

	proc.Logf("building the last release's %s into %s; this is done once", name, dir)
	// One folder for all the binaries lets them share Go's build cache.
	source := filepath.Join(dir, "source")
	defer os.RemoveAll(source)
	if err := checkOut(ctx, commit, source); err != nil {
		return "", err
	}
	if err := goBuild(ctx, source, "./cmd/"+name, path+".partial", "-ldflags=-s -w"); err != nil {
		return "", fmt.Errorf("build the last release's %s: %w", name, err)
	}
	return path, os.Rename(path+".partial", path)
}

// checkOut replaces a folder with the product's source at a commit.
func checkOut(ctx context.Context, commit, dir string) error {
	root, err := Root()
	if err != nil {
		return err
	}
	var complaint bytes.Buffer
	git := exec.CommandContext(ctx, "git", "archive", "--format=zip", commit, "go.mod", "go.sum", "cmd", "internal", "pkg")
	git.Dir, git.Stderr = root, &complaint
	archive, err := git.Output()
	if err != nil {
		return fmt.Errorf("read the released commit %s; use a full clone, or run 'git fetch --unshallow': %w: %s", commit, err, &complaint)
	}
	files, err := zip.NewReader(bytes.NewReader(archive), int64(len(archive)))
	if err = errors.Join(err, os.RemoveAll(dir)); err != nil {
		return err
	}
	return os.CopyFS(dir, files)
}
