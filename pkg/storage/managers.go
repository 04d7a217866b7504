package storage

import (
	"bytes"
	"slices"
	"strings"

	"github.com/kcpedia/kcpedia/internal/jsonscan"
)

// Kubernetes allows a manager's name 128 bytes. A server with virtual storage may send anything.
const maxManagerName, maxManagers = 128, 10

// newestManagers returns, sorted, the managers of the newest entries of managedFields.
func newestManagers(scanner *jsonscan.Scanner) (managers []string) {
	var newest []byte
	scanner.Elements(func() {
		var name, at []byte
		scanner.Members(func(key jsonscan.Value) {
			switch string(key.Text()) {
			case "manager":
				name = scanner.Value().Text()
			case "time":
				at = scanner.Value().Text()
			}
		})
		// Kubernetes writes these times in UTC and to the second, so they sort as text.
		if len(name) > 0 && bytes.Compare(at, newest) > 0 {
			newest, managers = at, managers[:0]
		}
		if len(name) > 0 && bytes.Equal(at, newest) && len(managers) < maxManagers {
			managers = append(managers, strings.ToValidUTF8(string(name[:min(len(name), maxManagerName)]), ""))
		}
	})
	slices.Sort(managers)
	return slices.Compact(managers)
}
