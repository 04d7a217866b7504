package syncer_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kcpedia/kcpedia/internal/kcp"
	"github.com/kcpedia/kcpedia/internal/syncer"
	"github.com/kcpedia/kcpedia/pkg/storage"
	"github.com/kcpedia/kcpedia/test/env/fakeshard"
	"github.com/kcpedia/kcpedia/test/env/oracle"
)

// providerWorld is a world in which root:provider exports gadgets to near and far.
type providerWorld struct {
	*world
	provider *fakeshard.Workspace
	export   *fakeshard.Export
	// paths holds the path that each cluster is to have, if that is not its name.
	paths map[string]string
}

func simulateProvider(t *testing.T, test func(*testing.T, *providerWorld)) {
	simulate(t, func(t *testing.T, w *world) { test(t, newProviderWorld(w)) })
}

func newProviderWorld(w *world) *providerWorld {
	p := &providerWorld{world: w, provider: w.Root.Create("provider", "root"), paths: map[string]string{}}
	p.export = p.publish("gadgets", gadgets)
	for _, consumer := range []*fakeshard.Workspace{w.near, w.far} {
		consumer.Bind(p.export)
		put(consumer, gadgets, 0, "a", "b")
	}
	return p
}

func (p *providerWorld) publish(name string, offered *fakeshard.Schema) *fakeshard.Export {
	export := &fakeshard.Export{Cluster: p.provider.Cluster, Name: name, Schema: offered}
	p.provider.Publish(export, offered)
	p.provider.SetEndpoints(export, p.Shard("root"), p.beta)
	return export
}

func exports(names ...string) func(*syncer.Config) {
	return func(c *syncer.Config) {
		for _, name := range names {
			c.APIExports = append(c.APIExports, "root:provider:"+name)
		}
	}
}

// endpoint returns the name under which a shard's endpoint is mirrored.
func (p *providerWorld) endpoint(shard string) string {
	return kcp.MirroredExport{Cluster: p.export.Cluster, Name: p.export.Name}.Shard(strings.TrimPrefix(p.Shard(shard).URL(), "https://"))
}

func (p *providerWorld) truth() (objects []oracle.Object) {
	for _, o := range p.Objects(gadgets, fakeshard.APIBindings) {
		cluster := gjson.GetBytes(o.JSON, `metadata.annotations.kcp\.io/cluster`).Str
		if o.Shard, o.Path = p.endpoint(o.Shard), cluster; p.paths[cluster] != "" {
			o.Path = p.paths[cluster]
		}
		if o.Resource.GroupResource() == gadgets.Resource || gjson.GetBytes(o.JSON, "metadata.name").Str == p.export.Name {
			objects = append(objects, oracle.Object(o))
		}
	}
	return objects
}

func (p *providerWorld) equal(ctx context.Context) error {
	resources := []schema.GroupVersionResource{gadgets.Resource.WithVersion("v1"), gadgets.Resource.WithVersion("v2"), kcp.APIBindings.WithVersion("v1alpha1")}
	return oracle.CompareStore(ctx, p.store, resources, storage.Filter{}, p.truth())
}

func (p *providerWorld) converge() {
	p.t.Helper()
	p.eventually(func(ctx context.Context) error { return errors.Join(p.equal(ctx), oracle.Live(ctx, p.store)) })
	if p.since != 0 {
		p.check(oracle.NoFalseDeletion(p.t.Context(), p.store, p.since, p.truth()))
	}
	p.since = p.revision()
}

func (p *providerWorld) mirror() *running {
	p.t.Helper()
	r := p.start(exports("gadgets"))
	p.converge()
	return r
}

func (p *providerWorld) churn() {
	put(p.far, gadgets, int(p.revision()%1000), "a", "c")
	p.far.Delete(gadgets, "default", "b")
}

func (p *providerWorld) awaitShards(want int) {
	p.t.Helper()
	p.eventually(func(ctx context.Context) error {
		statuses, err := p.store.Statuses(ctx)
		return errors.Join(err, is(len(slices.CompactFunc(statuses, func(a, b storage.StreamStatus) bool { return a.Stream.Shard == b.Stream.Shard })), want))
	})
}

