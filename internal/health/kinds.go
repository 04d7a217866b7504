package health

import (
	"cmp"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/kcpedia/kcpedia/internal/jsonscan"
)

const gatewayAPI = "gateway.networking.k8s.io"

// rulesByKind holds the kinds whose status does not follow the conventions, or says more.
var rulesByKind = map[groupKind]func(*object) Status{
	{"apis.kcp.io", "APIBinding"}:     (*object).apiBinding,
	{"tenancy.kcp.io", "Workspace"}:   (*object).workspace,
	{"core.kcp.io", "LogicalCluster"}: (*object).workspace,

	{"apis.kcp.io", "APIExportEndpointSlice"}:               requiring("APIExportValid", "PartitionValid"),
	{"filteredvw.kcp.io", "FilteredAPIExportEndpointSlice"}: requiring("APIExportValid", "PartitionValid"),

	{"", "Pod"}:             (*object).pod,
	{"", "Node"}:            (*object).node,
	{"apps", "Deployment"}:  (*object).deployment,
	{"apps", "ReplicaSet"}:  replicated("replicas", "availableReplicas"),
	{"apps", "StatefulSet"}: replicated("replicas", "readyReplicas"),
	{"apps", "DaemonSet"}:   (*object).daemonSet,
	{"batch", "Job"}:        (*object).job,

	{"apiextensions.k8s.io", "CustomResourceDefinition"}: requiring("NamesAccepted", "Established"),

	{gatewayAPI, "GatewayClass"}: requiring("Accepted"),
	{gatewayAPI, "Gateway"}:      requiring("Accepted", "Programmed"),
	{gatewayAPI, "HTTPRoute"}:    (*object).route,
	{gatewayAPI, "GRPCRoute"}:    (*object).route,
	{gatewayAPI, "TLSRoute"}:     (*object).route,
	{gatewayAPI, "TCPRoute"}:     (*object).route,
	{gatewayAPI, "UDPRoute"}:     (*object).route,
}

// apiBinding agrees with the SQL view api_bindings on whether a binding is healthy.
// Ready alone misleads: it stays true once the export is deleted. An error gives
// the reason even if a condition that only waits for it is older.
func (o *object) apiBinding() Status {
	if fault := o.byConditions(allMustHold); fault.State != "" {
		return fault
	}
	if o.phase != "Bound" {
		return Status{State: Progressing, Reason: "NotBound", Since: o.created}
	}
	return Status{}
}

// allMustHold is the meaning of kcp's own conditions, each of which should be true.
func allMustHold(c condition) State {
	if c.status == "False" {
		return c.whenFalse()
	}
	return ""
}

func (o *object) workspace() Status {
	var byPhase Status
	switch phase := o.phase; phase {
	case "Ready":
	case "Unavailable":
		byPhase = Status{State: Unhealthy, Reason: phase}
	default:
		byPhase = Status{State: Progressing, Reason: cmp.Or(phase, "Scheduling"), Since: o.created}
	}
	return worst(o.byConditions(func(c condition) State {
		// kcp never sets this condition back to true. It only removes the initializer that wrote it.
		if c.name == "APIBindingsInitialized" && !o.awaitsInitializer("system:apibindings") {
			return ""
		}
		return cmp.Or(allMustHold(c), conventional(c))
	}), byPhase)
}

func (o *object) awaitsInitializer(name string) bool {
	return slices.ContainsFunc(o.status.Get("initializers").Array(), func(initializer gjson.Result) bool { return initializer.Str == name })
}

// stuckContainer lists the reasons for which a container waits that time alone does not mend.
var stuckContainer = []string{
	"CrashLoopBackOff", "ImagePullBackOff", "ErrImagePull", "ErrImageNeverPull", "InvalidImageName", "CreateContainerConfigError", "CreateContainerError",
}

func (o *object) pod() Status {
	ready, _ := o.oldest(func(c condition) bool { return c.name == "Ready" })
	switch o.phase {
	case "Succeeded":
		// It is not Ready because it has done its work.
		return Status{}
	case "Failed":
		return Status{State: Unhealthy, Reason: cmp.Or(o.status.Get("reason").Str, "Failed"), Message: o.status.Get("message").Str, Since: ready.since}
	}
	var stuck Status
	for _, list := range []string{"initContainerStatuses", "containerStatuses"} {
		eachElement(o.status.Get(list), func(container gjson.Result) {
			waiting := container.Get("state.waiting")
			if reason := waiting.Get("reason").Str; stuck.State == "" && slices.Contains(stuckContainer, reason) {
				stuck = Status{State: Unhealthy, Reason: reason, Message: waiting.Get("message").Str, Since: ready.since}
			}
		})
	}
	starting := o.phase == "Pending"
	return worst(stuck, o.byConditions(func(c condition) State {
		switch {
		case c.is("PodScheduled", "False") && c.reason.String() == "Unschedulable":
			return Unhealthy
		case c.is("Ready", "False") && starting:
			return Progressing
		}
		return conventional(c)
	}), o.byPhase())
}

// node takes Ready=Unknown for a fault, since it means that the kubelet has stopped answering.
func (o *object) node() Status {
	return o.byConditions(func(c condition) State {
		if c.is("Ready", "Unknown") {
			return Unhealthy
		}
		return conventional(c)
	})
}

func (o *object) deployment() Status {
	timedOut := o.byConditions(func(c condition) State {
		if c.is("Progressing", "False") {
			return Unhealthy
		}
		return ""
	})
	return worst(timedOut, replicated("replicas", "updatedReplicas", "availableReplicas")(o))
}

// replicated is the rule for a workload whose counts in status must each equal spec.replicas.
func replicated(counts ...string) func(*object) Status {
	return func(o *object) Status {
		wanted := int64(1)
		if replicas := o.spec.Get("replicas"); replicas.Type == gjson.Number {
			wanted = replicas.Int()
		}
		return worst(o.byConvention(), o.byCounts(wanted, counts...))
	}
}

func (o *object) daemonSet() Status {
	return worst(o.byConvention(), o.byCounts(o.status.Get("desiredNumberScheduled").Int(), "numberAvailable"))
}

func (o *object) byCounts(wanted int64, counts ...string) Status {
	if o.hasStatus && slices.ContainsFunc(counts, func(count string) bool { return o.status.Get(count).Int() != wanted }) {
		return Status{State: Progressing, Reason: "ReplicasNotReady"}
	}
	return Status{}
}

// job takes a job that is running for healthy, as kstatus does.
func (o *object) job() Status {
	return o.byConditions(func(c condition) State {
		if c.is("FailureTarget", "True") {
			return Unhealthy
		}
		return conventional(c)
	})
}

// requiring is the rule for a kind whose named conditions should be true.
func requiring(names ...string) func(*object) Status {
	return func(o *object) Status {
		return worst(o.byConvention(), o.byConditions(func(c condition) State {
			switch {
			case !slices.Contains(names, c.name) || c.status == "True":
				return ""
			case c.status != "False" || c.reason.String() == "Pending" || c.reason.String() == "Installing":
				return Progressing
			}
			return Unhealthy
		}))
	}
}

// route reads the conditions that each of a route's gateways has written.
func (o *object) route() Status {
	eachElement(o.status.Get("parents"), func(parent gjson.Result) { o.addConditions(jsonscan.New([]byte(parent.Get("conditions").Raw))) })
	return requiring("Accepted", "ResolvedRefs")(o)
}
