# Required. Whose users may read:
#   host  this cluster's, through APIServices and this cluster's RBAC
#   kcp   kcp's, directly or behind its front-proxy, as kcp allows
access: ""

image:
  # Required. Where you pushed the image of deploy/Dockerfile.
  repository: ""
  # The default is the chart's appVersion.
  tag: ""
  # sha256:…, which wins over the tag.
  digest: ""
  pullPolicy: IfNotPresent
  # Names of Secrets.
  pullSecrets: []

# Every Secret that these values name must exist in the release's namespace.
database:
  # Required. A Secret with the syncers' postgres:// DSN.
  secret: ""
  key: uri
  # Another DSN for the apiservers: a read-only role, or a standby.
  reader:
    secret: ""
    key: uri

kcp:
  # Required to mirror a kcp, and by access=kcp. A Secret with a kubeconfig for the
  # root shard. All its keys are mounted side by side, so the kubeconfig may name
  # the others as files.
  secret: ""
  key: kubeconfig
  context: ""
  # Or give the root shard's https:// address, and the chart writes the kubeconfig.
  # The Secret above then holds a system:masters certificate, in tls.crt and tls.key.
  server: ""
  # For server: the CA of the shards' serving certificates.
  ca:
    secret: ""
    key: tls.crt
  # For server: {name, kind, group} of the issuer of the shards' client CA. With
  # it, cert-manager fills that Secret and renews it.
  issuerRef: {}

# Only for access=host.
rbac:
  # Who is bound to the ClusterRole <name>-fleet-reader, which reads everything.
  fleetReaders: []
  # - {kind: Group, name: platform-team}

  # Each entry makes a ClusterRole <name>-scope-<key> that reads one scope.
  scopeReaders: {}
  #  acme:
  #    scope: "root:acme:*"
  #    subjects: [{kind: Group, name: acme-admins}]

  # Who is bound to the ClusterRole <name>-metrics-reader.
  metricsReaders: []
  # - {kind: ServiceAccount, namespace: monitoring, name: prometheus}

# Only for access=kcp. Tokens that kcp's shards know need no setting.
#
# Only one key of each CA's Secret is mounted. For one of kcp's own Secrets, name
# tls.crt: ca.crt is the root that all its CAs share. An empty key means ca.crt,
# unless Helm can see that a Secret whose name ends in -ca has a tls.crt.
authentication:
  fleetReaderGroups: ["system:masters", "system:kcp:admin"]
  # The CA of the client certificates that the front-proxy accepts, for users who
  # come directly with one. Their groups are filtered as the proxy does it.
  userCA:
    secret: ""
    key: ""
  # The CA of the client certificates that the shards accept. All their groups
  # count, system:masters included, so this must not be the users' CA.
  clientCA:
    secret: ""
    key: ""
  # The front-proxy's --authentication-drop-groups and --authentication-pass-on-groups.
  # Empty means the proxy's default.
  dropGroups: []
  passOnGroups: []
  # A ConfigMap with the front-proxy's --authentication-config.
  config:
    configMap: ""
    key: config.yaml
  # Or its --oidc-* flags. Empty means the flag's default.
  oidc:
    issuerURL: ""
    clientID: ""
    usernameClaim: ""
    usernamePrefix: ""
    groupsClaim: ""
    groupsPrefix: ""
    signingAlgs: []
    requiredClaims: {}
    ca:
      secret: ""
      key: ""
  frontProxy:
    # The CA that issued the front-proxy's proxy_client_cert. Without it, no proxy is trusted.
    ca:
      secret: ""
      key: ""
    # The common names that this certificate may have.
    allowedNames: []
    # Or trust every certificate of that CA, for a proxy whose own has no name.
    anyName: false
    # A random WORD, so that the identity comes in X-WORD-User, X-WORD-Group and
    # X-WORD-Extra-*, which no client can guess.
    headerWord:
      secret: ""
      key: word
    # Or use X-Remote-*. They are accepted only while kcp reports v0.31.4 or a
    # later v0.31, or v0.32.2 or later. Other proxies pass on a client's own.
    stripsIdentityHeaders: false
    # Accept them whatever kcp reports, for a safe build with no such version.
    skipVersionCheck: false

# The apiserver's serving certificate.
tls:
  # generated    Helm makes a CA and a certificate for ten years, and keeps them
  #              across upgrades. With `helm template` each render makes new ones.
  # certManager  cert-manager issues and renews it.
  # secret       You provide it.
  source: generated
  # DNS names and IP addresses beside those of the Service.
  extraNames: []
  # For certManager: {name, kind, group} of an issuer, which for access=host must
  # fill in ca.crt. The default is a CA of the release's own.
  issuerRef: {}
  # For secret: a Secret with tls.crt and tls.key, valid for <name>.<namespace>.svc.
  secret: ""
  # For secret with access=host: the CA's certificate, in PEM.
  caBundle: ""

service:
  type: ClusterIP
  port: 443
  annotations: {}

