package pedia

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"path"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/tidwall/gjson"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kcpedia/kcpedia/internal/health"
	"github.com/kcpedia/kcpedia/internal/reference"
	"github.com/kcpedia/kcpedia/pkg/storage"
)

var relations = resource{GroupVersionResource: allKinds.GroupVersion().WithResource("relations"), kind: "Relation"}

// A tree is drawn once all its edges are read, so their number is bounded.
const defaultTreeLimit, defaultTreeChunk = 200_000, 10_000

// workloadDepth leads from a tenant's object through its copy, what an operator makes of that, a
// Deployment and a ReplicaSet to the pods, or back.
const workloadDepth = 6

// treeCommand is one run of tree.
type treeCommand struct {
	*session
	output       *outputFlags
	dependencies bool
	depth, width int
	// deepens says that --depth was not given.
	deepens bool
	at      string
}

func newTreeCommand(s *session) *cobra.Command {
	command := &cobra.Command{
		Use:   "tree RESOURCE [WORKSPACE~]NAME",
		Short: "Show what depends on an object, or what it depends on",
		Long: `Show what depends on an object, or what it depends on, with the health of each.

Of many objects of one resource, the least healthy are shown and the rest are summed up.
A format other than a table prints the edges themselves.`,
		Example: `  kubectl pedia tree apiexport root:providers~widgets.example.io
  kubectl pedia tree gateway root:acme:shop~public -n infra
  kubectl pedia tree widget root:acme:shop~cart --dependencies`,
		Args:              needsOneObject,
		ValidArgsFunction: s.completer(completeSubject),
	}
	t := &treeCommand{session: s, output: addOutputFlags(command)}
	flags := command.Flags()
	for _, forObjects := range []string{"sort-by", "show-kind", "show-labels", "label-columns"} {
		flags.Lookup(forObjects).Hidden = true
	}
	t.output.paging = paging{chunk: defaultTreeChunk, limit: defaultTreeLimit}
	flags.Lookup("chunk-size").DefValue = strconv.Itoa(defaultTreeChunk)
	flags.Lookup("limit").DefValue, flags.Lookup("limit").Usage = strconv.Itoa(defaultTreeLimit), "Read only the nearest `N` edges. 0 reads all."
	flags.IntVar(&t.width, "width", 10, "Show `N` objects of one resource below another, and sum up the rest. 0 shows all.")
	putInSection(flags, sectionOutput)
	flags.StringVar(&t.at, "at", "", "Read the state at a past `TIME`, such as 2h or 2026-03-10T12:00:00Z.")
	putInSection(flags, sectionPlace)
	flags.BoolVar(&t.dependencies, "dependencies", false, "Show what the object depends on, and not what depends on it.")
	flags.IntVar(&t.depth, "depth", 3, "Follow references `N` steps, at most 10. The default is 6 from an object that is in a plain cluster or has a copy there.")
	putInSection(flags, sectionFilter)

	command.RunE = func(command *cobra.Command, args []string) error {
		if t.width < 0 {
			return errors.New("--width cannot be negative")
		}
		if err := t.output.check(); err != nil {
			return err
		}
		if err := s.connect(command.Context()); err != nil {
			return err
		}
		args, t.deepens = splitSlash(args), !flags.Changed("depth")
		return s.explainScope(command.Context(), t.run(command.Context(), args[0], args[1]))
	}
	return command
}

// unmirroredTargets are not in discovery by default, but references to them are known.
var unmirroredTargets = []resource{
	{GroupVersionResource: reference.Schemas.WithVersion("v1alpha1"), kind: "APIResourceSchema"},
	{GroupVersionResource: reference.Services.WithVersion("v1"), kind: "Service", namespaced: true},
}

func (t *treeCommand) findRootResource(ctx context.Context, typed string) (resource, error) {
	found, err := t.findResources(ctx, typed)
	for _, r := range unmirroredTargets {
		if word, _, _ := strings.Cut(strings.ToLower(typed), "."); err != nil && strings.TrimSuffix(word, "s")+"s" == r.Resource {
			found, err = []resource{r}, nil
		}
	}
	if err != nil {
		return resource{}, err
	} else if len(found) > 1 || found[0].Group == ownGroup {
		return resource{}, fmt.Errorf("a tree starts from one mirrored resource, which %q is not", typed)
	}
	return found[0], nil
}

