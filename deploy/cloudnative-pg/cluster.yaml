# A Postgres for kcpedia, run by the CloudNativePG operator. First make the
# read-only role's Secret:
#
#   password=$(openssl rand -hex 24)
#   kubectl --namespace kcpedia create secret generic kcpedia-db-reader --type kubernetes.io/basic-auth \
#     --from-literal username=kcpedia_apiserver --from-literal password="$password" \
#     --from-literal uri="postgres://kcpedia_apiserver:$password@kcpedia-db-rw:5432/kcpedia"
#   kubectl --namespace kcpedia apply --filename deploy/cloudnative-pg/cluster.yaml
#
# The operator writes the owner's DSN to the Secret kcpedia-db-app. Those are the
# two Secrets that the chart's ci/host-values.yaml names. To read from the
# standby, change kcpedia-db-rw to kcpedia-db-ro.
apiVersion: postgresql.cnpg.io/v1
kind: Cluster
metadata:
  name: kcpedia-db
spec:
  instances: 2
  bootstrap:
    initdb:
      database: kcpedia
      # All syncers use this role, so that one can end another's stalled
      # transaction. As the owner it has CREATE on the database.
      owner: kcpedia
      encoding: UTF8
  managed:
    roles:
      - name: kcpedia_apiserver
        login: true
        inRoles: [pg_read_all_data]
        passwordSecret:
          name: kcpedia-db-reader
  postgresql:
    parameters:
      # Up to 17 for each syncer and apiserver, and more during a rollout.
      max_connections: "200"
      shared_buffers: 1GB
      # Keeps vacuum on the primary from cancelling a long list on the standby.
      hot_standby_feedback: "on"
  resources:
    requests: {cpu: "1", memory: 4Gi}
    limits: {memory: 4Gi}
  storage:
    size: 20Gi