syncer:
  # Turn it off in a second release that serves the same database.
  enabled: true
  # Replicas share the shards, and take over those of one that fails.
  replicas: 1
  # For an API provider: mirror only these APIExports, each as <workspace>:<name>.
  # kcp.secret then holds the provider's own credentials, for the front-proxy, and
  # mirror names the claimed resources to add.
  apiExports: []
  # What to mirror: resource[.group], *.group, bound, crds or *. A list that
  # starts with + adds to the default, as in [+configmaps].
  mirror: [bound]
  exclude: []
  # Plain Kubernetes clusters, each with a Secret that holds its kubeconfig. With
  # these and access=host, kcp.secret may be empty. See docs/clusters.md.
  clusters: []
  # - {name: eu-1, secret: eu-1, key: kubeconfig, context: "", resources: [pods], excludeResources: []}
  # Only these shards. The default is all.
  shards: []
  # Such as 12h or 7d.
  historyRetention: 72h
  # The rules of a SyncerConfiguration. See docs/configuration.md.
  rules: []
  # - resources: [events]
  #   historyRetention: 10m
  # - resources: [databases.example.io]
  #   drop: [status.connection.password]
  # The ID of another kcp than the database's. Its objects replace all that are mirrored.
  adoptSources: []
  # The size of each replica's pool of database connections.
  maxConnections: 16
  # Makes searches for a field value faster among millions of objects, and writes slower.
  indexFields: false
  # Serves metrics and health.
  port: 8080
  resources:
    requests: {cpu: 100m, memory: 256Mi}
    limits: {memory: 1Gi}
  extraArgs: []
  extraEnv: []
  extraVolumes: []
  extraVolumeMounts: []
  podLabels: {}
  podAnnotations: {}
  priorityClassName: ""
  nodeSelector: {}
  tolerations: []
  # The default prefers a different node for each replica.
  affinity: {}
  topologySpreadConstraints: []

apiserver:
  replicas: 2
  disruptionBudget:
    enabled: true
    maxUnavailable: 1
  port: 8443
  # The origins whose web pages may read the API, as regular expressions.
  corsAllowedOrigins: []
  # - ^https://dashboard\.example\.com$
  # A public OIDC client with which the explorer's users sign in. Its ID tokens must be
  # trusted: under authentication with access=kcp, or by the cluster with access=host.
  explorerOIDC:
    issuerURL: ""
    clientID: ""
    # Asked for beside openid, such as email, groups and offline_access.
    scopes: []
    # The origin of the issuer's token endpoint, if it is not the issuer's own.
    tokenOrigin: ""
  # For access=kcp: the resources with virtual storage, as resource.group, that
  # tenants may read. The provider's own server is not asked whether they may.
  tenantVirtualResources: []
  # The emptyDir at $TMPDIR, where a large list waits for a slow client.
  tmpDir: {}
  # The size of each replica's pool of database connections.
  maxConnections: 16
  # How many lists run at once. 0 means half of maxConnections, and at most 4 for each CPU.
  maxConcurrentSearches: 0
  # How long a request may wait for its turn before it gets 429.
  maxQueueWait: 15s
  # The memory limit below fits these two. Change it with them: 256 MB, plus 100 KB
  # for each watch and 2 MB for each request.
  maxWatches: 20000
  maxRequestsInFlight: 400
  # For access=kcp: the most namespaces of a tenant's that are checked for one resource in one workspace.
  tenantMaxNamespaces: 20000
  # For access=kcp: take a replica out of the Service while its database does not
  # answer. With all of them out, callers get a refused connection instead of 503.
  readinessNeedsDatabase: false
  resources:
    requests: {cpu: 100m, memory: 512Mi}
    limits: {memory: 3Gi}
  extraArgs: []
  extraEnv: []
  extraVolumes: []
  extraVolumeMounts: []
  podLabels: {}
  podAnnotations: {}
  priorityClassName: ""
  nodeSelector: {}
  tolerations: []
  # The default prefers a different node for each replica.
  affinity: {}
  topologySpreadConstraints: []

logging:
  # text or json
  format: text
  verbosity: 0

# Both need the Prometheus Operator.
monitoring:
  # Labels by which your Prometheus selects ServiceMonitors and rules.
  labels: {}
  serviceMonitor:
    enabled: false
    interval: 30s
    # A Secret with a bearer token that may read /metrics. With access=host the
    # default is that of a ServiceAccount which may do nothing else.
    token:
      secret: ""
      key: token
    # For access=kcp: a Secret with a fleet reader's tls.crt and tls.key. With
    # neither this nor a token, the apiservers are not scraped.
    clientCertificateSecret: ""
    # The CA of the serving certificate. The default is the chart's own CA, or
    # else to trust just that certificate.
    ca:
      secret: ""
      key: ca.crt
  # Also scrape /metrics/fleet, with the same credentials. With alerts enabled, this
  # adds those on bindings, workspaces and schemas.
  fleet:
    enabled: false
    interval: 1m
    # workspace, or depth:N, gives each series the label workspace.
    by: ""
  alerts:
    enabled: false
    lagSeconds: 300

# With the securityContext below, this meets the restricted Pod Security level.
podSecurityContext:
  runAsNonRoot: true
  runAsUser: 65532
  runAsGroup: 65532
  seccompProfile: {type: RuntimeDefault}

securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities: {drop: [ALL]}

# The <name> of the objects. The default is the release's name, with -kcpedia
# added unless it holds that word.
fullnameOverride: ""