func (t *treeCommand) run(ctx context.Context, typed, name string) error {
	r, err := t.findRootResource(ctx, typed)
	if err = cmp.Or(err, checkSegment("name", name)); err != nil {
		return err
	}
	root := treeNode{end: end{Resource: r.GroupResource().String(), Name: name}}
	if r.namespaced {
		if root.Namespace, _, err = t.namespace(); err == nil {
			err = checkSegment("namespace", root.Namespace)
		}
		if err != nil {
			return err
		}
	}
	query := url.Values{}
	if t.at != "" {
		query.Set("at", t.at)
	}
	// An object that cannot be got may still be referred to, if its workspace is known.
	absent := t.getRoot(ctx, path.Join(r.path(root.Namespace), name), query, &root)
	if absent != nil {
		workspace, plain, qualified := strings.Cut(name, "~")
		if !qualified && !strings.Contains(t.mount.scope, "*") {
			workspace, plain = t.mount.scope, name
		} else if !qualified {
			workspace = ""
		}
		if workspace == "" || !apierrors.IsNotFound(absent) && !apierrors.IsForbidden(absent) {
			return absent
		}
		root.Workspace, root.Name = workspace, plain
	}

	query.Set("resource", root.Resource)
	query.Set("workspace", root.Workspace)
	query.Set("namespace", root.Namespace)
	query.Set("name", root.Name)
	query.Set("depth", strconv.Itoa(t.depth))
	if t.dependencies {
		query.Set("direction", "dependencies")
	}
	if t.deepens && (storage.IsPlainCluster(root.Workspace) || !t.dependencies && t.hasCopy(ctx, query)) {
		query.Set("depth", strconv.Itoa(workloadDepth))
	}
	p := newPrinter(t.Out, t.output)
	if err := p.begin(relations, false); err != nil {
		return err
	}
	drawn, read := newTree(root, t.dependencies), p.printPage
	if p.table {
		read = drawn.addPage
	}
	meta, err := t.client.list(ctx, relations.path(""), query, acceptJSON, t.output.paging, read)
	if err == nil && p.table {
		if len(drawn.below) == 0 && absent != nil {
			return absent
		}
		err = p.printTable(drawn.table(t.width, p.wide), "")
	}
	if err != nil {
		return err
	}
	return errors.Join(p.finish(), p.noteCut(t.ErrOut, meta))
}

// hasCopy looks at the first of the root's own dependents. The request that follows reports any failure.
func (t *treeCommand) hasCopy(ctx context.Context, query url.Values) bool {
	nearest := maps.Clone(query)
	nearest.Set("depth", "1")
	nearest.Set("limit", "500")
	body, _ := t.client.quiet().get(ctx, relations.path(""), nearest, acceptJSON)
	return gjson.GetBytes(body, `items.#(type=="`+reference.CopyOf+`")`).Exists()
}

// getRoot fills in an object's workspace, plain name and health.
func (t *treeCommand) getRoot(ctx context.Context, objectPath string, query url.Values, root *treeNode) error {
	body, err := t.client.quiet().get(ctx, objectPath, query, acceptJSON)
	if apierrors.IsNotFound(err) {
		// The server's own words for a resource that it does not serve name neither.
		return apierrors.NewNotFound(root.groupResource(), root.Name)
	} else if err != nil {
		return err
	}
	var object metav1.PartialObjectMetadata
	if err := json.Unmarshal(body, &object); err != nil {
		return fmt.Errorf("read the server's object: %w", err)
	}
	status := health.Of(body)
	root.Workspace, root.health = object.Annotations[storage.AnnotationPath], &nodeHealth{string(status.State), status.Reason}
	root.Name = strings.TrimPrefix(object.Name, object.Annotations[storage.AnnotationCluster]+"~")
	return nil
}
