package proc

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"syscall"
	"time"
)

const tempPrefix = "kcpedia-env-"

// TempDir creates a directory for the caller to remove. It also removes those
// that killed processes left behind, which can hold gigabytes.
func TempDir(name string) (string, error) {
	removeAbandoned()
	dir, err := os.MkdirTemp("", tempPrefix+name+"-")
	if err != nil {
		return "", err
	}
	// The descriptor is never closed: its lock says that the owner is alive.
	fd, err := syscall.Open(dir, syscall.O_RDONLY|syscall.O_CLOEXEC, 0)
	if err == nil {
		err = syscall.Flock(fd, syscall.LOCK_EX)
	}
	if err != nil {
		return "", errors.Join(fmt.Errorf("lock %s: %w", dir, err), os.Remove(dir))
	}
	return dir, nil
}

func removeAbandoned() {
	dirs, _ := filepath.Glob(filepath.Join(os.TempDir(), tempPrefix+"*"))
	for _, dir := range dirs {
		// The owner of a new directory may not have locked it yet.
		if info, err := os.Lstat(dir); err != nil || !info.IsDir() || time.Since(info.ModTime()) < time.Minute {
			continue
		}
		if file, err := os.Open(dir); err == nil {
			if tryLock(file) == nil {
				_ = os.RemoveAll(dir)
			}
			_ = file.Close()
		}
	}
}
