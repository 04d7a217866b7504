package apiserver

import (
	"errors"
	"fmt"
	"time"

	"github.com/spf13/pflag"
	genericoptions "k8s.io/apiserver/pkg/server/options"
	cliflag "k8s.io/component-base/cli/flag"

	"github.com/kcpedia/kcpedia/internal/access/authn"
	"github.com/kcpedia/kcpedia/internal/access/kcppolicy"
	"github.com/kcpedia/kcpedia/internal/web"
	"github.com/kcpedia/kcpedia/pkg/storage/sqlstore"
)

// The values of --access.
const (
	AccessKCP  = "kcp"
	AccessHost = "host"
)

// Options holds what a user chooses, apart from the database.
type Options struct {
	// Access is the one source of identity: AccessKCP or AccessHost.
	Access                    string
	KCPKubeconfig, KCPContext string
	// WithoutKCP is for AccessKCP where only plain clusters are mirrored. It has no flag.
	WithoutKCP        bool
	KCP               *kcppolicy.Options
	KCPAuthentication *authn.Options
	// Kubeconfig reaches the host cluster, unless Authentication or Authorization names its own.
	Kubeconfig string

	SecureServing  *genericoptions.SecureServingOptions
	Authentication *genericoptions.DelegatingAuthenticationOptions
	Authorization  *genericoptions.DelegatingAuthorizationOptions
	Audit          *genericoptions.AuditOptions

	MaxRequestsInFlight int
	Limits
	RequestTimeout     time.Duration
	ShutdownDelay      time.Duration
	Profiling          bool
	CORSAllowedOrigins []string
	Explorer           web.Options
	// PrepareFleetMetrics has the objects counted at the start, and not at the first scrape.
	PrepareFleetMetrics bool
}

// Limits bound what callers get between them.
type Limits struct {
	MaxWatches int
	// MaxSearches is 0 for as many as suit DatabaseConnections and the CPUs.
	MaxSearches  int
	MaxQueueWait time.Duration
	// DatabaseConnections is the size of the reader's pool.
	DatabaseConnections int
	// TenantHistory is how far back a caller who is not a fleet reader may read.
	TenantHistory time.Duration
}

// hostAnswerTTL lets a change to the host's RBAC take effect within five seconds.
const hostAnswerTTL = 4 * time.Second

// NewOptions returns the defaults.
func NewOptions() *Options {
	o := &Options{
		KCP:                 kcppolicy.NewOptions(),
		KCPAuthentication:   authn.NewOptions(),
		SecureServing:       genericoptions.NewSecureServingOptions(),
		Authentication:      genericoptions.NewDelegatingAuthenticationOptions(),
		Authorization:       genericoptions.NewDelegatingAuthorizationOptions(),
		Audit:               genericoptions.NewAuditOptions(),
		MaxRequestsInFlight: 400,
		Limits:              Limits{MaxWatches: 20_000, MaxQueueWait: 15 * time.Second, DatabaseConnections: sqlstore.DefaultMaxConnections, TenantHistory: 15 * time.Minute},
		// A list is streamed, and one of millions of objects takes minutes.
		RequestTimeout: 10 * time.Minute,
	}
	o.SecureServing.BindPort = 8443
	o.SecureServing.Required = true
	o.SecureServing.ServerCert.CertDirectory = ""
	o.SecureServing.HTTP2MaxStreamsPerConnection = 1000
	o.Authorization.AllowCacheTTL, o.Authorization.DenyCacheTTL = hostAnswerTTL, hostAnswerTTL
	return o
}

// AddFlags registers the options, in sections.
func (o *Options) AddFlags(sections *cliflag.NamedFlagSets) {
	flags := sections.FlagSet("access")
	flags.StringVar(&o.Access, "access", o.Access,
		"Required. Whose users may read: kcp, or host for those of the Kubernetes cluster that the apiserver is aggregated into.")
	AddKCPFlags(flags, &o.KCPKubeconfig, &o.KCPContext)
	o.KCP.AddFlags(flags)
	o.AddTenantHistoryFlag(flags)
	flags.StringVar(&o.Kubeconfig, "kubeconfig", o.Kubeconfig,
		"With --access=host, the kubeconfig of the host cluster. The default is the pod's own credentials.")

	flags = sections.FlagSet("serving")
	o.SecureServing.AddFlags(flags)
	flags.IntVar(&o.MaxRequestsInFlight, "max-requests-inflight", o.MaxRequestsInFlight,
		"The most requests, other than watches, that are served or queued at once. More get 429, and no one user gets the last tenth. 0 means no limit.")
	flags.IntVar(&o.MaxWatches, "max-watches", o.MaxWatches, "The most open watches. More get 429, and no one user gets the last tenth. 0 means no limit.")
	flags.IntVar(&o.MaxSearches, "max-concurrent-searches", o.MaxSearches,
		"The most lists, counts and initial lists of watches that run at once. One user gets at most half, and the rest queue. "+
			"The default is half of --database-max-connections, and at most 4 for each CPU. One user then gets at most one for each CPU, or 2.")
	flags.DurationVar(&o.MaxQueueWait, "max-queue-wait", o.MaxQueueWait, "How long a get or a list may wait for its turn before it gets 429.")
	flags.DurationVar(&o.RequestTimeout, "request-timeout", o.RequestTimeout, "The longest that a request other than a watch may take.")
	flags.DurationVar(&o.ShutdownDelay, "shutdown-delay-duration", o.ShutdownDelay,
		"How long to go on serving, with /readyz failing, after a signal to stop.")
	flags.BoolVar(&o.Profiling, "profiling", o.Profiling, "Serve /debug/pprof to callers who are authorized for that path.")
	flags.BoolVar(&o.PrepareFleetMetrics, "prepare-fleet-metrics", o.PrepareFleetMetrics,
		"Count the objects for /metrics/fleet at the start. Otherwise the first scrape waits for that, which takes seconds for millions.")
	AddCORSFlag(flags, &o.CORSAllowedOrigins)

	o.Authentication.AddFlags(sections.FlagSet("authentication"))
	flags = sections.FlagSet("authentication with --access=kcp")
	o.KCPAuthentication.AddFlags(flags)
	o.KCPAuthentication.AddFrontProxyFlags(flags)
	o.Authorization.AddFlags(sections.FlagSet("authorization"))
	o.Audit.AddFlags(sections.FlagSet("auditing"))
	o.Explorer.AddFlags(sections.FlagSet("explorer"))
}

