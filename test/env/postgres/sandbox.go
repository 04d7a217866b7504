package postgres

import (
	"errors"
	"fmt"
	"os"
	"os/user"
	"path/filepath"
	"strconv"
	"syscall"

	"github.com/kcpedia/kcpedia/test/env/proc"
)

// sandbox is a temporary directory and the user who owns it. Postgres and
// PgBouncer refuse to run as root, so root's run as nobody.
type sandbox struct {
	dir   string
	owner *syscall.Credential // nil for the current user
}

func newSandbox(name string) (s sandbox, err error) {
	if os.Geteuid() == 0 {
		if s.owner, err = credential("nobody"); err != nil {
			return s, fmt.Errorf("find a user to run %s as: %w", name, err)
		}
	}
	if s.dir, err = proc.TempDir(name); err != nil {
		return s, err
	}
	if err := s.own(s.dir); err != nil {
		return s, errors.Join(err, os.RemoveAll(s.dir))
	}
	return s, nil
}

func credential(name string) (*syscall.Credential, error) {
	u, err := user.Lookup(name)
	if err != nil {
		return nil, err
	}
	uid, uidErr := strconv.Atoi(u.Uid)
	gid, gidErr := strconv.Atoi(u.Gid)
	return &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}, errors.Join(uidErr, gidErr)
}

func (s sandbox) own(path string) error {
	if s.owner == nil {
		return nil
	}
	return os.Chown(path, int(s.owner.Uid), int(s.owner.Gid))
}

func (s sandbox) write(name, content string) (path string, err error) {
	path = filepath.Join(s.dir, name)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		return "", err
	}
	return path, s.own(path)
}

func (s sandbox) process(path string, args ...string) *proc.Process {
	name := filepath.Base(path)
	return &proc.Process{
		Name: name, Path: path, Args: args,
		Dir: s.dir, LogFile: filepath.Join(s.dir, name+".log"), User: s.owner,
	}
}
