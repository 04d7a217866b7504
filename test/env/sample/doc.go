// Package sample is the demo's data: two organisations and a provider, with the
// healthy and the broken things that an operator would look for.
//
// Workspaces, and the shard of each (on a single kcp, all are on root):
//
//	root:providers           root
//	root:acme                root
//	root:acme:shop           root
//	root:acme:shop:staging   beta
//	root:acme:payments       beta
//	root:globex              beta
//	root:globex:shop         beta
//	root:globex:research     root
//
// root:providers has three APIExports, each with one resource:
//
//	widgets.example.io   example.io/v1alpha1 Widget, namespaced, short name wg,
//	                     category example, columns Color, Size, Ready and Age
//	routes.example.io    example.io/v1alpha1 Route, namespaced, short name rt,
//	                     category example, columns Host, Gateway and Age;
//	                     the export claims configmaps
//	filteredvw.kcp.io    filteredvw.kcp.io/v1alpha1 FilteredAPIExportEndpointSlice
//
// The 11 APIBindings are named after their exports. Those that kcp itself makes
// in each workspace come on top.
//
//	root:providers           filteredvw.kcp.io
//	root:acme:shop           widgets, routes (claim accepted)
//	root:acme:shop:staging   widgets
//	root:acme:payments       widgets, routes (claim unanswered)
//	root:globex:shop         widgets, routes (claim accepted), filteredvw.kcp.io
//	root:globex:research     widgets, legacy.example.io (names a missing export in root)
//
// On kcp v0.26 that last binding keeps any new one in its workspace from binding.
//
// The 9 Widgets:
//
//	workspace                namespace/name       labels                     color  size  Ready
//	root:acme:shop           default/storefront   app=shop,tier=frontend     blue   3     True
//	root:acme:shop           default/cart         app=shop,tier=backend      green  2     True
//	root:acme:shop:staging   default/storefront   app=shop,tier=frontend     blue   1     False
//	root:acme:payments       default/checkout     app=shop,tier=backend      red    5     True
//	root:acme:payments       billing/ledger       app=billing,tier=backend   green  10    True
//	root:globex:shop         default/storefront   app=shop,tier=frontend     red    4     True
//	root:globex:shop         default/catalog      app=shop,tier=backend      blue   2     False
//	root:globex:research     default/prototype    app=lab                    green  1     (none)
//	root:globex:research     default/retired      app=lab                    red    1     (none)
//
// default/retired is stuck deleting on the finalizer example.io/archive.
//
// Those with a Ready condition also have spec.region, spec.storage and
// status.observedGeneration. Only billing/ledger's is behind its generation.
//
// The 3 Routes, all in the namespace default:
//
//	workspace            name         labels     spec.parentRefs[].name
//	root:acme:shop       cart         app=shop   public, internal
//	root:acme:payments   checkout     app=shop   internal
//	root:globex:shop     storefront   app=shop   public
//
// In root:acme:shop, the Widget storefront owns the Widget cart, which owns the
// Route cart.
//
// The 4 FilteredAPIExportEndpointSlices all name an export in root:providers:
//
//	workspace          name           labels           export                        selector
//	root:providers     shop-widgets   env=production   widgets.example.io            app=shop
//	root:providers     all-routes     env=production   routes.example.io             (all)
//	root:providers     old-gadgets    env=staging      gadgets.example.io (missing)  app=shop
//	root:globex:shop   lab-widgets    env=staging      widgets.example.io            app in (lab)
//
// Their condition APIExportValid is False for old-gadgets and True for the rest.
//
// The user alice may enter root:acme:shop and root:acme:payments, and read the
// Widgets and Routes there. The user priya may enter root:providers, and read the
// content of the export routes.example.io.
package sample
