package kubeapiserver_test

import (
	"bytes"
	"net/http"
	"net/http/httptest"
	"testing"
	"testing/synctest"
	"time"

	"github.com/kcpedia/kcpedia/pkg/kubeapiserver"
)

func TestARowThatIsPrintedOftenIsWhatANewServerWouldPrint(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		view, busy := newView(t), kubeapiserver.New(kubeapiserver.Options{})
		// The second column's path is one that only Kubernetes's own code can follow.
		slicedAge := `{"name":"Changed","type":"date","jsonPath":".status.conditions[0:1].lastTransitionTime"}`
		gadgets := widgets.GroupVersion().WithResource("gadgets")
		view.custom("g1", gadgets, "Gadget", widgetOpenAPI, ageColumn, slicedAge)
		view.put("gadgets", newWidget(t, 2))

		table := func(api *kubeapiserver.Server, path string) []byte {
			request, reply := httptest.NewRequest(http.MethodGet, mount+path, nil), httptest.NewRecorder()
			request.Header.Set("Accept", acceptTable)
			if handler(api, view).ServeHTTP(reply, request); reply.Code != http.StatusOK {
				t.Fatalf("%s: %s", path, reply.Body)
			}
			return reply.Body.Bytes()
		}
		var before []byte
		check := func(after string) {
			t.Helper()
			for _, path := range []string{widgetsPath, widgetsPath + "?includeObject=Object", widgetsPath + "?includeObject=None", "/apis/example.io/v1/gadgets"} {
				want := table(kubeapiserver.New(kubeapiserver.Options{}), path)
				for range 3 {
					if got := table(busy, path); !bytes.Equal(got, want) {
						t.Errorf("%s after %s:\n got %s\nwant %s", path, after, got, want)
					}
				}
			}
			now := table(busy, widgetsPath)
			if bytes.Equal(now, before) {
				t.Errorf("%s has not changed the table", after)
			}
			before = now
		}
		check("the start")
		// The clock starts in the year 2000, before the objects were made.
		time.Sleep(400 * 24 * time.Hour)
		check("their creation")
		time.Sleep(48 * time.Hour)
		check("two days")
		first := view.objects["widgets"][0]
		copy(first.Body[bytes.Index(first.Body, []byte("red")):], "tan")
		check("a reader has reused a body's memory")
		first.Revision++
		check("a new revision")
		first.Path = "root:other"
		check("a move")
		view.presentation.QualifyNames = true
		check("qualifying names")
		view.presentation.WorkspaceColumn = false
		check("dropping a column")
	})
}
