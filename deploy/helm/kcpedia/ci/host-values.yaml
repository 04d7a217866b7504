# This cluster's users read the mirror, through APIServices.
access: host

image:
  repository: registry.example.com/kcpedia

database:
  secret: kcpedia-db-app
  reader:
    secret: kcpedia-db-reader

kcp:
  secret: kcpedia-kcp

syncer:
  replicas: 2
  mirror: [bound, configmaps]

rbac:
  fleetReaders:
    - {kind: Group, name: platform-team}
  scopeReaders:
    acme:
      scope: "root:acme:*"
      subjects:
        - {kind: Group, name: acme-admins}
  metricsReaders:
    - {kind: ServiceAccount, namespace: monitoring, name: prometheus}
