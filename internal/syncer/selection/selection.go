// Package selection decides which resources are mirrored, from --resources and
// --exclude-resources.
package selection

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/kcpedia/kcpedia/internal/kcp"
	"github.com/kcpedia/kcpedia/pkg/storage"
)

// Default is what --resources selects if it is not given, and what a leading + adds to.
const Default = "bound"

const resourcesFlag = "--resources"

// Secrets are mirrored only when named, and then without their data.
var Secrets = schema.GroupResource{Resource: "secrets"}

var namespaces = schema.GroupResource{Resource: "namespaces"}

// Required lists the resources that are always mirrored.
var Required = []schema.GroupResource{
	kcp.APIBindings, kcp.FilteredSlices, kcp.APIExports, kcp.APIExportEndpointSlices,
	kcp.Workspaces, kcp.LogicalClusters, kcp.Shards,
	kcp.Roles, kcp.RoleBindings, kcp.ClusterRoles, kcp.ClusterRoleBindings,
}

// Source says how a workspace comes to serve a resource.
type Source int

// The sources of a resource.
const (
	// Native is a resource that every workspace serves: a built-in or one of
	// kcp's system CRDs.
	Native Source = iota
	// Bound is a resource that an APIBinding binds.
	Bound
	// CRD is a workspace's own CustomResourceDefinition.
	CRD
	// Exported is a resource of an export in --api-export, which needs no other flag.
	Exported
	// Claimed is a resource that such an export claims. None is required.
	Claimed
)

// SourceOf returns the source of an API that the catalog has for a cluster, or with "" for a whole shard.
func SourceOf(cluster string, api storage.API) Source {
	switch {
	case cluster == "":
		return Native
	case api.Identity != "":
		return Bound
	}
	return CRD
}

// Selection is a parsed pair of flags. It is immutable.
type Selection struct {
	include, exclude []Pattern
}

// parseResources reads --resources, and returns an error or nil for each item.
func parseResources(resources []string) (include []Pattern, errs []error) {
	for _, text := range resources {
		if strings.HasPrefix(strings.TrimSpace(text), "+") {
			include = append(include, Pattern{Flag: resourcesFlag, Text: Default, keyword: Default})
		}
		p, err := parsePattern(resourcesFlag, text)
		include, errs = append(include, p), append(errs, err)
	}
	return include, errs
}

// Parse reads the two flags, and reports everything that is wrong with them.
func Parse(resources, exclude []string) (*Selection, error) {
	var s Selection
	var errs []error
	s.include, errs = parseResources(resources)
	for _, text := range exclude {
		p, err := parsePattern("--exclude-resources", text)
		if err == nil {
			err = p.checkExcludable()
		}
		s.exclude, errs = append(s.exclude, p), append(errs, err)
	}
	if err := errors.Join(errs...); err != nil {
		return nil, err
	}
	return &s, nil
}

// Selects reports whether a resource is mirrored.
func (s *Selection) Selects(resource schema.GroupResource, source Source) bool {
	if slices.Contains(Required, resource) && source != Claimed {
		return true
	}
	if resource == namespaces && source == Native {
		// Stock clients list them to offer a choice, so they need not be asked for.
		return !slices.ContainsFunc(s.exclude, func(p Pattern) bool { return p.keyword == "" && p.Matches(resource, source) })
	}
	matches := func(p Pattern) bool { return p.Matches(resource, source) }
	return (source == Exported || slices.ContainsFunc(s.include, matches)) && !slices.ContainsFunc(s.exclude, matches)
}

// Named returns the patterns that name a resource or a group, and so can be misspelt.
func (s *Selection) Named() []Pattern {
	return slices.DeleteFunc(slices.Concat(s.include, s.exclude), func(p Pattern) bool {
		return p.keyword != ""
	})
}

// NamedByRules is [Selection.Named] for the resources of the configuration's rules.
func NamedByRules(rules storage.Rules) (named []Pattern) {
	for _, rule := range rules {
		for _, resource := range rule.Resources {
			if p, err := parsePattern("--config", resource.String()); err == nil && p.keyword == "" && !slices.Contains(named, p) {
				named = append(named, p)
			}
		}
	}
	return named
}

// Pattern is one item of either flag.
type Pattern struct {
	// Flag and Text are as the user gave them.
	Flag, Text string

	// keyword is "*", "bound" or "crds", or else empty.
	keyword string
	// resource is "*" for a whole group. A resource given without a group is
	// that resource in any group.
	resource, group string
}

func parsePattern(flag, text string) (Pattern, error) {
	p := Pattern{Flag: flag, Text: strings.TrimSpace(text)}
	if flag == resourcesFlag {
		p.Text = strings.TrimPrefix(p.Text, "+")
	}
	if p.Text == "*" || p.Text == "bound" || p.Text == "crds" {
		p.keyword = p.Text
		return p, nil
	}
	var grouped bool
	p.resource, p.group, grouped = strings.Cut(p.Text, ".")
	validResource := p.resource == "*" || len(validation.IsDNS1123Label(p.resource)) == 0
	validGroup := !grouped || len(validation.IsDNS1123Subdomain(p.group)) == 0
	if !validResource || !validGroup {
		return p, fmt.Errorf("%s: %q is not valid: use resource[.group] (plural, lower case, no version), *.group, bound, crds or *", flag, text)
	}
	return p, nil
}

// checkExcludable refuses a pattern that names a required resource or its
// group. A keyword is allowed, and leaves the required resources mirrored.
func (p Pattern) checkExcludable() error {
	for _, resource := range Required {
		if p.keyword == "" && p.Matches(resource, Native) {
			return fmt.Errorf("%s: %q would exclude %s, which is always mirrored", p.Flag, p.Text, resource)
		}
	}
	return nil
}

// Matches reports whether the pattern covers a resource.
func (p Pattern) Matches(resource schema.GroupResource, source Source) bool {
	if resource == Secrets {
		return p.Text == Secrets.Resource
	}
	switch p.keyword {
	case "*":
		return true
	case "bound":
		return source == Bound || source == Exported
	case "crds":
		return source == CRD
	}
	return (p.resource == "*" || p.resource == resource.Resource) && (p.group == "" || p.group == resource.Group)
}
