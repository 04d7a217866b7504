package e2e

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kcpedia/kcpedia/test/env/chart"
	"github.com/kcpedia/kcpedia/test/env/pki"
)

// chartValues are helm's arguments for the example of an access mode, with some values set.
func chartValues(access string, set ...string) []string {
	args := []string{"--values=ci/" + access + "-values.yaml"}
	for _, value := range set {
		args = append(args, "--set="+value)
	}
	return args
}

func TestChartPassesLint(t *testing.T) {
	t.Parallel()
	for _, access := range []string{"host", "kcp"} {
		for _, options := range []string{"tls.source=generated", "tls.source=certManager," + chartMonitoring} {
			_, err := chart.Helm(t, "", append([]string{"lint", "--strict", "."}, chartValues(access, options)...)...)
			mustSucceed(t, err)
		}
	}
	for _, deployment := range []string{"helm-chart", "operator"} {
		_, err := chart.Helm(t, "", "lint", "--strict", ".", "--values=../../kcp/"+deployment+"/kcpedia-values.yaml")
		mustSucceed(t, err)
	}
}

func TestChartNamesEveryMistakeInItsValues(t *testing.T) {
	t.Parallel()
	// Each case maps a setting to a part of its message.
	for name, c := range map[string]struct {
		access   string
		mistakes map[string]string
	}{
		"missing": {"host", map[string]string{"access=": "access", "image.repository=": "repository", "database.secret=": "secret"}},
		"malformed": {"host", map[string]string{
			"access=both":         "'host', 'kcp'",
			"apiserver.replica=3": "replica'",
			"apiserver.port=443":  "port",
			"apiserver.disruptionBudget.maxUnavailable=0":  "maxUnavailable",
			"apiserver.extraArgs={--database=sqlite:x}":    "extraArgs",
			"apiserver.resources.limits.memory=1GB":        "1GB",
			"apiserver.tenantVirtualResources={widgets}":   "tenantVirtualResources",
			"authentication.dropGroups={a*b}":              "a*b",
			"kcp.server=http://kcp:6443":                   "http://kcp:6443",
			"database.dsn=postgres://db/kcpedia":           "dsn",
			"image.repository=example.com/kcpedia:v1":      "repository",
			"rbac.fleetReaders[0].kind=ServiceAccount":     "namespace",
			"rbac.scopeReaders.acme.scope=root/acme":       "root/acme",
			"syncer.historyRetention=3w":                   "3w",
			"syncer.apiExports={widgets}":                  "apiExports",
			"syncer.maxConnections=3":                      "maxConnections",
			"syncer.rules[0].dorp=spec":                    "dorp",
			"syncer.indexFields=yes":                       "indexFields",
			"syncer.mirror={Widgets}":                      "Widgets",
			"tls.caBundle=LS0tLS1CRUdJTiBDRVJUSUZJQ0FURQ0": "caBundle",
		}},
		"contradictory for host": {"host", map[string]string{
			"kcp.secret=":                                     "kcp.secret is required",
			"authentication.clientCA.secret=ca":               "only for access=kcp",
			"tls.source=secret":                               "needs tls.secret",
			"tls.extraNames={example.com}":                    "tls.extraNames cannot be added",
			"tls.issuerRef.name=ours":                         "needs tls.source=certManager",
			"apiserver.tenantVirtualResources={a.example.io}": "a host's scope gives all",
			"apiserver.readinessNeedsDatabase=true":           "keeps the cluster from deleting namespaces",
			"apiserver.maxConcurrentSearches=9":               "at most half",
			"monitoring.fleet.enabled=true":                   "monitoring.fleet needs",
			"monitoring.alerts.enabled=true":                  "needs monitoring.serviceMonitor.enabled",
		}},
		"contradictory for kcp": {"kcp", map[string]string{
			"rbac.scopeReaders.acme.scope=root:acme":       "only for access=host",
			"authentication.frontProxy.headerWord.secret=": "exactly one of headerWord.secret and stripsIdentityHeaders",
			"tls.secret=ours":                                         "need tls.source=secret",
			"syncer.apiExports={root:widgets}":                        "the provider's own credentials",
			"kcp.issuerRef.name=ours":                                 "need kcp.server",
			"authentication.frontProxy.anyName=true":                  "exactly one of allowedNames",
			"authentication.userCA.secret=kcp-requestheader-ca":       "could pass as the front-proxy",
			"authentication.oidc.issuerURL=https://login.example.com": "needs both issuerURL and clientID",
			"apiserver.explorerOIDC.clientID=kcp":                     "explorerOIDC needs both",
			"authentication.config.configMap=ours":                    "excludes authentication.oidc",
		}},
		"a kubeconfig that the chart writes": {"kcp", map[string]string{
			"kcp.server=https://kcp:6443":                     "needs kcp.ca.secret",
			"kcp.context=root":                                "for a kubeconfig of your own",
			"authentication.frontProxy.skipVersionCheck=true": "no use with headerWord",
		}},
	} {
		t.Run(name, func(t *testing.T) {
			var settings, messages []string
			for setting, message := range c.mistakes {
				settings, messages = append(settings, setting), append(messages, message)
			}
			output, err := chart.Helm(t, "", append([]string{"template", "kcpedia", "."}, chartValues(c.access, settings...)...)...)
			if err == nil {
				t.Fatal("helm accepted the values")
			}
			wantParts(t, output, messages...)
		})
	}
}

