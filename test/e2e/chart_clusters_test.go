package e2e

import (
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/kcpedia/kcpedia/internal/syncer/config"
	"github.com/kcpedia/kcpedia/test/env/chart"
)

func TestChartGivesTheSyncerPlainClustersAndNoKCP(t *testing.T) {
	t.Parallel()
	objects := chart.Render(t, append(chartValues("host", "kcp.secret="), `--set-json=syncer.shards=["k8s:eu","k8s:us","k8s:123"]`, `--set-json=syncer.clusters=[
		{"name":"eu","secret":"fleet","context":"a@b"}, {"name":"us","secret":"fleet","key":"us","resources":["*"],"excludeResources":["events"]}, {"name":"123","secret":"lab"}]`)...)
	pod := chart.Object[appsv1.Deployment](t, objects, "Deployment/kcpedia-syncer").Spec.Template.Spec
	mounted := map[string]corev1.Volume{}
	for _, mount := range pod.Containers[0].VolumeMounts {
		mounted[mount.MountPath] = pod.Volumes[slices.IndexFunc(pod.Volumes, func(v corev1.Volume) bool { return v.Name == mount.Name })]
	}
	const file = "/etc/kcpedia/rules/config.yaml"
	if args := pod.Containers[0].Args; !slices.Contains(args, "--config="+file) || strings.Contains(strings.Join(args, " "), "--kcp") || len(mounted) != 3 {
		t.Fatalf("the syncer has the arguments %q and the volumes %v", args, mounted)
	}
	got, err := config.Parse(file, []byte(chart.Object[corev1.ConfigMap](t, objects, "ConfigMap/"+mounted[path.Dir(file)].ConfigMap.Name).Data[path.Base(file)]))
	mustSucceed(t, err)
	for i, cluster := range got.Clusters {
		got.Clusters[i].Kubeconfig = mounted[path.Dir(cluster.Kubeconfig)].Secret.SecretName + "/" + path.Base(cluster.Kubeconfig)
	}
	if diff := cmp.Diff([]config.Cluster{
		{Name: "eu", Kubeconfig: "fleet/kubeconfig", Context: "a@b"},
		{Name: "us", Kubeconfig: "fleet/us", Resources: []string{"*"}, ExcludeResources: []string{"events"}},
		{Name: "123", Kubeconfig: "lab/kubeconfig"},
	}, got.Clusters); diff != "" {
		t.Errorf("the clusters (-want +got):\n%s", diff)
	}
}
