// Package kubeconfig reads the kubeconfig files that people have, finds the way
// to kcp's root shard in them, and writes contexts that point at kcpedia.
package kubeconfig

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
)

// File is one kubeconfig, or several merged as kubectl merges them.
type File struct {
	*clientcmdapi.Config
	// Source names the files, for messages.
	Source string
}

// Read loads path, which may list several files as KUBECONFIG does. With no path
// it loads KUBECONFIG, or else ~/.kube/config. It never falls back on a pod's
// in-cluster configuration.
func Read(path string) (*File, error) {
	if path == "" {
		path = os.Getenv(clientcmd.RecommendedConfigPathEnvVar)
	}
	if path == "" {
		path = clientcmd.RecommendedHomeFile
	}
	merged, err := (&clientcmd.ClientConfigLoadingRules{Precedence: splitPaths(path)}).Load()
	if err != nil {
		return nil, fmt.Errorf("%s is not a kubeconfig that can be read: %w", path, err)
	}
	if len(merged.Contexts) > 0 {
		return &File{Config: merged, Source: path}, nil
	}
	for _, file := range splitPaths(path) {
		if _, err := os.Stat(file); errors.Is(err, fs.ErrNotExist) {
			return nil, fmt.Errorf("the kubeconfig %s does not exist", file)
		}
	}
	return nil, fmt.Errorf("the kubeconfig %s has no contexts", path)
}

// splitPaths expands ~, which a shell leaves alone in --flag=~/file.
func splitPaths(list string) []string {
	paths := []string{list}
	if _, err := os.Stat(list); err != nil {
		paths = slices.DeleteFunc(filepath.SplitList(list), func(path string) bool { return path == "" })
	}
	for i, path := range paths {
		if rest, ok := strings.CutPrefix(path, "~/"); ok {
			if home, err := os.UserHomeDir(); err == nil {
				paths[i] = filepath.Join(home, rest)
			}
		}
	}
	return paths
}

// ContextName checks that a context exists. The empty name stands for the
// current context, or the only one.
func (f *File) ContextName(name string) (string, error) {
	names := slices.Sorted(maps.Keys(f.Contexts))
	if name == "" {
		name = f.CurrentContext
	}
	switch {
	case f.Contexts[name] != nil:
		return name, nil
	case name != "":
		return "", fmt.Errorf("the kubeconfig %s has no context %q: it has %s", f.Source, name, strings.Join(names, ", "))
	case len(names) == 1:
		return names[0], nil
	default:
		return "", fmt.Errorf("the kubeconfig %s has no current context: name one of %s", f.Source, strings.Join(names, ", "))
	}
}

// RESTConfig returns the client configuration of a context, as [File.ContextName] finds it.
func (f *File) RESTConfig(context string) (*rest.Config, error) {
	name, err := f.ContextName(context)
	if err != nil {
		return nil, err
	}
	fail := func(err error) (*rest.Config, error) {
		return nil, fmt.Errorf("context %q of the kubeconfig %s: %w", name, f.Source, err)
	}
	entry := f.Contexts[name]
	if f.Clusters[entry.Cluster] == nil {
		return fail(fmt.Errorf("there is no cluster named %q", entry.Cluster))
	}
	if entry.AuthInfo != "" && f.AuthInfos[entry.AuthInfo] == nil {
		return fail(fmt.Errorf("there is no user named %q", entry.AuthInfo))
	}
	config, err := clientcmd.NewNonInteractiveClientConfig(*f.Config, name, &clientcmd.ConfigOverrides{}, nil).ClientConfig()
	if err != nil {
		return fail(err)
	}
	// Certificates and exec plugins are otherwise first looked at by a request.
	if _, err := rest.TransportFor(config); err != nil {
		return fail(err)
	}
	return config, nil
}

// BaseURL returns a server's URL without a trailing slash or a /clusters/ suffix.
func BaseURL(server string) (string, error) {
	server = strings.TrimSpace(server)
	if !strings.Contains(server, "://") {
		server = "https://" + server
	}
	parsed, err := url.Parse(server)
	if err != nil || parsed.Host == "" || (parsed.Scheme != "https" && parsed.Scheme != "http") {
		return "", errors.New("the server is not a URL of the form https://host:port")
	}
	path, _, _ := strings.Cut(parsed.Path+"/", "/clusters/")
	return (&url.URL{Scheme: parsed.Scheme, Host: parsed.Host, Path: strings.TrimRight(path, "/")}).String(), nil
}
