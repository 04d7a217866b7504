// Informer prints every change to a resource, in all the workspaces of a scope.
//
//	go run ./examples/informer --kubeconfig kcpedia.kubeconfig --resource apibindings.v1alpha1.apis.kcp.io
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/dynamic/dynamicinformer"
	"k8s.io/client-go/tools/cache"
	"k8s.io/client-go/tools/clientcmd"
)

func main() {
	kubeconfig := flag.String("kubeconfig", os.Getenv("KUBECONFIG"), "a kubeconfig for kcpedia")
	resource := flag.String("resource", "apibindings.v1alpha1.apis.kcp.io", "what to watch, as resource.version.group")
	flag.Parse()
	if err := run(*kubeconfig, *resource); err != nil {
		log.Fatal(err)
	}
}

func run(kubeconfig, resourceName string) error {
	resource, _ := schema.ParseResourceArg(resourceName)
	if resource == nil {
		return fmt.Errorf("--resource %q is not of the form resource.version.group", resourceName)
	}
	config, err := clientcmd.BuildConfigFromFlags("", kubeconfig)
	if err != nil {
		return err
	}
	client, err := dynamic.NewForConfig(config)
	if err != nil {
		return err
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	return follow(ctx, client, *resource)
}

func follow(ctx context.Context, client dynamic.Interface, resource schema.GroupVersionResource) error {
	// An informer keys objects by namespace and name, so names must differ
	// between workspaces.
	qualify := func(options *metav1.ListOptions) {
		options.LabelSelector = "search.kcpedia.io/qualify-names=true"
	}
	informer := dynamicinformer.NewFilteredDynamicInformer(client, resource, metav1.NamespaceAll, 0, nil, qualify).Informer()
	_, err := informer.AddEventHandler(cache.ResourceEventHandlerFuncs{
		AddFunc:    func(object any) { show("added", object) },
		UpdateFunc: func(_, object any) { show("updated", object) },
		DeleteFunc: func(object any) { show("deleted", object) },
	})
	if err != nil {
		return err
	}
	informer.RunWithContext(ctx)
	return nil
}

func show(what string, item any) {
	// An informer that had to list again reports a deletion in this wrapper.
	if missed, ok := item.(cache.DeletedFinalStateUnknown); ok {
		item = missed.Obj
	}
	if object, ok := item.(metav1.Object); ok {
		fmt.Println(what, object.GetAnnotations()["kcpedia.io/path"], object.GetName())
	}
}
