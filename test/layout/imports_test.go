// Package layout_test holds the packages to the directions that docs/architecture.md gives.
package layout_test

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"testing"
)

const module = "github.com/kcpedia/kcpedia/"

// mayImport lists, for each part of the product, the other parts that it may
// import, beside those that all may. A part is a package and all below it.
var mayImport = map[string][]string{
	"pkg/storage":           {"internal/jsonscan", "internal/nameid"},
	"pkg/storage/sqlstore":  {"internal/match", "internal/nameid"},
	"pkg/scheme":            nil,
	"pkg/kubeapiserver":     {"pkg/scheme"},
	"internal/fieldpath":    nil,
	"internal/kcp":          nil,
	"internal/version":      nil,
	"internal/changed":      nil,
	"internal/health":       nil,
	"internal/fulltext":     nil,
	"internal/jsonscan":     nil,
	"internal/sleep":        nil,
	"internal/aside":        nil,
	"internal/gvr":          nil,
	"internal/collector":    nil,
	"internal/kcpclient":    nil,
	"internal/nameid":       nil,
	"internal/pin":          nil,
	"internal/web":          nil,
	"internal/match":        nil,
	"internal/relations":    nil,
	"internal/reference":    {"internal/match"},
	"internal/cmdflags":     {"pkg/storage/sqlstore"},
	"internal/kubeconfig":   {"internal/kcpclient"},
	"internal/syncer":       {"internal/cmdflags", "pkg/storage/sqlstore", "internal/kcpclient", "internal/kubeconfig"},
	"internal/search":       {"internal/feed", "internal/match"},
	"internal/feed":         {"internal/match", "pkg/kubeapiserver"},
	"internal/spelling":     nil,
	"internal/mistake":      {"internal/match", "internal/search", "pkg/scheme"},
	"internal/fleetmetrics": {"internal/match"},
	"internal/directory":    {"internal/feed"},
	"internal/access":       {"internal/directory", "internal/feed", "internal/kcpclient", "internal/kubeconfig"},
	"internal/apiserver": {
		"internal/access", "internal/directory", "internal/feed", "internal/kcpclient", "internal/kubeconfig", "internal/match", "internal/search",
		"internal/changed", "internal/cmdflags", "internal/fleetmetrics", "internal/mistake", "internal/relations", "internal/web", "pkg/kubeapiserver", "pkg/scheme", "pkg/storage/sqlstore",
	},
	"internal/cli":      {"internal/access", "internal/apiserver", "internal/cmdflags", "internal/directory", "internal/kubeconfig", "internal/syncer", "pkg/storage/sqlstore"},
	"internal/pedia":    {"internal/kubeconfig", "internal/match"},
	"cmd/kubectl-pedia": {"internal/pedia"},
	"cmd/syncer":        {"internal/syncer"},
	"cmd/apiserver":     {"internal/apiserver"},
	"cmd/kcpedia":       {"internal/cli"},
}

var allMayImport = []string{"pkg/storage", "internal/aside", "internal/collector", "internal/fieldpath", "internal/fulltext", "internal/gvr", "internal/health", "internal/jsonscan", "internal/kcp", "internal/reference", "internal/sleep", "internal/spelling", "internal/version"}

// confined lists the libraries that only one part may import, or none.
var confined = map[string]string{
	"database/sql":        "pkg/storage/sqlstore",
	"gorm.io/":            "pkg/storage/sqlstore",
	"github.com/jackc/":   "pkg/storage/sqlstore",
	"github.com/kcp-dev/": "",
	"testing":             "",
}

func partOf(pkg string) string {
	for ; pkg != "."; pkg = path.Dir(pkg) {
		if _, ok := mayImport[pkg]; ok {
			return pkg
		}
	}
	return ""
}

func TestImportsPointTowardsStorage(t *testing.T) {
	root, seen := os.DirFS("../.."), map[string]bool{}
	check := func(file string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(file, ".go") || strings.HasSuffix(file, "_test.go") {
			return err
		}
		source, err := fs.ReadFile(root, file)
		if err != nil {
			return err
		}
		parsed, err := parser.ParseFile(token.NewFileSet(), file, source, parser.ImportsOnly)
		if err != nil {
			return err
		}
		part := partOf(path.Dir(file))
		if seen[part] = true; part == "" {
			t.Errorf("%s is in no known part: add it to this test and to docs/architecture.md", file)
		}
		for _, spec := range parsed.Imports {
			if imported, _ := strconv.Unquote(spec.Path.Value); !allowed(part, imported) {
				t.Errorf("%s may not import %s", file, imported)
			}
		}
		return nil
	}
	for _, top := range []string{"cmd", "internal", "pkg"} {
		if err := fs.WalkDir(root, top, check); err != nil {
			t.Fatal(err)
		}
	}
	for part := range mayImport {
		if !seen[part] {
			t.Errorf("%s has no source files", part)
		}
	}
}

func allowed(part, imported string) bool {
	if own, ok := strings.CutPrefix(imported, module); ok {
		other := partOf(own)
		return other == part || part != "pkg/storage" && slices.Contains(allMayImport, other) || slices.Contains(mayImport[part], other)
	}
	for prefix, only := range confined {
		if strings.HasPrefix(imported, prefix) && part != only {
			return false
		}
	}
	return true
}