func TestAnExportsMirrorFollowsItsSlice(t *testing.T) {
	simulateProvider(t, func(t *testing.T, p *providerWorld) {
		root := p.Shard("root")
		r := p.mirror()
		p.awaitShards(3)
		p.check(is(p.api(p.far.Cluster, gadgets).Export, storage.ExportRef{Workspace: p.provider.Cluster, Name: "gadgets"}))
		own, err := p.get(t.Context(), p.provider, fakeshard.APIResourceSchemas, "", gadgets.Name())
		p.check(err)
		p.check(is(own.Path, "root:provider"))

		gamma, err := p.AddShard("gamma")
		p.check(err)
		late := p.Root.Create("late", "gamma")
		late.Bind(p.export)
		put(late, gadgets, 0, "a")
		p.provider.SetEndpoints(p.export, root, p.beta, gamma)
		p.converge()

		late.Unbind(p.export)
		p.provider.SetEndpoints(p.export, root, p.beta)
		p.awaitShards(3)
		p.converge()
		if _, err := p.get(t.Context(), late, fakeshard.LogicalClusters, "", "cluster"); !errors.Is(err, storage.ErrNotFound) {
			t.Errorf("a workspace with no binding is still known: %v", err)
		}

		// A slice that is made again starts empty.
		p.provider.SetEndpoints(p.export)
		r.stop()
		p.churn()
		p.mirror()
		time.Sleep(time.Minute)
		put(p.near, gadgets, 2, "a")
		p.converge()

		p.provider.Delete(fakeshard.APIExportEndpointSlices, "", "gadgets")
		p.awaitStatus(p.endpoint("beta"), fakeshard.APIBindings, storage.PhaseStale, "create an APIExportEndpointSlice")
		p.provider.SetEndpoints(p.export, root, p.beta)
		p.converge()
	})
}

func TestAnEndpointThatIsDownLosesItsRowsOnlyLongAfterItHasLeftTheSlice(t *testing.T) {
	simulateProvider(t, func(t *testing.T, p *providerWorld) {
		p.mirror()
		p.beta.Stop()
		p.provider.SetEndpoints(p.export, p.Shard("root"))
		time.Sleep(9*time.Minute + 30*time.Second)
		p.awaitStatus(p.endpoint("beta"), gadgets, storage.PhaseStale, "refused")
		p.check(p.equal(t.Context()))
		p.beta.Remove()
		p.awaitShards(2)
		p.converge()
	})
}

func TestAMasked404NeitherDeletesNorCountsAsLive(t *testing.T) {
	for name, resource := range map[string]*fakeshard.Schema{"objects": gadgets, "bindings": fakeshard.APIBindings} {
		t.Run(name, func(t *testing.T) {
			simulateProvider(t, func(t *testing.T, p *providerWorld) {
				r := p.mirror()
				before := p.revision()
				lift, _ := p.beta.Inject(fakeshard.Fault{Resource: resource, Code: http.StatusNotFound})
				// Even an endpoint that has left the slice is not taken for empty.
				p.provider.SetEndpoints(p.export, p.Shard("root"))
				for range 2 {
					p.awaitStatus(p.endpoint("beta"), resource, storage.PhaseStale, "does not serve the resource")
					for range 60 {
						time.Sleep(time.Second)
						if s := p.statuses(t.Context(), p.endpoint("beta"), resource); s[0].Phase == storage.PhaseLive {
							t.Fatalf("the stream is live: %+v", s)
						}
					}
					p.check(errors.Join(p.equal(t.Context()), oracle.NoFalseDeletion(t.Context(), p.store, before, p.truth())))
					r.stop()
					r = p.start(exports("gadgets"))
				}
				p.churn()
				lift()
				p.converge()
			})
		})
	}
}

func TestAWatchThatOnlyLooksOpenIsNotLive(t *testing.T) {
	simulateProvider(t, func(_ *testing.T, p *providerWorld) {
		p.mirror()
		// The open watch ends in good order, so the next resumes with no list.
		lift, _ := p.beta.Inject(fakeshard.Fault{Resource: gadgets, Code: http.StatusNotFound, SparesOpenWatches: true})
		p.awaitStatus(p.endpoint("beta"), gadgets, storage.PhaseStale, "does not serve the resource")
		p.churn()
		lift()
		p.converge()
	})
}

