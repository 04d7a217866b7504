package e2e

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"k8s.io/client-go/rest"

	"github.com/kcpedia/kcpedia/test/env"
	"github.com/kcpedia/kcpedia/test/env/stack"
)

var (
	consoleBlock = regexp.MustCompile("(?s)```console\n(.*?)```")
	// A command goes on past the end of a line after a backslash, and inside quotes.
	consoleCommand = regexp.MustCompile(`(?m)^\$ ((?:'[^']*'|"[^"]*"|\\\n|[^'"\n])*)\n`)
	quotedText     = regexp.MustCompile(`'[^']*'|"[^"]*"`)
	tableHeading   = regexp.MustCompile(`\S+( \S+)*`)
	// A page shows these lines, which go to standard error, among the output.
	noteLine = regexp.MustCompile(`(?m)^(Warning: |No resources found|--limit ).*\n`)
	// Other tests add resources, whose first lists are warned of.
	lagWarning = regexp.MustCompile(`(?m)^Warning: results may be incomplete.*\n`)
	// A test's mirror is younger than the times that the pages ask about.
	youngWarning = regexp.MustCompile(`(?m)^Warning: changes before \S+ are left out.*\n`)
	// The sample's cluster names and creation times differ from run to run, so only these orders are fixed.
	fixedOrder = regexp.MustCompile(`^psql | counts? |--order-by|orderby=(spec|name)`)
	// These columns depend on the time, or on what other tests have added.
	unsteadyColumns = []string{"AGE", "SINCE", "LAG", "LIVE", "OBJECTS"}
)

// example is a command in one of the manual's console blocks, and the output shown below it.
type example struct {
	command, shown string
}

func readPage(t *testing.T, page string) string {
	t.Helper()
	text, err := os.ReadFile("../../" + page)
	mustSucceed(t, err)
	return string(text)
}

// pageExamples returns the examples of a page, which must have at least so many.
func pageExamples(t *testing.T, page string, least int) (examples []example) {
	t.Helper()
	for _, block := range consoleBlock.FindAllStringSubmatch(readPage(t, page), -1) {
		between := consoleCommand.Split(block[1], -1)
		if between[0] != "" {
			t.Errorf("%s: a console block does not start with a command: %s", page, between[0])
		}
		for i, found := range consoleCommand.FindAllStringSubmatch(block[1], -1) {
			// sh passes on a pattern that matches no file, and other shells do not.
			if strings.ContainsAny(quotedText.ReplaceAllString(found[1], ""), "<>()[]*;&|!$") {
				t.Errorf("%s: some shell would not pass this on as it is: %s", page, found[1])
			}
			examples = append(examples, example{found[1], between[i+1]})
		}
	}
	if len(examples) < least {
		t.Errorf("%s has only %d commands", page, len(examples))
	}
	return examples
}

// shell is that of a reader of the manual, in an empty home directory, with kubectl, its plugin, kcpedia and psql.
type shell struct {
	home string
	env  []string
	// workspaces are the paths whose rows are compared. Other tests add more.
	workspaces []string
}

// newShell gives ~/.kube/config one context, for config.
func (f *fixture) newShell(t *testing.T, config *rest.Config) *shell {
	t.Helper()
	sh, bin := &shell{home: t.TempDir()}, t.TempDir()
	mustSucceed(t, errors.Join(
		env.InstallPlugin(t.Context(), bin),
		os.Symlink(env.MustTool(t, "kubectl"), filepath.Join(bin, "kubectl")),
		os.Symlink(env.MustBinary(t, "kcpedia"), filepath.Join(bin, "kcpedia")),
		os.Symlink(f.Postgres.Program("psql"), filepath.Join(bin, "psql")),
		env.WriteKubeconfig(sh.path(".kube/config"), config),
	))
	sh.env = []string{"HOME=" + sh.home, "PATH=" + bin, "KUBECONFIG=" + sh.path(".kube/config"), "KCPEDIA_DATABASE=", "KUBERC=off"}
	// Other tests make workspaces in root, so its rows are left out with theirs.
	for _, workspace := range f.Sample[1:] {
		sh.workspaces = append(sh.workspaces, workspace.Path)
	}
	return sh
}

// readerShell is a fleet reader's, in the scope * of the shared server.
func (f *fixture) readerShell(t *testing.T) *shell {
	t.Helper()
	return f.newShell(t, stack.Scope(f.Server.Admin(), "*"))
}

func (sh *shell) path(name string) string { return filepath.Join(sh.home, name) }

func (sh *shell) run(ctx context.Context, command string) (env.Output, error) {
	var stdout, stderr strings.Builder
	process := exec.CommandContext(ctx, "sh", "-c", command)
	process.Dir, process.Env, process.Stdout, process.Stderr = sh.home, sh.env, &stdout, &stderr
	err := process.Run()
	if err != nil {
		err = fmt.Errorf("%s: %w\n%s%s", command, err, &stdout, &stderr)
	}
	return env.Output{Stdout: stdout.String(), Stderr: stderr.String()}, err
}

// check runs an example. If the page shows no output, the command must still answer, and with no warning.
func (sh *shell) check(ctx context.Context, e example) error {
	output, err := sh.run(ctx, e.command)
	if err != nil {
		return err
	}
	notes := lagWarning.ReplaceAllString(output.Stderr, "")
	if e.shown == "" {
		if notes = youngWarning.ReplaceAllString(notes, ""); output.Stdout+notes == "" || strings.Contains(notes, "Warning: ") {
			return fmt.Errorf("%s printed nothing, or a warning:\n%s", e.command, notes)
		}
		return nil
	}
	ordered := fixedOrder.MatchString(e.command)
	want := append(sh.rows(noteLine.ReplaceAllString(e.shown, ""), ordered), strings.Join(noteLine.FindAllString(e.shown, -1), ""))
	if diff := cmp.Diff(want, append(sh.rows(output.Stdout, ordered), notes)); diff != "" {
		return fmt.Errorf("%s\n%s(-doc +output):\n%s", e.command, output.Stdout, diff)
	}
	return nil
}

// rows returns a table's lines without their alignment, their unsteady columns, and
// the rows of other tests' workspaces.
func (sh *shell) rows(table string, ordered bool) []string {
	lines := strings.Split(strings.TrimRight(table, "\n"), "\n")
	columns := tableHeading.FindAllStringIndex(lines[0], -1)
	var rows []string
	for i, line := range lines {
		var cells []string
		keep := true
		for c, column := range columns {
			start, end := min(column[0], len(line)), len(line)
			if c == 0 {
				start = 0
			}
			if c+1 < len(columns) {
				end = min(end, columns[c+1][0])
			}
			heading, cell := lines[0][column[0]:column[1]], strings.TrimSpace(line[start:end])
			if i > 0 && heading == "WORKSPACE" {
				keep = slices.Contains(sh.workspaces, cell)
			}
			if i == 0 || !slices.Contains(unsteadyColumns, heading) {
				cells = append(cells, cell)
			}
		}
		if keep {
			rows = append(rows, strings.Join(cells, " | "))
		}
	}
	if !ordered {
		slices.Sort(rows[1:])
	}
	return rows
}

func TestReferencePagesCommandsPrintWhatTheyShow(t *testing.T) {
	t.Parallel()
	sh := shared(t).readerShell(t)
	for page, least := range map[string]int{"README.md": 4, "docs/search.md": 10, "docs/kubectl-pedia.md": 3, "docs/mistakes.md": 2} {
		for _, e := range pageExamples(t, page, least) {
			if err := sh.check(t.Context(), e); err != nil {
				t.Errorf("%s: %v", page, err)
			}
		}
	}
}
