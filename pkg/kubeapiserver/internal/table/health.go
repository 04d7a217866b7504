package table

import (
	"time"

	"github.com/tidwall/gjson"
	metatable "k8s.io/apimachinery/pkg/api/meta/table"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kcpedia/kcpedia/internal/health"
)

// healthHeadings are what a table of several kinds adds under -o wide.
var healthHeadings = []metav1.TableColumnDefinition{
	{Name: "Health", Type: "string", Priority: 1, Description: "Healthy, Progressing, Unhealthy or Terminating."},
	{Name: "Reason", Type: "string", Priority: 1, Description: "Why the object is not healthy."},
	{Name: "Since", Type: "date", Priority: 1, Description: "How long the object has had this health, if it says."},
}

func healthCells(dst []byte, row *Row) ([]byte, error) {
	status, since := health.Of(row.object), ""
	switch {
	case status.Since.IsZero():
	case row.Raw:
		since = status.Since.UTC().Format(time.RFC3339)
	default:
		since = metatable.ConvertToHumanReadableDateType(metav1.NewTime(status.Since))
	}
	dst = gjson.AppendJSONString(dst, string(status.State))
	for _, cell := range []string{status.Reason, since} {
		if dst = append(dst, ','); cell == "" {
			dst = append(dst, "null"...)
		} else {
			dst = gjson.AppendJSONString(dst, cell)
		}
	}
	return dst, nil
}
