package kubeapiserver_test

import (
	"io"
	"regexp"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/watch"

	"github.com/kcpedia/kcpedia/pkg/kubeapiserver"
	"github.com/kcpedia/kcpedia/test/env"
)

func TestKubectl(t *testing.T) {
	t.Parallel()
	view := newView(t)
	addOwnResources(t, view)
	view.play(script{err: io.EOF, runs: [][]kubeapiserver.Event{
		{{Type: watch.Added, Object: share(newWidget(t, 5))}},
		{{Type: watch.Deleted, Object: share(newWidget(t, 6))}},
	}})
	kubectl := env.NewKubectl(t, serve(t, view).config)

	for command, want := range map[string]string{
		"get wd --chunk-size=1":                  `^WORKSPACE NAME SIZE READY AGE root:acme w0 0 True \w+ root:acme w1 1 True \w+$`,
		"get toys -A -o wide":                    `^NAMESPACE WORKSPACE NAME SIZE COLOUR READY AGE default root:acme w0 0 red True`,
		"get cm c1 --show-kind":                  `^WORKSPACE NAME DATA AGE root:acme configmap/c1 1 \w+$`,
		"get widgets --sort-by=.spec.size":       `w0 .* w1`,
		"get widget w1 -o jsonpath={.spec.big}":  `^9007199254740993$`,
		"get widgets -w --output-watch-events":   `^EVENT WORKSPACE NAME SIZE READY AGE ADDED root:acme w0 .* ADDED root:acme w5 5 True \w+ DELETED root:acme w6 6 True \w+$`,
		"get objects -A":                         `^NAMESPACE WORKSPACE KIND NAME AGE default root:acme Widget w0 \w+ default root:acme ConfigMap c0 \w+$`,
		"get objects -A -o name":                 `^widget.example.io/w0 configmap/c0$`,
		"get counts -o jsonpath={.items[0].key}": `^gold$`,
		"api-resources":                          `configmaps cm v1 true ConfigMap widgets wd example.io/v1 true Widget`,
		"describe cm c1 --show-events=false":     `^Name: c1 Namespace: default .* key: ---- value`,
		"describe widget w1":                     `^Name: w1 Namespace: default .* Size: 1`,
		"explain widgets.spec.size":              `FIELD: size <integer> .*How large it is\.`,
		"explain widgets.metadata.labels":        `FIELD: labels <map\[string\]string>`,
		"explain cm.data":                        `FIELD: data <map\[string\]string> .*configuration data`,
		"explain wd.spec -o plaintext-openapiv2": `size <integer> How large it is\.`,
		"explain cm -o plaintext-openapiv2":      `binaryData <map\[string\]string>`,
	} {
		got := strings.Join(strings.Fields(kubectl.Must(t, strings.Fields(command)...)), " ")
		if !regexp.MustCompile(want).MatchString(got) {
			t.Errorf("kubectl %s:\n got %s\nwant %s", command, got, want)
		}
	}
	if _, err := kubectl.Run(t.Context(), "delete", "widget", "w1"); err == nil || !strings.Contains(err.Error(), "read-only") {
		t.Errorf("delete: got %v", err)
	}
}
