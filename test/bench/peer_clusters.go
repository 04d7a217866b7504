package main

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"

	"github.com/kcpedia/kcpedia/pkg/storage"
	"github.com/kcpedia/kcpedia/test/env"
	"github.com/kcpedia/kcpedia/test/env/pki"
)

// sameClusters is compare with kcpedia fed from the plain clusters that Clusterpedia reads, and from no kcp.
func (b *bench) sameClusters(ctx context.Context) (err error) {
	f, err := b.newFleet(ctx, 1, 10, b.objects/10)
	if err != nil {
		return err
	}
	defer closing(&err, f)
	if err := f.usePlainClusters(); err != nil {
		return err
	}
	if err := f.load(ctx); err != nil {
		return err
	}
	peer, err := b.commonPeer(ctx, f.widgets)
	if err != nil {
		return err
	}
	s, err := f.serveWhen(ctx, func(reader *rest.Config) func(context.Context) error {
		return env.Answers(reader, widgetsPath+"?limit=1")
	})
	if err != nil {
		return err
	}
	c, err := b.newComparison(f, s, (*server).Admin, peer.client)
	if err != nil {
		return err
	}
	questions, err := c.questions(ctx)
	if err != nil {
		return err
	}

	t := b.table(fmt.Sprintf("%d objects in 10 plain clusters, the same for both", f.len()), "Work", "kcpedia", "Clusterpedia", "Times faster")
	t.syncRows(f, peer)
	for _, question := range questions {
		question.unread = sequence{}
		question.ours.path = strings.Replace(question.ours.path, "/clusters/", "/clusters/"+storage.PlainCluster(""), 1)
		if err := c.ask(ctx, t, question); err != nil {
			return err
		}
	}
	t.memoryRows(f, s, peer)
	return nil
}

// usePlainClusters has the fleet's syncer read its widgets from plain clusters.
func (f *fleet) usePlainClusters() error {
	ca := pki.NewCA("clusters")
	source, err := startPlainClusters(f.widgets, ca)
	if err != nil {
		return err
	}
	f.closers = append(f.closers, source)
	all := clientcmdapi.NewConfig()
	for _, name := range f.clusters {
		one := env.Kubeconfig(name, env.TokenConfig(source.url+"/"+name, ca, "none"))
		all.Contexts[name], all.Clusters[name], all.AuthInfos[name] = one.Contexts[name], one.Clusters[name], one.AuthInfos[name]
	}
	file := filepath.Join(f.dir, "clusters.kubeconfig")
	f.syncerFlags = []string{"--kcp-kubeconfig=", "--cluster-kubeconfig=" + file}
	return clientcmd.WriteToFile(*all, file)
}
