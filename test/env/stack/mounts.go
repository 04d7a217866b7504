package stack

import (
	"k8s.io/client-go/rest"

	"github.com/kcpedia/kcpedia/test/env"
	"github.com/kcpedia/kcpedia/test/env/kcp"
)

// Scope returns a client of an apiserver for /clusters/<scope>.
func Scope(server *rest.Config, scope string) *rest.Config {
	return env.WithPath(server, "/clusters/"+scope)
}

// Proxy returns a client of a host cluster, or of an apiserver, for a scope's aggregated mount.
func Proxy(server *rest.Config, scope string) *rest.Config {
	return env.WithPath(server, "/apis/kcpedia.io/v1alpha1/scopes/"+scope+"/proxy")
}

// Service returns a client of kcp's front-proxy, or of an apiserver, for a scope.
func Service(server *rest.Config, scope string) *rest.Config {
	return env.WithPath(server, "/services/kcpedia/scopes/"+scope)
}

// Filtered returns a client of kcp's front-proxy, or of an apiserver, for the
// filtered view of the slice in a workspace.
func Filtered(server *rest.Config, workspace, slice, scope string) *rest.Config {
	return env.WithPath(server, "/services/filtered-apiexport/"+workspace+"/"+slice+"/clusters/"+scope)
}

// Exported returns a client of kcp's front-proxy, or of an apiserver, for a provider's
// view of the export in a workspace.
func Exported(server *rest.Config, workspace, export, scope string) *rest.Config {
	return env.WithPath(server, "/services/kcpedia/exports/"+workspace+":"+export+"/scopes/"+scope)
}

// HeaderPrefix starts the identity headers that the front-proxy sends to an
// apiserver with --access=kcp. It stands for a secret: older front-proxies pass on
// a client's own X-Remote-Group.
const HeaderPrefix = "X-Kcpedia-7f3a9c-"

// Mappings make kcp's front-proxy send both of kcpedia's prefixes to an apiserver's port.
func Mappings(port int) []kcp.Mapping {
	return []kcp.Mapping{
		{Path: "/services/kcpedia/", Port: port, HeaderPrefix: HeaderPrefix},
		{Path: "/services/filtered-apiexport/", Port: port, HeaderPrefix: HeaderPrefix},
	}
}
