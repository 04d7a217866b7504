package env

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/kcpedia/kcpedia/test/env/proc"
)

const versionTimeout = 20 * time.Second

// installedRule says when programs on PATH can stand in for pinned ones that are
// not built yet. The tests compare exact output, so they need a plain release of
// the pinned minor version. The demo needs less.
type installedRule struct {
	// programs are taken all together, and must report the same version.
	programs    []string
	versionArgs []string
	// reported finds the version in a program's output, and pinned in the go.mod
	// of its tools. The groups of both are those of versionPattern.
	reported, pinned *regexp.Regexp
	// suitsDemo reports whether the demo works with another minor version.
	suitsDemo func(minor int) bool

	once  sync.Once
	paths map[string]string
}

// versionPattern captures a version, its major and minor together, its minor, and any suffix.
const versionPattern = `((v\d+\.(\d+))\.\d+([-+]\S+)?)`

var (
	installedKubectl = &installedRule{
		programs:    []string{"kubectl"},
		versionArgs: []string{"version", "--client", "--output=yaml"},
		reported:    regexp.MustCompile(`gitVersion: ` + versionPattern),
		pinned:      kubernetesRequirement,
		suitsDemo:   func(minor int) bool { return minor >= 27 },
	}
	installedKCP = &installedRule{
		programs:    []string{"kcp", "kcp-front-proxy"},
		versionArgs: []string{"--version"},
		reported:    regexp.MustCompile(`\+kcp-` + versionPattern),
		pinned:      regexp.MustCompile(`(?m)^\s*github\.com/kcp-dev/kcp ` + versionPattern),
		// This is the one other version that the package kcp has been run with.
		suitsDemo: func(minor int) bool { return minor == 32 },
	}
)

var forDemo atomic.Bool

// AcceptDemoReleases lets [Tool] return an installed kubectl or kcp that will do
// for the demo, though not for the tests. Call it before Tool.
func AcceptDemoReleases() { forDemo.Store(true) }

// choose returns the paths of the installed programs by name, or nil if they are
// to be built. It decides once in a process, and logs the decision.
func (r *installedRule) choose(ctx context.Context, builtDir string, goMod []byte) map[string]string {
	r.once.Do(func() {
		// A program that is built must not be paired with one that is installed.
		if slices.ContainsFunc(r.programs, func(name string) bool { return exists(filepath.Join(builtDir, name)) }) {
			return
		}
		var decision string
		if r.paths, decision = r.inspect(context.WithoutCancel(ctx), goMod, forDemo.Load()); decision != "" {
			proc.Logf("%s", decision)
		}
	})
	return r.paths
}

// inspect returns the programs if they will do, and a line that says so or why
// not. Both are empty if the first program is not installed.
func (r *installedRule) inspect(ctx context.Context, goMod []byte, demo bool) (paths map[string]string, decision string) {
	first, err := exec.LookPath(r.programs[0])
	if err != nil {
		return nil, ""
	}
	paths, version, err := r.find(ctx)
	if err == nil {
		err = r.checkVersion(version, goMod, demo)
	}
	if err != nil {
		return nil, fmt.Sprintf("not using %s: %v", first, err)
	}
	return paths, fmt.Sprintf("using the installed %s %s, at %s", strings.Join(r.programs, " and "), version.text, first)
}

func (r *installedRule) find(ctx context.Context) (map[string]string, toolVersion, error) {
	paths := map[string]string{}
	var first toolVersion
	for i, name := range r.programs {
		path, err := exec.LookPath(name)
		if err != nil {
			return nil, first, fmt.Errorf("%s is not on PATH", name)
		}
		version, err := r.askVersion(ctx, path)
		switch {
		case err != nil:
			return nil, first, err
		case i == 0:
			first = version
		case version != first:
			return nil, first, fmt.Errorf("it is %s, and %s is %s", first.text, path, version.text)
		}
		paths[name] = path
	}
	return paths, first, nil
}

func (r *installedRule) askVersion(ctx context.Context, path string) (toolVersion, error) {
	ctx, cancel := context.WithTimeout(ctx, versionTimeout)
	defer cancel()
	command := exec.CommandContext(ctx, path, r.versionArgs...)
	// Some kubectls are wrappers that first ask the current cluster for its version.
	// A directory cannot be read as a kubeconfig, so they find no cluster to ask.
	command.Env = append(os.Environ(), "KUBECONFIG="+os.TempDir(), "KUBERC=off")
	output, err := command.Output()
	if err != nil {
		return toolVersion{}, fmt.Errorf("%s: %w", command, err)
	}
	version, ok := findVersion(r.reported, output)
	if !ok {
		return version, fmt.Errorf("%s names no release", command)
	}
	return version, nil
}

func (r *installedRule) checkVersion(version toolVersion, goMod []byte, demo bool) error {
	pinned, _ := findVersion(r.pinned, goMod)
	sameSeries := version.series == pinned.series
	switch {
	case demo && !sameSeries && !r.suitsDemo(version.minor):
		return fmt.Errorf("it is %s, which the demo is not known to work with", version.text)
	case !demo && (!sameSeries || version.suffix != ""):
		return fmt.Errorf("it is %s, and the tests need a plain release of %s", version.text, pinned.series)
	}
	return nil
}

// toolVersion is, for v1.37.2-rc.1, that text, the series v1.37, the minor 37 and the suffix -rc.1.
type toolVersion struct {
	text, series, suffix string
	minor                int
}

func findVersion(pattern *regexp.Regexp, text []byte) (toolVersion, bool) {
	match := pattern.FindStringSubmatch(string(text))
	if match == nil {
		return toolVersion{}, false
	}
	minor, err := strconv.Atoi(match[3])
	return toolVersion{text: match[1], series: match[2], suffix: match[4], minor: minor}, err == nil
}
