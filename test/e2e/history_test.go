package e2e

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/tidwall/gjson"
	"k8s.io/client-go/rest"

	"github.com/kcpedia/kcpedia/test/env"
	"github.com/kcpedia/kcpedia/test/env/kcp"
	"github.com/kcpedia/kcpedia/test/env/sample"
	"github.com/kcpedia/kcpedia/test/env/stack"
)

const historyChanges = "/apis/kcpedia.io/v1alpha1/changes?"

var (
	historyAge      = regexp.MustCompile(`(?m)^(\d+[smh])+ `)
	historySQLBlock = regexp.MustCompile("(?s)```sql\n(.*?)```")
)

// history is the story that docs/history.md tells.
type history struct {
	*fixture
	org, shop *kcp.Workspace
	// before is a time at which everything existed, and nothing had changed yet.
	before string
}

func newHistory(t *testing.T) *history {
	h := &history{fixture: shared(t)}
	h.org = h.newWorkspace(t, "initech", "root")
	h.shop = h.newWorkspace(t, "initech:shop", "beta", "widgets.example.io")
	lab := h.newWorkspace(t, "initech:lab", "root", "widgets.example.io")
	const widget = "---\n{apiVersion: example.io/v1alpha1, kind: Widget, metadata: {name: %s, labels: {team: web}}, spec: {color: %s, size: %d}}\n"
	const everything = `{verbs: ["*"], apiGroups: ["*"], resources: ["*"]}`
	h.org.MustApply(t, accessRole("history-ada", "", accessUsers("history-ada"), accessEnterRule, everything))
	h.shop.MustApply(t, fmt.Sprintf(widget+widget, "basket", "green", 2, "banner", "red", 1)+
		accessRole("history-ada", "", accessUsers("history-ada"), accessEnterRule, everything)+
		accessRole("history-tom", "", accessUsers("history-tom"), accessEnterRule, `{verbs: [list], apiGroups: [example.io], resources: [widgets]}`))
	lab.MustApply(t, fmt.Sprintf(widget, "rig", "blue", 1))
	h.waitMirrored(t, h.shop, sample.Widgets)
	h.waitMirrored(t, lab, sample.Widgets)
	h.before = time.Now().UTC().Format(time.RFC3339Nano)

	mustSucceed(t, h.KCP.DeleteWorkspace(t.Context(), lab.Path))
	kubectl := env.NewKubectl(t, h.shop.Config)
	kubectl.Must(t, "patch", "widget", "basket", "--type=merge", `--patch={"spec":{"color":"blue","size":5}}`)
	kubectl.Must(t, "delete", "widget", "banner")
	h.waitMirrored(t, h.shop, sample.Widgets)
	env.Eventually(t, stack.Timeout, func(ctx context.Context) error {
		deleted, err := stack.Search(ctx, h.Server.Admin(), "/apis/kcpedia.io/v1alpha1/changes", "workspaces="+lab.Cluster, "types=Deleted", "names=rig,cluster")
		if err == nil && len(deleted.Items) < 2 {
			err = errors.New("the deleted workspace is still mirrored")
		}
		return err
	})
	return h
}

func TestHistory(t *testing.T) {
	t.Parallel()
	h := newHistory(t)
	t.Run("the manual's commands print what it shows", h.checkManual)
	t.Run("a tenant and a provider get only what they may list", h.checkAccess)
	t.Run("kcp accepts a manifest as it is", h.checkManifests)
}

// historyLines returns the lines of a text without their ages and alignment.
func historyLines(text string) (lines []string) {
	for line := range strings.Lines(historyAge.ReplaceAllString(text, "")) {
		lines = append(lines, strings.Join(strings.Fields(line), " "))
	}
	return lines
}

// checkManual looks for the lines shown, in their order. Other tests and kcp itself make changes too.
func (h *history) checkManual(t *testing.T) {
	sh := h.readerShell(t)
	for _, e := range pageExamples(t, "docs/history.md", 10) {
		if !strings.HasPrefix(e.command, "kubectl pedia changes") {
			before := strings.NewReplacer("1h ago", h.before, "1h", h.before, "10m", h.before)
			e = example{before.Replace(e.command), before.Replace(e.shown)}
		}
		output, err := sh.run(t.Context(), e.command)
		if strings.HasPrefix(e.shown, "error: ") && err != nil {
			output.Stdout, err = output.Stderr, nil
		}
		mustSucceed(t, err)
		rest := historyLines(output.Stdout)
		for _, line := range historyLines(strings.ReplaceAll(e.shown, "...\n", "")) {
			at := slices.Index(rest, line)
			if at < 0 {
				t.Errorf("%s: %q is missing or out of order:\n%s", e.command, line, output.Stdout)
			}
			rest = rest[at+1:]
		}
		if strings.HasPrefix(e.command, "kubectl pedia manifest") {
			wantText(t, output.Stdout, e.shown)
		}
	}

	conn, err := pgx.Connect(t.Context(), h.DSN)
	mustSucceed(t, err)
	defer conn.Close(t.Context())
	var path, name, manager string
	var paths []string
	mustSucceed(t, conn.QueryRow(t.Context(), historySQLBlock.FindStringSubmatch(readPage(t, "docs/history.md"))[1]).Scan(&path, &name, &manager, &paths))
	wantText(t, fmt.Sprintln(path, name, manager, paths), "root:initech:shop basket kubectl-patch [spec.color spec.size]\n")
}

