package clusters

import (
	"errors"
	"fmt"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"k8s.io/client-go/rest"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"

	"github.com/kcpedia/kcpedia/internal/kubeconfig"
	"github.com/kcpedia/kcpedia/internal/syncer/config"
	"github.com/kcpedia/kcpedia/internal/version"
)

// FromContexts returns a cluster for each of the contexts, given as context or
// name=context, or with none for every context of the kubeconfigs.
func FromContexts(kubeconfigs, contexts []string) ([]config.Cluster, error) {
	var all []config.Cluster
	var errs []error
	for _, path := range kubeconfigs {
		if path == "" {
			// The kubeconfig that kubectl uses is never mirrored unasked.
			errs = append(errs, errors.New("--cluster-kubeconfig is empty: name a file"))
		} else if file, err := kubeconfig.Read(path); err != nil {
			errs = append(errs, fmt.Errorf("--cluster-kubeconfig: %w", err))
		} else {
			for _, context := range slices.Sorted(maps.Keys(file.Contexts)) {
				all = append(all, config.Cluster{Name: nameOf(context), Kubeconfig: path, Context: context})
			}
		}
	}
	switch {
	case len(errs) > 0 || len(contexts) == 0:
		return all, errors.Join(errs...)
	case len(kubeconfigs) == 0:
		return nil, errors.New("--cluster-contexts needs --cluster-kubeconfig")
	}
	var chosen []config.Cluster
	for _, text := range contexts {
		cluster, err := choose(all, strings.TrimSpace(text))
		if err != nil {
			errs = append(errs, fmt.Errorf("--cluster-contexts: %w", err))
		} else if !slices.ContainsFunc(chosen, func(c config.Cluster) bool { return c.Name == cluster.Name && c.Context == cluster.Context }) {
			chosen = append(chosen, cluster)
		}
	}
	return chosen, errors.Join(errs...)
}

func choose(all []config.Cluster, text string) (config.Cluster, error) {
	named := func(context string) []config.Cluster {
		return slices.DeleteFunc(slices.Clone(all), func(c config.Cluster) bool { return c.Context != context })
	}
	found := named(text)
	if name, context, renamed := strings.Cut(text, "="); renamed && len(found) == 0 {
		if text, found = context, named(context); len(found) > 0 {
			found[0].Name = name
		}
	}
	switch len(found) {
	case 0:
		var known []string
		for _, c := range all {
			known = append(known, c.Context)
		}
		return config.Cluster{}, fmt.Errorf("there is no context %.300q: --cluster-kubeconfig has %.1000s", text, strings.Join(known, ", "))
	case 1:
		return found[0], nil
	}
	return config.Cluster{}, fmt.Errorf("both %s and %s have the context %q: list the clusters in --config instead", found[0].Kubeconfig, found[1].Kubeconfig, text)
}

var notInName = regexp.MustCompile(`[^a-z0-9-]+`)

// nameOf makes a cluster's name of a context's, or of its last part if it is an ARN.
func nameOf(context string) string {
	if strings.HasPrefix(context, "arn:") {
		context = context[strings.LastIndexByte(context, '/')+1:]
	}
	return strings.Trim(notInName.ReplaceAllString(strings.ToLower(context), "-"), "-")
}

// Check reports every cluster whose name or kubeconfig cannot work. It connects to
// nothing, and runs no exec plugin.
func Check(clusters []config.Cluster) error {
	if len(clusters) > config.MaxClusters {
		return fmt.Errorf("%d plain clusters are too many: the limit is %d", len(clusters), config.MaxClusters)
	}
	var errs []error
	seen, files := map[string]config.Cluster{}, kubeconfigs{}
	for _, c := range clusters {
		const rename = "choose names with --cluster-contexts=NAME=CONTEXT, or in --config"
		if earlier, taken := seen[c.Name]; taken {
			errs = append(errs, fmt.Errorf("two clusters have the name %s, from %s and %s: %s", c.Name, describe(earlier), describe(c), rename))
		} else if !config.ValidName(c.Name) {
			errs = append(errs, fmt.Errorf("%.100q, from %s, is not a cluster's name (%s): %s", c.Name, describe(c), config.NameRule, rename))
		} else if _, err := files.load(c); err != nil {
			errs = append(errs, err)
		}
		seen[c.Name] = c
	}
	return errors.Join(errs...)
}

func describe(c config.Cluster) string {
	if c.Context == "" {
		return c.Kubeconfig
	}
	return fmt.Sprintf("the context %.100q of %s", c.Context, c.Kubeconfig)
}

// kubeconfigs reads each file once, however many contexts it has.
type kubeconfigs map[string]*kubeconfig.File

// load returns a configuration whose Host is a URL with no trailing slash.
func (files kubeconfigs) load(c config.Cluster) (_ *rest.Config, err error) {
	defer func() {
		if err != nil {
			err = fmt.Errorf("cluster %s: %w", c.Name, err)
		}
	}()
	if files[c.Kubeconfig] == nil {
		if files[c.Kubeconfig], err = kubeconfig.Read(c.Kubeconfig); err != nil {
			return nil, err
		}
	}
	loaded, err := files[c.Kubeconfig].RESTConfig(c.Context)
	if err != nil {
		return nil, err
	}
	if loaded.Host = strings.TrimRight(strings.TrimSpace(loaded.Host), "/"); !strings.Contains(loaded.Host, "://") {
		loaded.Host = "https://" + loaded.Host
	}
	if u, err := url.Parse(loaded.Host); err != nil || u.Host == "" || u.User != nil || u.RawQuery+u.Fragment != "" || u.Scheme != "https" && u.Scheme != "http" {
		return nil, fmt.Errorf("the server of %s is not a URL of the form https://host:port", describe(c))
	}
	if plugin := loaded.ExecProvider; plugin != nil {
		if plugin.InteractiveMode == clientcmdapi.AlwaysExecInteractiveMode {
			return nil, fmt.Errorf("the exec plugin of %s needs a terminal, which a syncer does not give it: use credentials that need none", describe(c))
		}
		plugin.StdinUnavailable = true
	}
	loaded.UserAgent = version.UserAgent("syncer")
	return loaded, nil
}
