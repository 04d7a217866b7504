package e2e

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/kcpedia/kcpedia/test/env"
)

var updateFlags = flag.Bool("update-flags", false, "write docs/flags.md from the binaries' --help")

const flagsIntroduction = "# Flags\n\n" +
	"This is each command's `--help`. A test keeps the two equal, and `make flags` writes this page again.\n\n"

func TestFlagReferenceMatchesHelp(t *testing.T) {
	t.Parallel()
	commands := []string{"syncer", "apiserver", "kcpedia"}
	_, listed, _ := strings.Cut(flagsHelp(t, "kcpedia"), "Available Commands:\n")
	listed, _, _ = strings.Cut(listed, "\n\n")
	for line := range strings.Lines(listed) {
		if name := strings.Fields(line)[0]; name != "help" {
			commands = append(commands, "kcpedia "+name)
		}
	}
	wantParts(t, strings.Join(commands, ","), "kcpedia serve")

	var contents, sections strings.Builder
	for _, command := range commands {
		fmt.Fprintf(&contents, "- [%s](#%s)\n", command, strings.ReplaceAll(command, " ", "-"))
		fmt.Fprintf(&sections, "\n## %s\n\n```text\n%s\n```\n", command, flagsHelp(t, command))
	}
	want := flagsIntroduction + contents.String() + sections.String()

	root, err := env.Root()
	mustSucceed(t, err)
	path := filepath.Join(root, "docs", "flags.md")
	if *updateFlags {
		mustSucceed(t, os.WriteFile(path, []byte(want), 0o644))
	}
	got, err := os.ReadFile(path)
	mustSucceed(t, err)
	if diff := cmp.Diff(string(got), want); diff != "" {
		t.Errorf("docs/flags.md is out of date: run make flags (-page +help):\n%s", diff)
	}
}

// flagsHelp returns a command's --help with no space at the ends of lines.
func flagsHelp(t *testing.T, command string) string {
	t.Helper()
	words := strings.Fields(command)
	output, err := runBinary(t, words[0], append(words[1:], "--help")...)
	mustSucceed(t, err)
	var help strings.Builder
	for line := range strings.Lines(output.Stdout) {
		help.WriteString(strings.TrimRight(line, " \t\n") + "\n")
	}
	return strings.TrimSpace(help.String())
}
