package kubeconfig

import "k8s.io/client-go/rest"

// LoadProvider returns the configuration of an API provider, who reaches kcp through its
// front-proxy. Its Host has no /clusters/ suffix. Unlike [LoadKCP], it asks kcp nothing
// and tries no other context than the one named, or else the current one.
func LoadProvider(path, context string) (*rest.Config, error) {
	file, err := Read(path)
	if err != nil {
		return nil, err
	}
	chosen, err := file.candidate(context)
	return chosen.config, err
}
