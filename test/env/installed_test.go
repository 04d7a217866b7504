package env

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const pinnedModules = "require (\n\tgithub.com/kcp-dev/kcp v0.26.0 // indirect\n\tk8s.io/kubernetes v1.37.2 // indirect\n)\n"

// install leaves on PATH only shell scripts of these names and contents.
func install(t *testing.T, scripts map[string]string) (dir string) {
	t.Helper()
	dir = t.TempDir()
	for name, script := range scripts {
		if err := os.WriteFile(filepath.Join(dir, name), []byte("#!/bin/sh\n"+script+"\n"), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	t.Setenv("PATH", dir)
	return dir
}

func kubectlOf(version string) map[string]string {
	return map[string]string{"kubectl": "echo '  gitVersion: " + version + "'"}
}

func kcpOf(shard, proxy string) map[string]string {
	return map[string]string{"kcp": "echo kcp version v1.31.0" + shard, "kcp-front-proxy": "echo kcp-front-proxy version v1.31.0" + proxy}
}

func TestAnInstalledToolIsUsedOnlyWhereItWillDo(t *testing.T) {
	for name, c := range map[string]struct {
		rule        *installedRule
		scripts     map[string]string
		tests, demo bool
		// says is part of the decision for the tests.
		says string
	}{
		"no kubectl":             {installedKubectl, nil, false, false, ""},
		"another patch":          {installedKubectl, kubectlOf("v1.37.0"), true, true, "using the installed kubectl v1.37.0"},
		"an older kubectl":       {installedKubectl, kubectlOf("v1.34.3"), false, true, "it is v1.34.3, and the tests need a plain release of v1.37"},
		"a much older kubectl":   {installedKubectl, kubectlOf("v1.20.2"), false, false, "it is v1.20.2"},
		"a wrapper of kubectl":   {installedKubectl, kubectlOf("v1.37.1-dispatcher"), false, true, "plain release"},
		"a kubectl that fails":   {installedKubectl, map[string]string{"kubectl": "exit 3"}, false, false, "exit status 3"},
		"the pinned kcp":         {installedKCP, kcpOf("+kcp-v0.26.1", "+kcp-v0.26.1"), true, true, "kcp and kcp-front-proxy v0.26.1"},
		"a current kcp":          {installedKCP, kcpOf("+kcp-v0.32.3", "+kcp-v0.32.3"), false, true, "plain release of v0.26"},
		"an old kcp":             {installedKCP, kcpOf("+kcp-v0.20.0", "+kcp-v0.20.0"), false, false, "it is v0.20.0"},
		"a kcp of no release":    {installedKCP, kcpOf("", ""), false, false, "names no release"},
		"a proxy of another kcp": {installedKCP, kcpOf("+kcp-v0.26.1", "+kcp-v0.26.0"), false, false, "kcp-front-proxy is v0.26.0"},
		"no proxy":               {installedKCP, map[string]string{"kcp": "echo v1.31.0+kcp-v0.26.0"}, false, false, "kcp-front-proxy is not on PATH"},
	} {
		t.Run(name, func(t *testing.T) {
			dir := install(t, c.scripts)
			for demo, want := range map[bool]bool{false: c.tests, true: c.demo} {
				paths, decision := c.rule.inspect(t.Context(), []byte(pinnedModules), demo)
				for _, program := range c.rule.programs {
					if used := paths[program] == filepath.Join(dir, program); used != want {
						t.Errorf("demo=%t: %s is used: %t, want %t: %s", demo, program, used, want, decision)
					}
				}
				if !demo && !strings.Contains(decision, c.says) {
					t.Errorf("the decision %q lacks %q", decision, c.says)
				}
			}
		})
	}
}

func TestABuiltKCPIsNotPairedWithAnInstalledProxy(t *testing.T) {
	installed := install(t, kcpOf("+kcp-v0.26.1", "+kcp-v0.26.1"))
	for builtDir, want := range map[string]int{t.TempDir(): 2, install(t, map[string]string{"kcp": ""}): 0} {
		t.Setenv("PATH", installed)
		rule := &installedRule{programs: installedKCP.programs, reported: installedKCP.reported, pinned: installedKCP.pinned}
		if paths := rule.choose(t.Context(), builtDir, []byte(pinnedModules)); len(paths) != want {
			t.Errorf("got %v, want %d programs", paths, want)
		}
	}
}
