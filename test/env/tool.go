package env

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"time"

	"github.com/kcpedia/kcpedia/test/env/proc"
)

// KCPBinVariable names a folder whose kcp binaries replace the pinned ones.
const KCPBinVariable = "KCP_BIN"

type tool struct {
	module   string // a directory of test/tools
	pkg      string
	fromPath bool // whether an installed copy of any version will do
	// installed says which installed copies will do, where the version matters.
	installed *installedRule
}

var tools = map[string]tool{
	"kcp":                     {module: "kcp", pkg: "github.com/kcp-dev/kcp/cmd/kcp", installed: installedKCP},
	"kcp-front-proxy":         {module: "kcp", pkg: "github.com/kcp-dev/kcp/cmd/kcp-front-proxy", installed: installedKCP},
	"cache-server":            {module: "kcp", pkg: "github.com/kcp-dev/kcp/cmd/cache-server"},
	"etcd":                    {module: "kube", pkg: "go.etcd.io/etcd/server/v3"},
	"kube-apiserver":          {module: "kube", pkg: "k8s.io/kubernetes/cmd/kube-apiserver"},
	"kube-controller-manager": {module: "kube", pkg: "k8s.io/kubernetes/cmd/kube-controller-manager"},
	"kubectl":                 {module: "kube", pkg: "k8s.io/kubernetes/cmd/kubectl", installed: installedKubectl},
	"helm":                    {module: "helm", pkg: "helm.sh/helm/v4/cmd/helm", fromPath: true},
	"apidiff":                 {module: "apidiff", pkg: "golang.org/x/exp/cmd/apidiff"},
	"golangci-lint":           {module: "lint", pkg: "github.com/golangci/golangci-lint/v2/cmd/golangci-lint", fromPath: true},
}

// Tool returns the path of one of the tools above. Unless an installed copy will
// do, it builds the version pinned in test/tools, once for each state of that
// module, which can take minutes.
func Tool(ctx context.Context, name string) (string, error) {
	t, ok := tools[name]
	if !ok {
		return "", fmt.Errorf("unknown tool %q", name)
	}
	if dir := os.Getenv(KCPBinVariable); dir != "" && t.module == "kcp" {
		return fromKCPBin(dir, name)
	}
	if t.fromPath {
		if path, err := exec.LookPath(name); err == nil {
			return path, nil
		}
	}
	path, err := t.pinned(ctx, name)
	if err != nil {
		return "", fmt.Errorf("build %s: %w", name, err)
	}
	return path, nil
}

func fromKCPBin(dir, name string) (string, error) {
	// go test runs each package in its own directory.
	if !filepath.IsAbs(dir) {
		root, err := Root()
		if err != nil {
			return "", err
		}
		dir = filepath.Join(root, dir)
	}
	path, err := exec.LookPath(filepath.Join(dir, name))
	if err != nil {
		return "", fmt.Errorf("%s must be a folder that has %s: %w", KCPBinVariable, name, err)
	}
	return path, nil
}

// pinned returns a copy that is already built, or an installed one that is as good, and otherwise builds one.
func (t tool) pinned(ctx context.Context, name string) (string, error) {
	root, rootErr := Root()
	cache, cacheErr := proc.CacheDir()
	if err := errors.Join(rootErr, cacheErr); err != nil {
		return "", err
	}
	dir := filepath.Join(root, "test", "tools", t.module)
	goMod, modErr := os.ReadFile(filepath.Join(dir, "go.mod"))
	goSum, sumErr := os.ReadFile(filepath.Join(dir, "go.sum"))
	if err := errors.Join(modErr, sumErr); err != nil {
		return "", err
	}
	key := sha256.Sum256(append(goMod, goSum...))
	built := filepath.Join(cache, "tools", fmt.Sprintf("%s-%x", t.module, key[:6]))
	path := filepath.Join(built, name)
	if exists(path) {
		return path, nil
	}
	if t.installed != nil {
		if path, ok := t.installed.choose(ctx, built, goMod)[name]; ok {
			return path, nil
		}
	}

	// Tools of one module share most packages, so they are built in turn.
	unlock, err := proc.Lock(ctx, t.module+"-tools")
	if err != nil {
		return "", err
	}
	defer unlock()
	if exists(path) {
		return path, nil
	}
	proc.Logf("building %s into %s; this is done once and can take several minutes", name, built)
	start := time.Now()
	// The rename keeps half a binary from those who look without the lock.
	if err := goBuild(ctx, dir, t.pkg, path+".partial", "-ldflags=-s -w"+kubernetesVersionFlags(goMod)); err != nil {
		return "", err
	}
	proc.Logf("built %s in %s", name, time.Since(start).Round(time.Second))
	return path, os.Rename(path+".partial", path)
}

var kubernetesRequirement = regexp.MustCompile(`(?m)^\s*k8s\.io/kubernetes ` + versionPattern)

// kubernetesVersionFlags stamps a binary with the Kubernetes release that its
// module requires. Without that it reports a version that clients can't parse.
func kubernetesVersionFlags(goMod []byte) (flags string) {
	version, ok := findVersion(kubernetesRequirement, goMod)
	if !ok {
		return ""
	}
	for _, pkg := range []string{"k8s.io/component-base/version", "k8s.io/client-go/pkg/version"} {
		flags += fmt.Sprintf(" -X %[1]s.gitVersion=%[2]s -X %[1]s.gitMajor=1 -X %[1]s.gitMinor=%[3]d", pkg, version.text, version.minor)
	}
	return flags
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