func TestChartPassesOnTheProxysSettings(t *testing.T) {
	t.Parallel()
	objects := chart.Render(t, chartValues("kcp",
		"authentication.dropGroups={a,b*},authentication.passOnGroups={c*},apiserver.tenantVirtualResources={a.example.io,b.example.io}",
		"authentication.oidc.issuerURL=https://login.example.com,authentication.oidc.clientID=kcp,authentication.oidc.usernameClaim=email",
		"authentication.oidc.signingAlgs={RS256,ES256},authentication.oidc.requiredClaims.tenant=acme",
		"apiserver.explorerOIDC.issuerURL=https://login.example.com,apiserver.explorerOIDC.clientID=kcp,apiserver.explorerOIDC.scopes={email,groups}",
	)...)
	args := chart.Object[appsv1.Deployment](t, objects, "Deployment/kcpedia-apiserver").Spec.Template.Spec.Containers[0].Args
	wantParts(t, strings.Join(args, " "), "--authentication-drop-groups=a,b* ", "--authentication-pass-on-groups=c* ",
		"--tenant-virtual-resources=a.example.io,b.example.io ", "--oidc-username-claim=email ", "--oidc-signing-algs=RS256,ES256 ",
		"--oidc-required-claim=tenant=acme ",
		"--explorer-oidc-client-id=kcp --explorer-oidc-issuer-url=https://login.example.com --explorer-oidc-scopes=email,groups")
}

func TestChartPassesOnLimitsAndWhatToMirror(t *testing.T) {
	t.Parallel()
	objects := chart.Render(t, chartValues("kcp",
		"apiserver.maxConnections=40,apiserver.maxConcurrentSearches=12,apiserver.maxWatches=0,apiserver.readinessNeedsDatabase=true",
		"syncer.mirror={+configmaps},syncer.historyRetention=7d,syncer.adoptSources={an-id},syncer.maxConnections=8",
	)...)
	server := chart.Object[appsv1.Deployment](t, objects, "Deployment/kcpedia-apiserver").Spec.Template.Spec.Containers[0]
	wantParts(t, strings.Join(server.Args, " "), "--database-max-connections=40 ", "--max-concurrent-searches=12 ", "--max-watches=0 ",
		"--max-requests-inflight=400 ", "--max-queue-wait=15s ", "--tenant-max-namespaces=20000 ")
	wantText(t, server.ReadinessProbe.HTTPGet.Path, "/readyz/database")
	syncer := chart.Object[appsv1.Deployment](t, objects, "Deployment/kcpedia-syncer").Spec.Template.Spec.Containers[0]
	wantParts(t, strings.Join(syncer.Args, " "), "--resources=+configmaps ", "--history-retention=7d ", "--adopt-source=an-id ", "--database-max-connections=8 ")
}

var chartAPIServices = []string{"v1alpha1.kcpedia.io", "v1alpha1.apis.kcp.io", "v1alpha2.apis.kcp.io", "v1alpha1.filteredvw.kcp.io"}

type chartAPIService struct {
	metav1.ObjectMeta `json:"metadata"`
	Spec              struct {
		CABundle []byte `json:"caBundle"`
	} `json:"spec"`
}

func chartServingSecret(t *testing.T, objects chart.Objects) string {
	t.Helper()
	for _, volume := range chart.Object[appsv1.Deployment](t, objects, "Deployment/kcpedia-apiserver").Spec.Template.Spec.Volumes {
		if volume.Name == "tls" {
			return volume.Secret.SecretName
		}
	}
	return ""
}

func TestChartTakesItsCertificateFromCertManager(t *testing.T) {
	t.Parallel()
	objects := chart.Render(t, chartValues("host", "tls.source=certManager")...)
	for _, name := range chartAPIServices {
		service := chart.Object[chartAPIService](t, objects, "APIService/"+name)
		wantText(t, string(service.Spec.CABundle), "")
		injected := strings.TrimPrefix(service.Annotations["cert-manager.io/inject-ca-from"], "kcpedia/")
		serving := chart.Object[chart.Certificate](t, objects, "Certificate/"+injected).Spec
		wantText(t, serving.SecretName, chartServingSecret(t, objects))
		if !slices.Contains(serving.DNSNames, chartServerName) || objects["Issuer/"+serving.IssuerRef.Name] == nil {
			t.Errorf("the certificate lacks the Service's name or an issuer: %+v", serving)
		}
	}

	objects = chart.Render(t, chartValues("host", "tls.source=certManager,tls.issuerRef.name=ours")...)
	wantText(t, chart.Object[chart.Certificate](t, objects, "Certificate/kcpedia").Spec.IssuerRef.Name, "ours")
	for key := range objects {
		if strings.HasPrefix(key, "Issuer/") || strings.HasPrefix(key, "Secret/") {
			t.Errorf("with another's issuer, the chart still has %s", key)
		}
	}
}

func TestChartTakesACertificateThatItIsGiven(t *testing.T) {
	t.Parallel()
	ca, file := pki.NewCA("ours"), filepath.Join(t.TempDir(), "ca.crt")
	mustSucceed(t, os.WriteFile(file, ca.CertPEM, 0o600))
	objects := chart.Render(t, append(chartValues("host", "tls.source=secret,tls.secret=ours"), "--set-file=tls.caBundle="+file)...)
	wantText(t, chartServingSecret(t, objects), "ours")
	for _, name := range chartAPIServices {
		wantText(t, string(chart.Object[chartAPIService](t, objects, "APIService/"+name).Spec.CABundle), string(ca.CertPEM))
	}
}
