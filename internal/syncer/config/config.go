// Package config reads the file that --config names.
package config

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/kcpedia/kcpedia/pkg/storage"
)

// The file's apiVersion and kind.
const (
	APIVersion = "kcpedia.io/v1alpha1"
	Kind       = "SyncerConfiguration"
)

// The limits of a file.
const (
	maxFileBytes = 256 << 10
	maxRules     = 100
	// maxItems bounds each list in a rule.
	maxItems     = 100
	maxTextBytes = 1024
	// maxMistakes bounds what one error reports.
	maxMistakes = 20
)

// Configuration is a file that has been checked.
type Configuration struct {
	Clusters []Cluster
	Rules    storage.Rules
}

// Load reads a file, and reports every mistake in it on a line of its own.
func Load(name string) (Configuration, error) {
	file, err := os.Open(name)
	if err != nil {
		return Configuration{}, err
	}
	defer file.Close()
	content, err := io.ReadAll(io.LimitReader(file, maxFileBytes+1))
	if err != nil {
		return Configuration{}, err
	}
	return Parse(name, content)
}

// Parse is [Load] for a file that has been read.
func Parse(name string, content []byte) (Configuration, error) {
	if len(content) > maxFileBytes {
		return Configuration{}, fmt.Errorf("%s is larger than %d KiB", name, maxFileBytes>>10)
	}
	r := &reader{file: name, retentions: map[storage.ResourcePattern]field{}}
	root, err := r.onlyDocument(content)
	if err != nil {
		return Configuration{}, err
	}
	var configuration Configuration
	if top, ok := root.mapping("apiVersion", "kind", "clusters", "rules"); ok {
		top["apiVersion"].mustBe(APIVersion)
		top["kind"].mustBe(Kind)
		configuration.Clusters = r.clusters(top["clusters"])
		for _, rule := range top["rules"].list(maxRules) {
			configuration.Rules = append(configuration.Rules, r.rule(rule))
		}
		r.checkDroppedReferences()
	}
	if err := r.err(); err != nil {
		return Configuration{}, err
	}
	return configuration, nil
}

// onlyDocument skips empty documents, such as the one after a last "---".
func (r *reader) onlyDocument(content []byte) (root field, err error) {
	for decoder := yaml.NewDecoder(bytes.NewReader(content)); ; {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return root, r.syntaxError(err, content)
		}
		next := r.newField("", document.Content[0])
		if next.absent() {
			continue
		}
		if root.node != nil {
			return root, fmt.Errorf("%s:%d: a second document starts here: put all the clusters and rules in one", r.file, next.line)
		}
		root = next
	}
	if root.node == nil {
		return root, fmt.Errorf("%s is empty: it needs apiVersion: %s and kind: %s", r.file, APIVersion, Kind)
	}
	return root, nil
}

// syntaxError adds the likely cause to the parser's words.
func (r *reader) syntaxError(err error, content []byte) error {
	message := strings.TrimPrefix(err.Error(), "yaml: ")
	switch {
	case bytes.Contains(content, []byte("\u00a0")):
		message += ": the file has a no-break space, as text that is copied from a web page can: use an ordinary one"
	case strings.Contains(message, "cannot start any token"), strings.Contains(message, "tab character"):
		message += ": indent with spaces and not tabs, and remove any line of backticks"
	case strings.Contains(message, "did not find expected ',' or"), strings.Contains(message, "alphabetic or numeric"), strings.Contains(message, "unknown anchor"):
		message += ": put a path with brackets, or a resource that starts with *, in double quotes"
	}
	return fmt.Errorf("%s is not valid YAML: %s", r.file, message)
}
