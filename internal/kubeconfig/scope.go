package kubeconfig

import (
	"fmt"
	"net/url"
	"strings"

	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
)

// Mount is a way to reach kcpedia: the path below a server's URL, with %s for the scope.
type Mount string

// The mounts that a context can point at.
const (
	// Direct is for a server that is kcpedia itself.
	Direct Mount = "/clusters/%s"
	// Aggregated is for a host cluster that has kcpedia's APIServices.
	Aggregated Mount = "/apis/kcpedia.io/v1alpha1/scopes/%s/proxy"
	// FrontProxy is for kcp's front-proxy, with a mapping for kcpedia.
	FrontProxy Mount = "/services/kcpedia/scopes/%s"
)

// These start the mounts of providers' views.
const (
	exportsPrefix = "/services/kcpedia/exports/"
	slicesPrefix  = "/services/kcpedia/slices/"
)

// Export returns the mount of a provider's view of an export, given as <workspace>:<export>.
// It suits both kcpedia itself and kcp's front-proxy.
func Export(export string) Mount { return view(exportsPrefix, export) }

// Slice is [Export] for the filtered view of a slice, given as <workspace>:<slice>.
func Slice(slice string) Mount { return view(slicesPrefix, slice) }

func view(prefix, name string) Mount {
	return Mount(prefix + strings.ReplaceAll(url.PathEscape(name), "%", "%%") + "/scopes/%s")
}

// Qualified returns the same mount with every name as <cluster>~<name>.
func (m Mount) Qualified() Mount { return m + "/qualified" }

// URL returns the address of a scope. A mount that server already ends with is replaced.
func (m Mount) URL(server, scope string) (string, error) {
	base, err := BaseURL(server)
	if err != nil {
		return "", err
	}
	for _, mount := range []Mount{Aggregated, FrontProxy, exportsPrefix, slicesPrefix, "/services/apiexport/", "/services/filtered-apiexport/"} {
		prefix, _, _ := strings.Cut(string(mount), "%s")
		base, _, _ = strings.Cut(base, prefix)
	}
	return strings.TrimSuffix(base, "/qualified") + fmt.Sprintf(string(m), scope), nil
}

// Derive returns a kubeconfig whose only context, name, is another context with a
// different server. Files that it refers to keep their absolute paths.
func (f *File) Derive(from, name, server string) *clientcmdapi.Config {
	context := f.Contexts[from].DeepCopy()
	cluster := f.Clusters[context.Cluster].DeepCopy()
	cluster.Server, cluster.LocationOfOrigin = server, ""
	context.Cluster, context.LocationOfOrigin = name, ""

	derived := clientcmdapi.NewConfig()
	derived.CurrentContext = name
	derived.Contexts[name], derived.Clusters[name] = context, cluster
	if user := f.AuthInfos[context.AuthInfo]; user != nil {
		derived.AuthInfos[context.AuthInfo] = user.DeepCopy()
	}
	return derived
}