// AddKCPFlags registers --kcp-kubeconfig and --kcp-context.
func AddKCPFlags(flags *pflag.FlagSet, kubeconfig, context *string) {
	flags.StringVar(kubeconfig, "kcp-kubeconfig", *kubeconfig,
		"The kubeconfig of kcp's root shard, whose credentials are used on every shard. For a mirror of exports, the provider's own, for the front-proxy.")
	flags.StringVar(context, "kcp-context", *context,
		"The context of --kcp-kubeconfig. The default is one on the current context's server that can make wildcard requests.")
}

// AddTenantHistoryFlag registers --tenant-history.
func (l *Limits) AddTenantHistoryFlag(flags *pflag.FlagSet) {
	flags.DurationVar(&l.TenantHistory, "tenant-history", l.TenantHistory,
		"How far back anyone but a fleet reader may read changes, resume a watch or continue a list. They get what they may list now.")
}

// ValidateTenantHistory checks --tenant-history.
func (l *Limits) ValidateTenantHistory() error {
	if l.TenantHistory <= 0 {
		return fmt.Errorf("--tenant-history=%s: use a duration above 0", l.TenantHistory)
	}
	return nil
}

// AddCORSFlag registers --cors-allowed-origins.
func AddCORSFlag(flags *pflag.FlagSet, origins *[]string) {
	flags.StringSliceVar(origins, "cors-allowed-origins", *origins,
		`The origins whose web pages may read the API, as regular expressions such as ^https://dashboard\.example\.com$. The default is none.`)
}

// Validate reports every bad option, one to a line.
func (o *Options) Validate() error {
	var problems []error
	switch o.Access {
	case AccessKCP:
		if o.KCPKubeconfig == "" {
			problems = append(problems, errors.New("--access=kcp needs --kcp-kubeconfig"))
		}
		if o.Kubeconfig != "" || o.Authentication.RemoteKubeConfigFile != "" || o.Authorization.RemoteKubeConfigFile != "" {
			problems = append(problems, errors.New(
				"--kubeconfig, --authentication-kubeconfig and --authorization-kubeconfig name a host cluster, which --access=kcp never asks: remove them"))
		}
		problems = append(problems, o.KCP.Validate()...)
		problems = append(problems, o.KCPAuthentication.Validate()...)
	case AccessHost:
		if o.KCPKubeconfig != "" || o.KCPContext != "" {
			problems = append(problems, errors.New("--access=host never asks kcp: remove --kcp-kubeconfig and --kcp-context"))
		}
		if o.KCPAuthentication.Customized() {
			problems = append(problems, errors.New("with --access=host the host cluster authenticates: remove --authentication-config, --oidc-*, "+
				"--user-client-ca-file, --authentication-pass-on-groups and --skip-front-proxy-version-check"))
		}
	case "":
		problems = append(problems, errors.New("--access is required: use kcp or host"))
	default:
		problems = append(problems, fmt.Errorf("--access=%q: use kcp or host", o.Access))
	}
	if o.MaxRequestsInFlight < 0 {
		problems = append(problems, fmt.Errorf("--max-requests-inflight=%d: use 0 or more", o.MaxRequestsInFlight))
	}
	if o.MaxWatches < 0 {
		problems = append(problems, fmt.Errorf("--max-watches=%d: use 0 or more", o.MaxWatches))
	}
	if o.MaxSearches < 0 || o.MaxSearches > max(o.DatabaseConnections/2, 0) {
		problems = append(problems, fmt.Errorf("--max-concurrent-searches=%d: use 0 for the default, or at most half of --database-max-connections, which is %d",
			o.MaxSearches, o.DatabaseConnections))
	}
	if o.MaxQueueWait < 0 {
		problems = append(problems, fmt.Errorf("--max-queue-wait=%s: use 0s or more", o.MaxQueueWait))
	}
	if o.RequestTimeout <= 0 {
		problems = append(problems, fmt.Errorf("--request-timeout=%s: use a duration above 0", o.RequestTimeout))
	}
	if o.ShutdownDelay < 0 {
		problems = append(problems, fmt.Errorf("--shutdown-delay-duration=%s: use 0s or more", o.ShutdownDelay))
	}
	problems = append(problems, o.ValidateTenantHistory(), o.Explorer.Validate())
	problems = append(problems, ValidateOrigins(o.CORSAllowedOrigins)...)
	problems = append(problems, o.SecureServing.Validate()...)
	problems = append(problems, o.Authentication.Validate()...)
	problems = append(problems, o.Authorization.Validate()...)
	problems = append(problems, o.Audit.Validate()...)
	return errors.Join(problems...)
}
