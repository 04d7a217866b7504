package postgres

import (
	"errors"
	osexec "os/exec"
	"path/filepath"
)

// findBinDir prefers the server on PATH, then the newest in the places where
// packages put one. Versions have two digits, so the newest sorts last.
func findBinDir() (string, error) {
	if path, err := osexec.LookPath("initdb"); err == nil {
		if path, err = filepath.EvalSymlinks(path); err == nil {
			return filepath.Dir(path), nil
		}
	}
	for _, pattern := range []string{
		"/usr/lib/postgresql/[1-9][0-9]/bin/initdb",
		"/usr/pgsql-[1-9][0-9]/bin/initdb",
		"/opt/homebrew/opt/postgresql@[1-9][0-9]/bin/initdb",
	} {
		if found, _ := filepath.Glob(pattern); len(found) > 0 {
			return filepath.Dir(found[len(found)-1]), nil
		}
	}
	return "", errors.New("no Postgres server found: put the directory that has initdb on PATH")
}

func findPgBouncer() (string, error) {
	if path, err := osexec.LookPath("pgbouncer"); err == nil {
		return path, nil
	}
	// An ordinary user's PATH has no sbin.
	return osexec.LookPath("/usr/sbin/pgbouncer")
}
