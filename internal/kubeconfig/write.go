package kubeconfig

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"

	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
)

// Write replaces the file at path, in one step, with one that only its owner can read.
func Write(path string, config *clientcmdapi.Config) error {
	content, err := clientcmd.Write(*config)
	if err != nil {
		return fmt.Errorf("encode the kubeconfig: %w", err)
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	file, err := os.CreateTemp(filepath.Dir(path), ".kubeconfig-*")
	if err != nil {
		return fmt.Errorf("write %s: %w", path, err)
	}
	_, err = file.Write(content)
	if err = errors.Join(err, file.Close()); err == nil {
		err = os.Rename(file.Name(), path)
	}
	if err != nil {
		_ = os.Remove(file.Name())
		return fmt.Errorf("write %s: %w", path, err)
	}
	return nil
}

// Add puts the clusters and contexts of derived into the file that has the
// context from, and returns that file's path. The current context stays.
func (f *File) Add(from string, derived *clientcmdapi.Config) (string, error) {
	path := f.Contexts[from].LocationOfOrigin
	// Unlike Read, this leaves the file's relative paths as they are.
	existing, err := clientcmd.LoadFromFile(path)
	if err != nil {
		return "", fmt.Errorf("read %s: %w", path, err)
	}
	maps.Copy(existing.Clusters, derived.Clusters)
	maps.Copy(existing.Contexts, derived.Contexts)
	return path, Write(path, existing)
}

// ReadFrom reports whether path is one of the files that were read.
func (f *File) ReadFrom(path string) bool {
	target, err := os.Stat(path)
	if err != nil {
		return false
	}
	for _, source := range splitPaths(f.Source) {
		if info, err := os.Stat(source); err == nil && os.SameFile(info, target) {
			return true
		}
	}
	return false
}
