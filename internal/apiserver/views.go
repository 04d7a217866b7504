package apiserver

import (
	"net/http"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apiserver/pkg/authentication/user"
	"k8s.io/apiserver/pkg/endpoints/handlers/responsewriters"

	"github.com/kcpedia/kcpedia/internal/access"
)

// viewLists are the paths at which a provider finds their own mounts.
var viewLists = map[string]access.Mount{
	"/services/kcpedia/exports": access.MountExport,
	"/services/kcpedia/slices":  access.MountFiltered,
}

type viewList struct {
	Items []viewItem `json:"items"`
}

type viewItem struct {
	Workspace string `json:"workspace"`
	Cluster   string `json:"cluster"`
	Name      string `json:"name"`
	Export    string `json:"export,omitempty"`
	// Mount needs /scopes/<scope> after it.
	Mount string `json:"mount"`
}

// serveViews lists the exports or the slices whose content the caller may list.
func (s *Server) serveViews(w http.ResponseWriter, r *http.Request, caller user.Info, kind access.Mount) error {
	finder, ok := s.Policy.(access.ViewFinder)
	if !ok {
		return access.Status(http.StatusNotFound, metav1.StatusReasonNotFound, "/services is served only with --access=kcp")
	}
	found, warnings, err := finder.FindViews(r.Context(), caller, kind)
	if err != nil {
		return err
	}
	warn(r.Context(), warnings...)
	list := viewList{Items: make([]viewItem, len(found))}
	for i, view := range found {
		list.Items[i] = viewItem{
			Workspace: view.Workspace, Cluster: view.Cluster, Name: view.Name, Export: view.Export,
			Mount: r.URL.Path + "/" + view.Workspace + ":" + view.Name,
		}
	}
	responsewriters.WriteRawJSON(http.StatusOK, list, w)
	return nil
}