func TestAnExportsMirrorGetsOverFaults(t *testing.T) {
	simulateProvider(t, func(t *testing.T, p *providerWorld) {
		p.other.Bind(p.export)
		p.mirror()
		for _, fault := range []fakeshard.Fault{
			{Code: http.StatusTooManyRequests}, {Code: http.StatusInternalServerError}, {Code: http.StatusForbidden}, {Silent: true}, {Cut: true}, {Body: "{}"},
		} {
			lift, _ := p.beta.Inject(fault)
			p.awaitStatus(p.endpoint("beta"), gadgets, storage.PhaseStale, "")
			p.check(p.equal(t.Context()))
			p.churn()
			p.beta.Compact()
			lift()
			p.converge()
		}

		// New consumers cannot be seen while the wildcard fails, but the known ones can be read.
		p.other.SetInactive(true)
		p.awaitStatus(p.endpoint("beta"), fakeshard.APIBindings, storage.PhaseStale, "")
		p.churn()
		p.eventually(p.equal)
		p.other.SetInactive(false)
		p.converge()

		// The export's workspace is away, and with it all news of shards and schemas.
		p.Shard("root").Stop()
		p.awaitStatus(p.endpoint("beta"), fakeshard.APIBindings, storage.PhaseStale, "the APIExport root:provider:gadgets")
		p.check(p.Shard("root").Start())
		p.churn()
		p.converge()
	})
}

func TestAnExportsMirrorFollowsItsSchemas(t *testing.T) {
	simulateProvider(t, func(t *testing.T, p *providerWorld) {
		p.other.Bind(p.export)
		put(p.other, gadgets, 0, "a")
		p.mirror()
		second := custom("gadgets", "Gadget", "new", "v2", "v1")
		p.provider.Publish(p.export, second)
		p.near.BindAs(p.export, second)
		p.far.BindAs(p.export, second)
		p.converge()
		p.check(is(fmt.Sprint(p.api(p.far.Cluster, gadgets).Schema.Versions, p.api(p.other.Cluster, gadgets).Schema.Versions), "[v2 v1] [v1]"))
		p.other.BindAs(p.export, second)
		p.provider.Delete(fakeshard.APIResourceSchemas, "", gadgets.Name())
		p.converge()

		// The export names a schema that does not exist, and the bindings keep theirs.
		p.provider.Put(fakeshard.APIExports, "", "gadgets", fmt.Sprintf(`"spec":{"latestResourceSchemas":["typo.gadgets.example.io"]},"status":{"identityHash":%q}`, p.export.Identity()))
		time.Sleep(20 * time.Second)
		p.churn()
		p.converge()
	})
}

func TestATenantsPathIsShownUnlessItNamesAnotherKindOfPlace(t *testing.T) {
	simulateProvider(t, func(t *testing.T, p *providerWorld) {
		p.far.StatePath(p.export, "root:far")
		p.paths[p.far.Cluster] = "root:far"
		p.mirror()
		for _, path := range []string{"root:provider", "root", p.near.Cluster, "system:admin", "k8s:eu-1", "root:A b", "root::x", "root:*", strings.Repeat("a:", 3000) + "a", "root:elsewhere"} {
			p.far.StatePath(p.export, "root:far")
			p.paths[p.far.Cluster] = "root:far"
			p.converge()
			p.far.StatePath(p.export, path)
			if delete(p.paths, p.far.Cluster); path == "root:elsewhere" {
				p.paths[p.far.Cluster] = path
			}
			p.converge()
		}
		standIn, err := p.get(t.Context(), p.far, fakeshard.LogicalClusters, "", "cluster")
		p.check(err)
		p.check(is(gjson.GetBytes(standIn.Body, "metadata.annotations."+gjson.Escape(kcp.AnnotationPathUnverified)).Str, "true"))
	})
}

