package proc

import (
	"context"
	"fmt"
	"os"
	"os/exec"
)

// SystemProgram returns what find returns. If find fails, the Debian package
// is installed first, with sudo unless this process is root.
func SystemProgram(ctx context.Context, debianPackage string, find func() (string, error)) (string, error) {
	if path, err := find(); err == nil {
		return path, nil
	}
	unlock, err := Lock(ctx, "system-packages")
	if err != nil {
		return "", err
	}
	defer unlock()
	if path, err := find(); err == nil {
		return path, nil
	}
	if err := install(ctx, debianPackage); err != nil {
		return "", fmt.Errorf("%s is missing: install it with your package manager and run this again (%w)", debianPackage, err)
	}
	return find()
}

func install(ctx context.Context, debianPackage string) error {
	if _, err := exec.LookPath("apt-get"); err != nil {
		return err
	}
	Logf("installing the system package %s", debianPackage)
	for _, step := range [][]string{{"update"}, {"install", "--yes", "--no-install-recommends", debianPackage}} {
		argv := aptAsRoot(step...)
		out, err := exec.CommandContext(ctx, argv[0], argv[1:]...).CombinedOutput()
		// One broken source fails an update, and the package may be in another.
		if err != nil && step[0] != "update" {
			return fmt.Errorf("apt-get %s: %w: %s", step[0], err, out)
		}
	}
	return nil
}

// aptAsRoot returns the command line of apt-get, with sudo unless this process is root.
func aptAsRoot(args ...string) []string {
	argv := append([]string{"env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq", "-o", "DPkg::Lock::Timeout=300"}, args...)
	if os.Geteuid() != 0 {
		argv = append([]string{"sudo"}, argv...)
	}
	return argv
}
