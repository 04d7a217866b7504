package health_test

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/kcpedia/kcpedia/internal/health"
)

// conditions spells each as "<type>=<status> <reason> <day of March> <severity>", where all but the first may be left off.
func conditions(specs ...string) string {
	for i, spec := range specs {
		parts := append(strings.Fields(strings.Replace(spec, "=", " ", 1)), "", "", "")
		specs[i] = fmt.Sprintf(`{"type":%q,"status":%q,"reason":%q,"lastTransitionTime":"2026-03-%sT00:00:00Z","severity":%q}`, parts[0], parts[1], parts[2], parts[3], parts[4])
	}
	return `"conditions":[` + strings.Join(specs, ",") + "]"
}

const (
	binding        = "apis.kcp.io/v1alpha2 APIBinding"
	workspace      = "tenancy.kcp.io/v1alpha1 Workspace"
	logicalCluster = "core.kcp.io/v1alpha1 LogicalCluster"
	deployment     = "apps/v1 Deployment"
	pod            = "v1 Pod"
)

// Each object was created on 1 January, is of generation 2 and wants 3 replicas.
var cases = []struct{ name, kind, status, want string }{
	{"no status", "", "", "Healthy 01-01"},
	{"ready", "", conditions("Ready=True A 02", "Other=True B 03"), "Healthy 03-03"},
	{"not ready", "", conditions("Ready=False Quota 02"), "Unhealthy Quota 03-02"},
	{"not ready, with no reason or time", "", conditions("Ready=False"), "Unhealthy Ready"},
	{"not known to be ready", "", conditions("Ready=Unknown Starting 02"), "Progressing Starting 03-02"},
	{"ready as a boolean", "", `"conditions":[{"type":"Ready","status":true}]`, "Progressing Ready"},
	{"not ready yet", "", conditions("Ready=False Creating 02 Info"), "Progressing Creating 03-02"},
	{"ready but not available", "", conditions("Ready=True A 01", "Available=False Down 02"), "Unhealthy Down 03-02"},
	{"stalled", "", conditions("Reconciling=True Retry 01", "Stalled=True BadSpec 02"), "Unhealthy BadSpec 03-02"},
	{"reconciling", "", conditions("Ready=True A 01", "Reconciling=True Scaling 02"), "Progressing Scaling 03-02"},
	{"degraded", "", conditions("Degraded=True Slow 02"), "Unhealthy Slow 03-02"},
	{"false with no known meaning", "", conditions("Paused=False A 02", "Stalled=False B 01"), "Healthy 03-02"},
	{"false with a severity", "", conditions("IdentityValid=False NoSecret 02 Error"), "Unhealthy NoSecret 03-02"},
	{"the longest fault", "", conditions("Failed=True Timeless", "Degraded=True Late 05", "Ready=False Early 04"), "Unhealthy Early 03-04"},
	{"Ready loses a tie", "", conditions("Ready=False Summary 04", "Degraded=True Cause 04"), "Unhealthy Cause 03-04"},
	{"an earlier generation", "", `"observedGeneration":1,` + conditions("Ready=False Old 02"), "Progressing GenerationNotObserved"},
	{"this generation", "", `"observedGeneration":2`, "Healthy 01-01"},
	{"a failed phase", "", `"phase":"Failed"`, "Unhealthy Failed"},
	{"wrong types", "", `"conditions":{"type":"Ready"},"observedGeneration":"1","phase":["Failed"]`, "Healthy 01-01"},

	{"bound", binding, `"phase":"Bound",` + conditions("Ready=True A 02"), "Healthy 03-02"},
	{"export deleted", binding, `"phase":"Bound",` + conditions("Ready=True A 01", "APIExportValid=False APIExportNotFound 02 Error"), "Unhealthy APIExportNotFound 03-02"},
	{"binding", binding, `"phase":"Binding",` + conditions("Ready=False Waiting 02 Info", "InitialBindingCompleted=False WaitingForEstablished 02 Info"), "Progressing WaitingForEstablished 03-02"},
	{"waiting for a missing export", binding, `"phase":"Binding",` + conditions("InitialBindingCompleted=False WaitingForEstablished 01 Info", "APIExportValid=False APIExportNotFound 02 Error"), "Unhealthy APIExportNotFound 03-02"},
	{"not looked at", binding, "", "Progressing NotBound 01-01"},
	{"another group's APIBinding", "example.io/v1 APIBinding", "", "Healthy 01-01"},
	{"a slice with an export", "apis.kcp.io/v1alpha1 APIExportEndpointSlice", conditions("APIExportValid=True A 02"), "Healthy 03-02"},
	{"a slice with no export", "filteredvw.kcp.io/v1alpha1 FilteredAPIExportEndpointSlice", conditions("APIExportValid=False APIExportNotFound 02"), "Unhealthy APIExportNotFound 03-02"},
	{"ready", workspace, `"phase":"Ready",` + conditions("WorkspaceScheduled=True A 02"), "Healthy 03-02"},
	{"unschedulable", workspace, `"phase":"Scheduling",` + conditions("WorkspaceScheduled=False Unschedulable 02 Error"), "Unhealthy Unschedulable 03-02"},
	{"initializing", workspace, `"phase":"Initializing",` + conditions("WorkspaceInitialized=False InitializerExists 02 Info"), "Progressing InitializerExists 03-02"},
	{"unavailable", workspace, `"phase":"Unavailable"`, "Unhealthy Unavailable"},
	{"not looked at", workspace, "", "Progressing Scheduling 01-01"},
	{"initializing", logicalCluster, `"phase":"Initializing"`, "Progressing Initializing 01-01"},
	{"waiting for its bindings", logicalCluster, `"phase":"Initializing","initializers":["root:own","system:apibindings"],` + conditions("APIBindingsInitialized=False WaitingOnAPIBindings 02 Info"), "Progressing WaitingOnAPIBindings 03-02"},
	{"cannot make its bindings", logicalCluster, `"phase":"Initializing","initializers":["system:apibindings"],` + conditions("APIBindingsInitialized=False APIBindingErrors 02 Error"), "Unhealthy APIBindingErrors 03-02"},
	{"past its bindings", logicalCluster, `"phase":"Initializing","initializers":["root:own"],` + conditions("APIBindingsInitialized=False APIBindingErrors 02 Error", "WorkspaceInitialized=False InitializerExists 03 Info"), "Progressing InitializerExists 03-03"},
	{"once waited for its bindings", logicalCluster, `"phase":"Ready",` + conditions("APIBindingsInitialized=False WaitingOnAPIBindings 02 Info", "WorkspaceInitialized=True A 03"), "Healthy 03-03"},
	{"once failed to make its bindings", logicalCluster, `"phase":"Ready",` + conditions("APIBindingsInitialized=False APIBindingErrors 02 Error", "WorkspaceInitialized=True A 03"), "Healthy 03-03"},
	{"cannot keep its bindings", logicalCluster, `"phase":"Ready",` + conditions("APIBindingsReconciled=False APIBindingErrors 02 Error"), "Unhealthy APIBindingErrors 03-02"},

	{"no failure", "v1 Namespace", `"phase":"Active",` + conditions("NamespaceDeletionDiscoveryFailure=False ResourcesDiscovered 02"), "Healthy 03-02"},
	{"a failure", "v1 Namespace", conditions("NamespaceDeletionContentFailure=True Stuck 02"), "Unhealthy Stuck 03-02"},
	{"only stored", deployment, "", "Healthy 01-01"},
	{"rolled out", deployment, `"replicas":3,"updatedReplicas":3,"availableReplicas":3,` + conditions("Available=True A 02"), "Healthy 03-02"},
	{"rolling out", deployment, `"replicas":4,"updatedReplicas":1,"availableReplicas":3,` + conditions("Available=True A 02"), "Progressing ReplicasNotReady"},
	{"timed out", deployment, conditions("Available=True A 01", "Progressing=False ProgressDeadlineExceeded 02"), "Unhealthy ProgressDeadlineExceeded 03-02"},
	{"starting", "apps/v1 StatefulSet", `"replicas":3,"readyReplicas":2`, "Progressing ReplicasNotReady"},
	{"on every node", "apps/v1 DaemonSet", `"desiredNumberScheduled":5,"numberAvailable":5`, "Healthy 01-01"},
	{"failed", "batch/v1 Job", conditions("Failed=True BackoffLimitExceeded 02"), "Unhealthy BackoffLimitExceeded 03-02"},
	{"completed", pod, `"phase":"Succeeded",` + conditions("Ready=False PodCompleted 02"), "Healthy 03-02"},
	{"starting", pod, `"phase":"Pending",` + conditions("Ready=False ContainersNotReady 02"), "Progressing ContainersNotReady 03-02"},
	{"unschedulable", pod, `"phase":"Pending",` + conditions("PodScheduled=False Unschedulable 02"), "Unhealthy Unschedulable 03-02"},
	{"evicted", pod, `"phase":"Failed","reason":"Evicted"`, "Unhealthy Evicted"},
	{"crashing", pod, `"phase":"Running","containerStatuses":[{},{"state":{"waiting":{"reason":"CrashLoopBackOff"}}}],` + conditions("Ready=False A 02"), "Unhealthy CrashLoopBackOff 03-02"},
	{"silent", "v1 Node", conditions("MemoryPressure=False A 01", "Ready=Unknown NodeStatusUnknown 02"), "Unhealthy NodeStatusUnknown 03-02"},
	{"unbound", "v1 PersistentVolumeClaim", `"phase":"Pending"`, "Progressing Pending 01-01"},
	{"a clash of names", "apiextensions.k8s.io/v1 CustomResourceDefinition", conditions("NamesAccepted=False KindConflict 02"), "Unhealthy KindConflict 03-02"},
	{"pending", "gateway.networking.k8s.io/v1 Gateway", conditions("Accepted=Unknown Pending 02"), "Progressing Pending 03-02"},
	{"no backend", "gateway.networking.k8s.io/v1 HTTPRoute", `"parents":[{` + conditions("Accepted=True A 01", "ResolvedRefs=False BackendNotFound 02") + "}]", "Unhealthy BackendNotFound 03-02"},
}

