package config

import (
	"path/filepath"
	"strings"

	"go.yaml.in/yaml/v3"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/kcpedia/kcpedia/internal/syncer/selection"
)

// MaxClusters bounds the plain clusters of a file, and those of the flags.
const MaxClusters = 1000

// Cluster is a plain Kubernetes cluster to mirror.
type Cluster struct {
	Name string
	// Kubeconfig is a file's name, and Context is empty for its current one.
	Kubeconfig, Context string
	// Resources, unless nil, replaces --resources. ExcludeResources adds to --exclude-resources.
	Resources, ExcludeResources []string
}

// NameRule says what [ValidName] accepts.
const NameRule = "use at most 63 lower-case letters, digits and hyphens, with no hyphen at either end"

// ValidName reports whether a cluster's name can be part of a path.
func ValidName(name string) bool { return len(validation.IsDNS1123Label(name)) == 0 }

func (r *reader) clusters(list field) (clusters []Cluster) {
	lines := map[string]int{}
	for _, item := range list.list(MaxClusters) {
		keys, ok := item.mapping("name", "kubeconfig", "context", "resources", "excludeResources")
		if !ok {
			continue
		}
		var c Cluster
		name := keys["name"]
		switch c.Name, ok = name.text(); {
		case !ok:
		case !ValidName(c.Name):
			name.fail("%q is not a cluster's name: %s", c.Name, NameRule)
		case lines[c.Name] != 0:
			name.fail("%s is already the name on line %d", c.Name, lines[c.Name])
		default:
			lines[c.Name] = name.line
		}
		switch c.Kubeconfig, ok = keys["kubeconfig"].text(); {
		case !ok:
		case c.Kubeconfig == "" || strings.Contains(c.Kubeconfig, "\n"):
			keys["kubeconfig"].fail("give the name of a file")
		case !filepath.IsAbs(c.Kubeconfig) && !strings.HasPrefix(c.Kubeconfig, "~/"):
			c.Kubeconfig = filepath.Join(filepath.Dir(r.file), c.Kubeconfig)
		}
		if context := keys["context"]; !context.absent() {
			c.Context, _ = context.text()
		}
		resources := keys["resources"]
		if !resources.absent() && resources.node.Kind == yaml.SequenceNode && len(resources.node.Content) == 0 {
			resources.fail("name at least one resource, or leave the key out for those of --resources")
		}
		c.Resources, c.ExcludeResources = resources.selected("+"), keys["excludeResources"].selected("")
		clusters = append(clusters, c)
	}
	return clusters
}

// selected reads a list in the forms of --resources, whose items may start with a prefix.
func (f field) selected(prefix string) (patterns []string) {
	for _, item := range f.list(maxItems) {
		text, ok := item.text()
		if !ok {
			continue
		}
		_, group, _ := strings.Cut(text, ".")
		version, _, _ := strings.Cut(group, ".")
		if _, err := selection.ParsePlain(nil, []string{strings.TrimPrefix(text, prefix)}); err != nil {
			item.fail(`%q is not a resource: use resource[.group] in the lower-case plural, "*.group", crds or "*"`, text)
		} else if isVersion(version) {
			item.fail("%q has a version, and all of them are mirrored: leave out %s", text, version)
		}
		patterns = append(patterns, text)
	}
	return patterns
}
