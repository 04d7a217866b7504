package sample

import (
	"context"
	"fmt"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kcpedia/kcpedia/test/env"
	"github.com/kcpedia/kcpedia/test/env/kcp"
)

// InstallSliceCRD gives a workspace FilteredAPIExportEndpointSlices as its own
// CRD, with the schema that SlicesExport has.
func InstallSliceCRD(ctx context.Context, w *kcp.Workspace) error {
	objects, err := read("export-slices")
	if err != nil {
		return err
	}
	crd := objects[0]
	crd.SetAPIVersion("apiextensions.k8s.io/v1")
	crd.SetKind("CustomResourceDefinition")
	crd.SetName(Slices.GroupResource().String())
	versions, _, _ := unstructured.NestedFieldNoCopy(crd.Object, "spec", "versions")
	for _, version := range versions.([]any) {
		version := version.(map[string]any)
		version["schema"] = map[string]any{"openAPIV3Schema": version["schema"]}
	}
	if _, err := env.ApplyObject(ctx, w.Config, crd); err != nil {
		return fmt.Errorf("%s: %w", w.Path, err)
	}
	return nil
}