func (h *history) checkAccess(t *testing.T) {
	objects := func(config *rest.Config, query string) string {
		var names []string
		for _, name := range gjson.Get(stack.WantCode(t, config, historyChanges+query, http.StatusOK).Body, "items.#.objectName").Array() {
			names = append(names, name.Str)
		}
		slices.Sort(names)
		return strings.Join(names, " ")
	}
	tom := stack.Scope(h.Server.User("history-tom"), "*")
	env.Eventually(t, stack.Timeout, env.Answers(stack.Scope(h.Server.User("history-tom"), "root:initech:*"), "/api"))
	wantText(t, objects(tom, "groups=example.io"), "banner banner basket basket")
	wantText(t, objects(stack.Service(h.KCP.FrontProxy.User("history-tom"), "root:initech:shop"), "types=Deleted"), "banner")
	// kcp lets everyone list a few resources in root, so it is asked about each that shows.
	shown := gjson.Get(stack.WantCode(t, tom, historyChanges+"limit=1000", http.StatusOK).Body, "items").Array()
	asked := map[[2]string]bool{}
	for _, item := range shown {
		if place := [2]string{item.Get("workspace").Str, item.Get("resource").Str}; !asked[place] {
			asked[place] = true
			env.NewKubectl(t, stack.Scope(h.KCP.FrontProxy.User("history-tom"), place[0])).Must(t, "get", place[1], "--all-namespaces")
		}
	}
	wantText(t, gjson.Get(stack.WantCode(t, tom, "/apis/kcpedia.io/v1alpha1/counts?of=changes&groups=example.io", http.StatusOK).Body, "items.0.count").Raw, "4")
	for _, workspace := range []string{"root:initech:lab", "root:acme:shop", "root:initech:never"} {
		stack.WantCode(t, tom, historyChanges+"resource=widgets&namespace=default&name=rig&workspace="+workspace, http.StatusNotFound)
		stack.WantCode(t, tom, historyChanges+"workspaces="+workspace, http.StatusBadRequest)
	}
	output, err := env.NewKubectlWithPlugin(t, tom).Run(t.Context(), "pedia", "diff", "widget", "basket", "--since=1h")
	mustSucceed(t, err)
	wantParts(t, output.Stdout+output.Stderr, "+  size: 5", "only fleet readers may read history older than 15m")

	slice := func(scope string) *rest.Config {
		return stack.Filtered(h.Server.Admin(), sample.Provider, "shop-widgets", scope)
	}
	wantText(t, objects(slice("root:initech:*"), "resources=widgets"), "")
	wantText(t, objects(slice("root:acme:payments"), "resources=widgets&types=Added"), "checkout")
}

func (h *history) checkManifests(t *testing.T) {
	pedia := h.plugin(t, "*")
	ada := func(workspace *kcp.Workspace) *rest.Config {
		return stack.Scope(h.KCP.FrontProxy.User("history-ada"), workspace.Path)
	}
	for _, test := range []struct {
		object, apply, want string
		into                *rest.Config
	}{
		{"widget banner", "apply", "widget.example.io/banner created", ada(h.shop)},
		{"widget root:initech:shop~basket --at " + h.before, "apply", "widget.example.io/basket configured", ada(h.shop)},
		{"workspace root:initech~lab", "apply --dry-run=server", "workspace.tenancy.kcp.io/lab created", ada(h.org)},
		{"apibinding root:initech:lab~widgets.example.io", "apply --dry-run=server", "apibinding.apis.kcp.io/widgets.example.io created", h.org.Config},
	} {
		manifest := pedia.Must(t, strings.Fields("pedia manifest "+test.object)...)
		for _, ours := range []string{"kcpedia.io", "kcp.io/cluster", "resourceVersion", "status:", "uid:"} {
			if strings.Contains(manifest, ours) {
				t.Errorf("the manifest of %s has %s:\n%s", test.object, ours, manifest)
			}
		}
		file := filepath.Join(t.TempDir(), "manifest.yaml")
		mustSucceed(t, os.WriteFile(file, []byte(manifest), 0o600))
		wantParts(t, env.NewKubectl(t, test.into).Must(t, append(strings.Fields(test.apply), "-f", file)...), test.want)
	}
}
