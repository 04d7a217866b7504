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
  # A Secret with a kubeconfig for the root shard, required by the syncer and by
  # access=kcp. All its keys are mounted side by side, so the kubeconfig may name
  # the others as files.
  secret: ""
  key: kubeconfig
  context: ""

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

# Only for access=kcp. kcp's bearer tokens need no setting.
authentication:
  fleetReaderGroups: ["system:masters", "system:kcp:admin"]
  # The CA of kcp's client certificates, for users who come directly with one.
  # Only that key of the Secret is mounted.
  clientCA:
    secret: ""
    key: ca.crt
  frontProxy:
    # The CA of the front-proxy's proxy_client_cert. Without it, no proxy is trusted.
    ca:
      secret: ""
      key: ca.crt
    # The common names that this certificate may have.
    allowedNames: []
    # A random WORD, so that the identity comes in X-WORD-User, X-WORD-Group and
    # X-WORD-Extra-*, which no client can guess.
    headerWord:
      secret: ""
      key: word
    # Use X-Remote-* instead. kcp v0.26 passes on a client's own X-Remote-Group,
    # so that any user could claim to be a fleet reader.
    stripsIdentityHeaders: false

# The apiserver's serving certificate.
tls:
  # generated    Helm makes a CA and a certificate for ten years, and keeps them
  #              across upgrades. With `helm template` each render makes new ones.
  # certManager  cert-manager issues and renews it.
  # secret       You provide it.
  source: generated
  # DNS names and IP addresses beside those of the Service.
  extraNames: []
  # For certManager: {name, kind, group} of an issuer that fills in ca.crt. The
  # default is a CA of the release's own.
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
  # What to mirror: resource[.group], *.group, bound, crds or *.
  mirror: [bound]
  exclude: []
  # Only these shards. The default is all.
  shards: []
  historyRetention: 72h
  # Makes searches for a rare field value fast, and writes slower.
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
  # The emptyDir at $TMPDIR, where a large list waits for a slow client.
  tmpDir: {}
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
    # For access=kcp: a Secret with a fleet reader's tls.crt and tls.key. Without
    # it the apiservers are not scraped.
    clientCertificateSecret: ""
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
