package storage

import (
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/labels"
)

// Filter selects objects. Every term of every field must hold, so the zero
// Filter selects all.
type Filter struct {
	Workspaces []WorkspaceTerm
	Shards     []SetTerm
	Namespaces []SetTerm
	Names      []SetTerm
	// NameContains holds literal, case-sensitive text.
	NameContains []string
	Labels       labels.Requirements
	Fields       []FieldTerm
	// Since and Before bound the creation time, unless zero: Since <= t < Before.
	Since, Before time.Time
	Exports       []ExportTerm
	Owners        []OwnerTerm
	Allowed       []Allowlist
	// PreferredOnly leaves out an object whose version is not the preferred one
	// of its cluster's schema.
	PreferredOnly bool
	// Text holds literal words. Each occurs, in any letter case, within a string
	// value or a label's key. What kcpedia adds to an object does not count: the
	// kcpedia.io/* annotations and metadata.resourceVersion.
	Text []string
	// Health tests the object's health: Healthy, Progressing, Unhealthy or Terminating.
	Health []SetTerm
	// AnyOf holds choices: each must have an alternative that selects the object.
	AnyOf []Alternatives
}

// And returns the filter that selects what both f and g do.
func (f Filter) And(g Filter) Filter {
	both := Filter{
		Workspaces:    slices.Concat(f.Workspaces, g.Workspaces),
		Shards:        slices.Concat(f.Shards, g.Shards),
		Namespaces:    slices.Concat(f.Namespaces, g.Namespaces),
		Names:         slices.Concat(f.Names, g.Names),
		NameContains:  slices.Concat(f.NameContains, g.NameContains),
		Labels:        slices.Concat(f.Labels, g.Labels),
		Fields:        slices.Concat(f.Fields, g.Fields),
		Since:         f.Since,
		Before:        f.Before,
		Exports:       slices.Concat(f.Exports, g.Exports),
		Owners:        slices.Concat(f.Owners, g.Owners),
		Allowed:       slices.Concat(f.Allowed, g.Allowed),
		PreferredOnly: f.PreferredOnly || g.PreferredOnly,
		Text:          slices.Concat(f.Text, g.Text),
		Health:        slices.Concat(f.Health, g.Health),
		AnyOf:         slices.Concat(f.AnyOf, g.AnyOf),
	}
	if !g.Since.IsZero() && (f.Since.IsZero() || g.Since.After(f.Since)) {
		both.Since = g.Since
	}
	if !g.Before.IsZero() && (f.Before.IsZero() || g.Before.Before(f.Before)) {
		both.Before = g.Before
	}
	return both
}

// SetTerm holds for a value among Values or, with Not, for any other.
type SetTerm struct {
	Values []string
	Not    bool
}

// WorkspaceTerm holds for an object that any of its lists names or, with Not,
// for any other. Paths are compared with the object's own at that revision.
type WorkspaceTerm struct {
	Clusters []string
	Paths    []string
	// Under names paths, each with all below it.
	Under []string
	Not   bool
}

// ExportTerm holds for an object whose Export or Target is the one named.
type ExportTerm struct {
	// Name is the export's name, or empty for any.
	Name string
	// Workspaces are the spellings of the export's workspace that count, usually
	// its cluster name and its path. With none, any does.
	Workspaces []string
	// BoundOnly compares only the Export, and TargetOnly only the Target.
	BoundOnly, TargetOnly bool
	// Identity, unless empty, also requires that the object was read under this
	// identity hash. An export that is made again under its name has another.
	Identity string
}

// OwnerTerm holds for an object with an owner reference that has all of the
// fields that are set.
type OwnerTerm struct {
	// UIDs is unset when nil. When empty, nothing matches.
	UIDs []string
	Name string
	// Group counts only when Kind is set.
	Group, Kind string
}

// Allowlist holds for an object that one of its grants covers. An empty one
// holds for none.
type Allowlist []Grant

// Grant covers a cluster, narrowed to a namespace and to a name where they are set.
type Grant struct {
	Cluster, Namespace, Name string
}

// FieldTerm tests the values at a path in an object as it is served. A null is
// no value.
type FieldTerm struct {
	Path FieldPath
	Op   FieldOp
	// Values holds any number of operands for [FieldIn], none for [FieldExists],
	// and one, a JSON number or an RFC 3339 time, for the comparisons.
	Values []string
	// Not is the exact negation.
	Not bool
}

// FieldOp is the test of a [FieldTerm].
type FieldOp int

// The tests of a field.
const (
	// FieldIn holds if a value equals an operand: a string by its text, a number
	// by its value, a boolean as "true" or "false". The operand "" also holds
	// where there is no value.
	FieldIn FieldOp = iota + 1
	// FieldExists holds if there is a value.
	FieldExists
	// FieldLess and FieldGreater hold if a value is on that side of the operand.
	// A number is compared with numbers, and a time with RFC 3339 strings.
	FieldLess
	FieldGreater
)

// FieldPath leads from the top of an object to any number of values.
type FieldPath []Step

// Step is one step of a [FieldPath]. On a value of the wrong type it leads nowhere.
type Step struct {
	Kind StepKind
	// Key is the member for [StepKey] and [StepWhere].
	Key string
	// Index is the element for [StepIndex], from 0.
	Index int
	// Value is the operand for [StepWhere].
	Value string
}

// StepKind says where a [Step] leads.
type StepKind int

// The kinds of step.
const (
	// StepKey leads to a member of an object.
	StepKey StepKind = iota
	// StepIndex leads to one element of an array.
	StepIndex
	// StepAny leads to every element of an array.
	StepAny
	// StepWhere leads to every element whose member Key equals Value, as in [FieldIn].
	StepWhere
)
