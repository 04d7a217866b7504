package e2e

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kcpedia/kcpedia/test/env/pki"
)

func TestChartPassesLint(t *testing.T) {
	t.Parallel()
	for _, access := range []string{"host", "kcp"} {
		for _, options := range []string{"tls.source=generated", "tls.source=certManager," + chartMonitoring} {
			_, err := chartHelm(t, "", append([]string{"lint", "--strict", "."}, chartValues(access, options)...)...)
			mustSucceed(t, err)
		}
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
			"database.dsn=postgres://db/kcpedia":           "dsn",
			"image.repository=example.com/kcpedia:v1":      "repository",
			"rbac.fleetReaders[0].kind=ServiceAccount":     "namespace",
			"rbac.scopeReaders.acme.scope=root/acme":       "root/acme",
			"syncer.historyRetention=3d":                   "3d",
			"syncer.indexFields=yes":                       "indexFields",
			"syncer.mirror={Widgets}":                      "Widgets",
			"tls.caBundle=LS0tLS1CRUdJTiBDRVJUSUZJQ0FURQ0": "caBundle",
		}},
		"contradictory for host": {"host", map[string]string{
			"kcp.secret=":                       "kcp.secret is required",
			"authentication.clientCA.secret=ca": "only for access=kcp",
			"tls.source=secret":                 "needs tls.secret",
			"tls.extraNames={example.com}":      "tls.extraNames cannot be added",
			"tls.issuerRef.name=ours":           "needs tls.source=certManager",
			"monitoring.alerts.enabled=true":    "needs monitoring.serviceMonitor.enabled",
		}},
		"contradictory for kcp": {"kcp", map[string]string{
			"rbac.scopeReaders.acme.scope=root:acme":       "only for access=host",
			"authentication.frontProxy.headerWord.secret=": "exactly one of headerWord.secret and stripsIdentityHeaders",
			"tls.secret=ours": "need tls.source=secret",
		}},
	} {
		t.Run(name, func(t *testing.T) {
			var settings, messages []string
			for setting, message := range c.mistakes {
				settings, messages = append(settings, setting), append(messages, message)
			}
			output, err := chartHelm(t, "", append([]string{"template", "kcpedia", "."}, chartValues(c.access, settings...)...)...)
			if err == nil {
				t.Fatal("helm accepted the values")
			}
			wantParts(t, output, messages...)
		})
	}
}

var chartAPIServices = []string{"v1alpha1.kcpedia.io", "v1alpha1.apis.kcp.io", "v1alpha2.apis.kcp.io", "v1alpha1.filteredvw.kcp.io"}

type chartAPIService struct {
	metav1.ObjectMeta `json:"metadata"`
	Spec              struct {
		CABundle []byte `json:"caBundle"`
	} `json:"spec"`
}

func chartServingSecret(t *testing.T, objects chartObjects) string {
	t.Helper()
	for _, volume := range chartObject[appsv1.Deployment](t, objects, "Deployment/kcpedia-apiserver").Spec.Template.Spec.Volumes {
		if volume.Name == "tls" {
			return volume.Secret.SecretName
		}
	}
	return ""
}

func TestChartTakesItsCertificateFromCertManager(t *testing.T) {
	t.Parallel()
	type certificate struct {
		Spec struct {
			SecretName string   `json:"secretName"`
			DNSNames   []string `json:"dnsNames"`
			IssuerRef  struct {
				Name string `json:"name"`
			} `json:"issuerRef"`
		} `json:"spec"`
	}
	objects := chartRender(t, chartValues("host", "tls.source=certManager")...)
	for _, name := range chartAPIServices {
		service := chartObject[chartAPIService](t, objects, "APIService/"+name)
		wantText(t, string(service.Spec.CABundle), "")
		injected := strings.TrimPrefix(service.Annotations["cert-manager.io/inject-ca-from"], "kcpedia/")
		serving := chartObject[certificate](t, objects, "Certificate/"+injected).Spec
		wantText(t, serving.SecretName, chartServingSecret(t, objects))
		if !slices.Contains(serving.DNSNames, chartServerName) || objects["Issuer/"+serving.IssuerRef.Name] == nil {
			t.Errorf("the certificate lacks the Service's name or an issuer: %+v", serving)
		}
	}

	objects = chartRender(t, chartValues("host", "tls.source=certManager,tls.issuerRef.name=ours")...)
	wantText(t, chartObject[certificate](t, objects, "Certificate/kcpedia").Spec.IssuerRef.Name, "ours")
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
	objects := chartRender(t, append(chartValues("host", "tls.source=secret,tls.secret=ours"), "--set-file=tls.caBundle="+file)...)
	wantText(t, chartServingSecret(t, objects), "ours")
	for _, name := range chartAPIServices {
		wantText(t, string(chartObject[chartAPIService](t, objects, "APIService/"+name).Spec.CABundle), string(ca.CertPEM))
	}
}
