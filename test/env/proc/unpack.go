package proc

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
)

// UnpackedProgram returns the path of a program. Unless it is on PATH, Debian packages
// are unpacked into the cache, in turn, until one has it. They are not installed, since
// that would start a server's service on every address of the machine.
func UnpackedProgram(ctx context.Context, name string, debianPackages ...string) (string, error) {
	if path, err := exec.LookPath(name); err == nil {
		return path, nil
	}
	cache, err := CacheDir()
	if err != nil {
		return "", err
	}
	unlock, err := Lock(ctx, "system-packages")
	if err != nil {
		return "", err
	}
	defer unlock()
	var failures error
	for _, debianPackage := range debianPackages {
		root := filepath.Join(cache, "debian", debianPackage)
		if _, err := os.Stat(root); err != nil {
			failures = errors.Join(failures, unpack(ctx, debianPackage, root))
		}
		if path, err := exec.LookPath(filepath.Join(root, "usr", "bin", name)); err == nil {
			return path, nil
		}
	}
	return "", errors.Join(fmt.Errorf("%s is missing: put it on PATH, and run this again", name), failures)
}

func unpack(ctx context.Context, debianPackage, root string) error {
	if err := os.MkdirAll(filepath.Dir(root), 0o755); err != nil {
		return err
	}
	dir, err := os.MkdirTemp(filepath.Dir(root), "download")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	run := func(argv ...string) error {
		command := exec.CommandContext(ctx, argv[0], argv[1:]...)
		command.Dir = dir
		if out, err := command.CombinedOutput(); err != nil {
			return fmt.Errorf("%v: %w: %s", argv, err, out)
		}
		return nil
	}
	Logf("unpacking the system package %s into %s", debianPackage, root)
	if run("apt-get", "-qq", "download", debianPackage) != nil {
		// The lists of packages may be old, or missing. One broken source fails an update, and the package may be in another.
		_ = run(aptAsRoot("update")...)
		if err := run("apt-get", "-qq", "download", debianPackage); err != nil {
			return err
		}
	}
	archives, _ := filepath.Glob(filepath.Join(dir, "*.deb"))
	if len(archives) != 1 {
		return fmt.Errorf("apt-get downloaded %q for %s", archives, debianPackage)
	}
	if err := run("dpkg-deb", "--extract", archives[0], "root"); err != nil {
		return err
	}
	return os.Rename(filepath.Join(dir, "root"), root)
}