// refusal runs a syncer that must end with an error and change nothing.
func (p *providerWorld) refusal(words string, changes ...func(*syncer.Config)) string {
	p.t.Helper()
	before := p.revision()
	_, ended := p.runToEnd(changes...)
	err := <-ended
	if !strings.Contains(fmt.Sprint(err), words) || p.revision() != before {
		p.t.Fatalf("got %v and the revision %d, want %q and %d", err, p.revision(), words, before)
	}
	return strings.TrimPrefix(regexp.MustCompile(`--adopt-source=\S+`).FindString(err.Error()), "--adopt-source=")
}

func TestADatabaseKeepsItsModeAndItsExports(t *testing.T) {
	simulateProvider(t, func(t *testing.T, p *providerWorld) {
		sprockets := custom("sprockets", "Sprocket", "", "v1")
		p.far.Bind(p.publish("sprockets", sprockets))
		put(p.far, sprockets, 0, "a")
		// The binding of sprockets states no path, and must not take this one away.
		p.far.StatePath(p.export, "root:far")
		p.paths[p.far.Cluster] = "root:far"
		p.mirror().stop()
		p.refusal("cannot hold a whole kcp")
		p.refusal("has no APIExport named gagdets: it has [gadgets sprockets]", exports("gagdets"))
		p.refusal("which --api-export does not name", exports("sprockets"))
		p.refusal("name it once", exports("gadgets"), func(c *syncer.Config) { c.APIExports = append(c.APIExports, p.provider.Cluster+":gadgets") })

		// Adding an export needs no flag, and ends a syncer that would remove it.
		old, ended := p.runToEnd(exports("gadgets"))
		p.eventually(func(context.Context) error { return is(old.Progress().Synced, true) })
		both := p.start(exports("gadgets", "sprockets"))
		p.check(is(errors.Is(<-ended, syncer.ErrWrongSource), true))
		sprocket := func(ctx context.Context) error {
			_, err := p.get(ctx, p.far, sprockets, "default", "a")
			return err
		}
		p.eventually(sprocket)
		p.eventually(func(ctx context.Context) error {
			o, err := p.get(ctx, p.far, gadgets, "default", "a")
			if err != nil {
				return err
			}
			return is(o.Path, "root:far")
		})
		both.stop()

		p.start(exports("gadgets"), adopting(p.refusal("[root:provider:sprockets]", exports("gadgets"))))
		p.awaitShards(3)
		p.converge()
		p.check(is(errors.Is(sprocket(t.Context()), storage.ErrNotFound), true))
		_, err := p.get(t.Context(), p.far, fakeshard.LogicalClusters, "", "cluster")
		p.check(err)
	})
}

func TestAWholeKCPsDatabaseIsNeverAnExports(t *testing.T) {
	for name, recorded := range map[string]bool{"recorded": true, "of v0.1.0": false} {
		t.Run(name, func(t *testing.T) {
			simulateProvider(t, func(_ *testing.T, p *providerWorld) {
				p.synced(func(c *syncer.Config) {
					if !recorded {
						c.Store = unrecorded{p.store}
					}
				}).stop()
				p.refusal("mirrors a whole kcp", exports("gadgets"))
			})
		})
	}
}

func TestAnExportThatIsReplacedIsNotMirrored(t *testing.T) {
	simulateProvider(t, func(t *testing.T, p *providerWorld) {
		_, ended := p.runToEnd(exports("gadgets"))
		p.converge()
		p.provider.Put(fakeshard.APIExports, "", "gadgets", `"status":{"identityHash":"another"}`)
		p.check(is(strings.Contains(fmt.Sprint(<-ended), "has been replaced"), true))
		p.refusal("another APIExport that was called root:provider:gadgets", exports("gadgets"))
		p.check(p.equal(t.Context()))
	})
}

func TestABadExportIsNamed(t *testing.T) {
	for _, value := range []string{"", "widgets", "root:", ":widgets", "root::widgets", "root:*:widgets", "root:a/b", "Root:widgets"} {
		options := syncer.NewOptions()
		options.APIExports = []string{"root:widgets.example.io", value}
		if err := options.Validate(); err == nil || !strings.HasPrefix(err.Error(), fmt.Sprintf("--api-export: %q", value)) {
			t.Errorf("%q: got %v", value, err)
		}
	}
}
