package e2e

import (
	"fmt"
	"net"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/client-go/rest"

	"github.com/kcpedia/kcpedia/test/env"
	"github.com/kcpedia/kcpedia/test/env/stack"
)

const chartTokenPath = "/var/run/secrets/kubernetes.io/serviceaccount"

// chartPod does a kubelet's work for one pod of a Deployment. With no container,
// paths get a prefix, the process binds only its own loopback address, and the
// ServiceAccount's token comes in a kubeconfig.
type chartPod struct {
	release   *chartRelease
	pod       *corev1.Pod
	container corev1.Container
	ip, root  string
	process   *env.Process
}

// startPod has the cluster admit a pod, runs it, and waits for its liveness probe.
func (r *chartRelease) startPod(t *testing.T, deployment, ip string) *chartPod {
	t.Helper()
	d, err := r.client.AppsV1().Deployments(r.namespace).Get(t.Context(), deployment, metav1.GetOptions{})
	mustSucceed(t, err)
	pod := &corev1.Pod{ObjectMeta: d.Spec.Template.ObjectMeta, Spec: d.Spec.Template.Spec}
	pod.GenerateName = deployment + "-"
	pod, err = r.client.CoreV1().Pods(r.namespace).Create(t.Context(), pod, metav1.CreateOptions{})
	mustSucceed(t, err)

	p := &chartPod{release: r, pod: pod, container: pod.Spec.Containers[0], ip: ip, root: t.TempDir()}
	p.mount(t)
	p.process = &env.Process{
		Name: pod.Name, Path: env.MustBinary(t, path.Base(p.container.Command[0])), Dir: p.root, LogFile: filepath.Join(t.TempDir(), "log"),
	}
	p.process.Args, p.process.Env = p.commandLine(t)
	mustSucceed(t, p.process.Start())
	t.Cleanup(func() { mustSucceed(t, p.process.Kill()) })
	env.LogOnFailure(t, p.process)
	p.waitFor(t, p.container.LivenessProbe)
	return p
}

func (p *chartPod) hasToken() bool {
	return slices.ContainsFunc(p.container.VolumeMounts, func(m corev1.VolumeMount) bool { return m.MountPath == chartTokenPath })
}

func (p *chartPod) commandLine(t *testing.T) (args, environment []string) {
	t.Helper()
	var paths, variables []string
	for _, mount := range p.container.VolumeMounts {
		paths = append(paths, "="+mount.MountPath, "="+p.root+mount.MountPath)
	}
	moved := strings.NewReplacer(append(paths, "-address=:", "-address="+p.ip+":")...)
	for _, variable := range p.container.Env {
		if from := variable.ValueFrom; from != nil {
			variable.Value = string(p.release.secret(t, from.SecretKeyRef.Name)[from.SecretKeyRef.Key])
		}
		environment = append(environment, moved.Replace(variable.Name+"="+variable.Value))
		variables = append(variables, "$("+variable.Name+")", variable.Value)
	}
	for _, arg := range p.container.Args {
		args = append(args, moved.Replace(strings.NewReplacer(variables...).Replace(arg)))
	}
	if p.container.Name == "apiserver" {
		args = append(args, "--bind-address="+p.ip)
	}
	if p.hasToken() {
		args = append(args, "--kubeconfig="+env.MustKubeconfig(t, p.release.serviceAccount(t, p.pod.Namespace, p.pod.Spec.ServiceAccountName)))
	}
	return args, environment
}

// mount brings every volume up to date.
func (p *chartPod) mount(t *testing.T) {
	t.Helper()
	for _, mount := range p.container.VolumeMounts {
		dir := p.root + mount.MountPath
		mustSucceed(t, os.MkdirAll(dir, 0o755))
		source := p.pod.Spec.Volumes[slices.IndexFunc(p.pod.Spec.Volumes, func(v corev1.Volume) bool { return v.Name == mount.Name })].Secret
		if source == nil {
			continue
		}
		files := p.release.secret(t, source.SecretName)
		if source.Items != nil {
			chosen := map[string][]byte{}
			for _, item := range source.Items {
				chosen[item.Path] = files[item.Key]
			}
			files = chosen
		}
		chartSwapFiles(t, dir, files)
	}
}

// chartSwapFiles replaces a volume's files as the kubelet does: each is a link
// through ..data, which moves to a new directory before the old one is removed.
func chartSwapFiles(t *testing.T, dir string, files map[string][]byte) {
	t.Helper()
	data := filepath.Join(dir, "..data")
	old, _ := os.Readlink(data)
	fresh, err := os.MkdirTemp(dir, "..")
	mustSucceed(t, err)
	for name, content := range files {
		mustSucceed(t, os.WriteFile(filepath.Join(fresh, name), content, 0o600))
		if old == "" {
			mustSucceed(t, os.Symlink(filepath.Join("..data", name), filepath.Join(dir, name)))
		}
	}
	mustSucceed(t, os.Symlink(filepath.Base(fresh), data+"_tmp"))
	mustSucceed(t, os.Rename(data+"_tmp", data))
	if old != "" {
		mustSucceed(t, os.RemoveAll(filepath.Join(dir, old)))
	}
}

func (p *chartPod) address(t *testing.T, port intstr.IntOrString) string {
	t.Helper()
	for _, declared := range p.container.Ports {
		if declared.Name == port.StrVal {
			return net.JoinHostPort(p.ip, fmt.Sprint(declared.ContainerPort))
		}
	}
	t.Fatalf("%s has no port named %q", p.pod.Name, port.String())
	return ""
}

// waitFor runs a probe, which like the kubelet's has no credentials and checks no certificate.
func (p *chartPod) waitFor(t *testing.T, probe *corev1.Probe) {
	t.Helper()
	get := probe.HTTPGet
	config := &rest.Config{Host: strings.ToLower(string(get.Scheme)) + "://" + p.address(t, get.Port)}
	config.Insecure = get.Scheme == corev1.URISchemeHTTPS
	mustSucceed(t, p.process.WaitReady(t.Context(), stack.Timeout, env.Answers(config, get.Path)))
}

// behind returns the address at which a Service's named port reaches the pod.
func (p *chartPod) behind(t *testing.T, service *corev1.Service, port string) string {
	t.Helper()
	i := slices.IndexFunc(service.Spec.Ports, func(p corev1.ServicePort) bool { return p.Name == port })
	if i < 0 || !labels.SelectorFromSet(service.Spec.Selector).Matches(labels.Set(p.pod.Labels)) {
		t.Fatalf("the Service %s does not lead from a port %q to %s", service.Name, port, p.pod.Name)
	}
	return p.address(t, service.Spec.Ports[i].TargetPort)
}
