package proc

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"syscall"
	"time"
)

const lockTimeout = time.Hour

// CacheDir returns the directory, kept between runs, that holds built tools.
func CacheDir() (string, error) {
	base, err := os.UserCacheDir()
	if err != nil {
		return "", fmt.Errorf("find the cache directory: %w", err)
	}
	dir := filepath.Join(base, "kcpedia")
	return dir, os.MkdirAll(dir, 0o755)
}

// Lock takes the named lock, which all of this user's test processes share.
func Lock(ctx context.Context, name string) (unlock func(), err error) {
	dir, err := CacheDir()
	if err != nil {
		return nil, err
	}
	file, err := os.OpenFile(filepath.Join(dir, name+".lock"), os.O_CREATE|os.O_RDWR, 0o600)
	if err != nil {
		return nil, fmt.Errorf("lock %s: %w", name, err)
	}
	announced := false
	err = Eventually(ctx, lockTimeout, func(context.Context) error {
		err := tryLock(file)
		if err != nil && !errors.Is(err, syscall.EWOULDBLOCK) {
			return Permanent(err)
		}
		if err != nil && !announced {
			announced = true
			Logf("waiting for another process to finish with %s", name)
		}
		return err
	})
	if err != nil {
		_ = file.Close()
		return nil, fmt.Errorf("lock %s: %w", name, err)
	}
	return func() { _ = file.Close() }, nil
}

func tryLock(file *os.File) error {
	return syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB)
}

// Logf tells the user what a slow step is doing.
func Logf(format string, args ...any) {
	fmt.Fprintf(os.Stderr, "==> "+format+"\n", args...)
}