func object(kind, metadata, status string) []byte {
	version, kind, _ := strings.Cut(cmp.Or(kind, "example.io/v1 Widget"), " ")
	return fmt.Appendf(nil, `{"apiVersion":%q,"kind":%q,"metadata":{%s"generation":2,"creationTimestamp":"2026-01-01T00:00:00Z"},"spec":{"replicas":3},"status":{%s}}`,
		version, kind, metadata, status)
}

func describe(status health.Status) string {
	text := string(status.State) + " " + status.Reason
	if !status.Since.IsZero() {
		text += status.Since.Format(" 01-02")
	}
	return strings.Join(strings.Fields(text), " ")
}

func TestHealthHasAReasonAndATime(t *testing.T) {
	for _, test := range cases {
		if got := describe(health.Of(object(test.kind, "", test.status))); got != test.want {
			t.Errorf("%s %s: got %q, want %q", test.kind, test.name, got, test.want)
		}
		if got := describe(health.Of(object(test.kind, `"deletionTimestamp":"2026-04-05T00:00:00Z",`, test.status))); got != "Terminating Deleting 04-05" {
			t.Errorf("%s %s, being deleted: got %q", test.kind, test.name, got)
		}
	}
}

func FuzzAnyObjectHasAHealth(f *testing.F) {
	for _, test := range cases {
		f.Add(object(test.kind, "", test.status))
	}
	f.Add(object("", "", conditions("Ready=False x"+strings.Repeat("é", 200))))
	f.Fuzz(func(t *testing.T, json []byte) {
		status := health.Of(json)
		if !slices.Contains(health.States, status.State) || len(status.Reason) > 256 || utf8.Valid(json) && !utf8.ValidString(status.Reason) ||
			status.State == health.Healthy && status.Reason != "" {
			t.Fatalf("%s has the health %+v", json, status)
		}
	})
}
