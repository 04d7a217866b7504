// Package health holds the one rule that says how healthy an object of any kind
// is. It reads nothing but the object, not even the clock, so its answer can be
// stored. docs/health.md states the rule for users.
package health

import (
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

// State is one of the four states of health.
type State string

// The states.
const (
	Healthy     State = "Healthy"
	Progressing State = "Progressing"
	Unhealthy   State = "Unhealthy"
	Terminating State = "Terminating"
)

// States lists every state.
var States = []State{Healthy, Progressing, Unhealthy, Terminating}

// Status is an object's health.
type Status struct {
	State State
	// Reason is a word for machines, of at most 256 bytes. It is empty if the object is healthy.
	Reason string
	// Message is that of the condition which gives the reason, if one does.
	Message string
	// Since is when the state began, or zero if the object does not say.
	Since time.Time
}

const maxReason = 256

// Of returns the health of an object, given as JSON. The result's text may refer to
// a copy of a large part of the object: clone what is to be kept for long.
func Of(json []byte) Status {
	status := parse(json).health()
	if len(status.Reason) > maxReason {
		status.Reason = strings.ToValidUTF8(status.Reason[:maxReason], "")
	}
	return status
}

func (o *object) health() Status {
	if o.deleted.Type != gjson.Null {
		return Status{State: Terminating, Reason: "Deleting", Since: timeOf(o.deleted.Str)}
	}
	rule := (*object).byConvention
	if own, ok := rulesByKind[o.kind]; ok {
		rule = own
	}
	if status := rule(o); status.State != "" {
		return status
	}
	healthy := Status{State: Healthy}
	for _, c := range o.conditions {
		if c.since.After(healthy.Since) {
			healthy.Since = c.since
		}
	}
	if healthy.Since.IsZero() {
		healthy.Since = o.created
	}
	return healthy
}

// byConvention is the rule for every kind that has none of its own. Like the other
// rules, it returns the zero Status if it finds nothing wrong.
func (o *object) byConvention() Status {
	wanted, observed := o.generation, o.observedGeneration
	if wanted.Type == gjson.Number && observed.Type == gjson.Number && wanted.Int() != observed.Int() {
		// The conditions describe an earlier spec.
		return Status{State: Progressing, Reason: "GenerationNotObserved"}
	}
	return worst(o.byConditions(conventional), o.byPhase())
}

// conventional says what a condition means where the kind gives it no meaning of its own.
func conventional(c condition) State {
	switch {
	case c.isSummary() && c.status == "False":
		return c.whenFalse()
	case c.isSummary() && c.status != "True", c.is("Reconciling", "True"):
		return Progressing
	case c.status == "True" && (c.name == "Stalled" || c.name == "Degraded" || c.name == "Failed" || strings.HasSuffix(c.name, "Failure")):
		return Unhealthy
	case c.status == "False" && (c.severity == "Error" || c.severity == "Warning"):
		// kcp, Cluster API and Knative give a severity only to conditions that should be true.
		return Unhealthy
	}
	return ""
}

func (o *object) byPhase() Status {
	switch phase := o.phase; phase {
	case "Failed", "Error", "Lost":
		return Status{State: Unhealthy, Reason: phase}
	case "Pending":
		return Status{State: Progressing, Reason: phase, Since: o.created}
	}
	return Status{}
}

// byConditions returns the worst state that meaning gives to a condition, with the
// reason of the one that has had it longest.
func (o *object) byConditions(meaning func(condition) State) Status {
	for _, state := range []State{Unhealthy, Progressing} {
		if c, ok := o.oldest(func(c condition) bool { return meaning(c) == state }); ok {
			return c.explain(state)
		}
	}
	return Status{}
}

// worst returns the first status that is Unhealthy, or else the first that is Progressing.
func worst(statuses ...Status) Status {
	for _, state := range []State{Unhealthy, Progressing} {
		if i := slices.IndexFunc(statuses, func(s Status) bool { return s.State == state }); i >= 0 {
			return statuses[i]
		}
	}
	return Status{}
}
