package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/kcpedia/kcpedia/test/env"
)

// chartPath locates a file of the repository.
func chartPath(t testing.TB, path string) string {
	t.Helper()
	root, err := env.Root()
	mustSucceed(t, err)
	return filepath.Join(root, path)
}

func chartReadFile(t testing.TB, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	mustSucceed(t, err)
	return string(content)
}

// chartHelm runs helm in the chart's directory, with none of the user's
// configuration. Commands that need no cluster take an empty kubeconfig.
func chartHelm(t testing.TB, kubeconfig string, args ...string) (string, error) {
	t.Helper()
	command := exec.CommandContext(t.Context(), env.MustTool(t, "helm"), args...)
	command.Dir = chartPath(t, "deploy/helm/kcpedia")
	command.Env = []string{"HOME=" + t.TempDir(), "KUBECONFIG=" + kubeconfig}
	// go test reuses a result until a file that the test itself looked at changes.
	mustSucceed(t, filepath.Walk(command.Dir, func(_ string, _ os.FileInfo, err error) error { return err }))
	output, err := command.CombinedOutput()
	if err != nil {
		err = fmt.Errorf("helm %v: %w\n%s", args, err, output)
	}
	return string(output), err
}

// chartValues are helm's arguments for the example of an access mode, with some values set.
func chartValues(access string, set ...string) []string {
	args := []string{"--values=ci/" + access + "-values.yaml"}
	for _, value := range set {
		args = append(args, "--set="+value)
	}
	return args
}

// chartObjects are rendered manifests, by <kind>/<name>.
type chartObjects map[string]*unstructured.Unstructured

func chartRender(t testing.TB, values ...string) chartObjects {
	t.Helper()
	output, err := chartHelm(t, "", slices.Concat([]string{"template", "kcpedia", ".", "--namespace=kcpedia"}, values)...)
	mustSucceed(t, err)
	decoded, err := env.Decode(output)
	mustSucceed(t, err)
	objects := chartObjects{}
	for _, object := range decoded {
		objects[object.GetKind()+"/"+object.GetName()] = object
	}
	return objects
}

// chartObject returns one of the objects as a T.
func chartObject[T any](t testing.TB, objects chartObjects, key string) (typed T) {
	t.Helper()
	if objects[key] == nil {
		t.Fatalf("the chart has no %s", key)
	}
	mustSucceed(t, runtime.DefaultUnstructuredConverter.FromUnstructured(objects[key].Object, &typed))
	return typed
}
