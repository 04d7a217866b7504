{{- if and .Values.monitoring.alerts.enabled (or .Values.syncer.enabled (include "kcpedia.scrapesAPIServer" .)) }}
{{- $name := include "kcpedia.name" . }}
{{- $namespace := .Release.Namespace }}
{{- /* The operator names a job after its Service. */}}
{{- $syncer := printf "namespace=%q,job=\"%s-syncer\"" $namespace $name }}
{{- $apiserver := printf "namespace=%q,job=%q" $namespace $name }}
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: {{ $name }}
  namespace: {{ $namespace | quote }}
  labels:
    {{- merge (deepCopy .Values.monitoring.labels) (include "kcpedia.labels" . | fromYaml) | toYaml | nindent 4 }}
spec:
  groups:
    {{- if .Values.syncer.enabled }}
    - name: kcpedia-syncer
      rules:
        - alert: KcpediaNotMirroring
          expr: absent(kcpedia_syncer_shards{ {{- $syncer -}} } > 0)
          for: 5m
          labels: {severity: critical, namespace: {{ $namespace | quote }}}
          annotations:
            summary: No syncer is mirroring any shard.
        - alert: KcpediaStreamsStale
          {{- /* The second holds where no syncer can keep the shard, and so none has its streams. */}}
          expr: >-
            sum by (namespace, shard) (kcpedia_syncer_stream_phase{ {{- $syncer }},phase="Stale"}) > 0
            or max by (namespace, shard) (kcpedia_syncer_stale_streams{ {{- $syncer -}} }) > 0
          for: 5m
          labels: {severity: warning}
          annotations:
            summary: {{ `"{{ $value }} streams of the shard {{ $labels.shard }} are failing or behind."` }}
        - alert: KcpediaWritesBehind
          expr: max by (namespace, shard) (max_over_time(kcpedia_syncer_stream_commit_lag_seconds{ {{- $syncer -}} }[2m])) > 15
          for: 5m
          labels: {severity: warning}
          annotations:
            summary: {{ `"Changes from the shard {{ $labels.shard }} wait up to {{ $value | humanizeDuration }} for the database."` }}
        - alert: KcpediaStreamsLagging
          expr: max by (namespace, shard) (kcpedia_syncer_stream_lag_seconds{ {{- $syncer -}} }) > {{ int .Values.monitoring.alerts.lagSeconds }}
          for: 5m
          labels: {severity: warning}
          annotations:
            summary: {{ `"A stream of the shard {{ $labels.shard }} was last known to be up to date {{ $value | humanizeDuration }} ago."` }}
        - alert: KcpediaListUnfinished
          expr: max by (namespace, shard, resource) (kcpedia_syncer_stream_phase{ {{- $syncer }},phase="Listing"}) > 0
          for: 30m
          labels: {severity: warning}
          annotations:
            summary: {{ `"The list of {{ $labels.resource }} on the shard {{ $labels.shard }} has not finished in 30 minutes."` }}
        - alert: KcpediaCommitsSlow
          expr: histogram_quantile(0.99, sum by (namespace, le) (rate(kcpedia_syncer_commit_delay_seconds_bucket{ {{- $syncer -}} }[5m]))) > 5
          for: 15m
          labels: {severity: warning}
          annotations:
            summary: Changes wait more than 5 s for the database.
        - alert: KcpediaResourceUnmatched
          expr: max by (namespace) (kcpedia_syncer_unmatched_resources{ {{- $syncer -}} }) > 0
          for: 30m
          labels: {severity: info}
          annotations:
            summary: A name in syncer.mirror or syncer.exclude matches no resource.
    {{- end }}
    {{- if include "kcpedia.scrapesAPIServer" . }}
    - name: kcpedia-apiserver
      rules:
        - alert: KcpediaAPIServerDown
          expr: absent(kcpedia_apiserver_mirror_available{ {{- $apiserver -}} })
          for: 5m
          labels: {severity: critical}
          annotations:
            summary: No apiserver answers Prometheus.
        - alert: KcpediaMirrorUnavailable
          expr: kcpedia_apiserver_mirror_available{ {{- $apiserver -}} } == 0
          for: 5m
          labels: {severity: critical}
          annotations:
            summary: {{ `"The apiserver {{ $labels.pod }} cannot read the database."` }}
        - alert: KcpediaRequestsFailing
          expr: >-
            sum by (namespace) (rate(kcpedia_apiserver_requests_total{ {{- $apiserver }},verb=~"get|list|watch",code=~"5..|429"}[5m]))
            / sum by (namespace) (rate(kcpedia_apiserver_requests_total{ {{- $apiserver }},verb=~"get|list|watch"}[5m])) > 0.05
          for: 10m
          labels: {severity: warning}
          annotations:
            summary: {{ `"{{ $value | humanizePercentage }} of reads fail or are turned away."` }}
    {{- end }}
    {{- if (.Values.monitoring.fleet).enabled }}
    {{- $fleet := printf "namespace=%q,job=\"%s-fleet\"" $namespace $name }}
    {{- /* Every replica gives the same counts, so each is added up by itself, and the highest is taken. */}}
    - name: kcpedia-fleet
      rules:
        - alert: KcpediaBindingsUnhealthy
          expr: >-
            max by (namespace, export, reason) (sum by (namespace, instance, export, reason)
            (kcpedia_fleet_apibindings{ {{- $fleet }},health="Unhealthy"})) > 0
          for: 15m
          labels: {severity: warning}
          annotations:
            summary: {{ `"{{ $value }} bindings of the export {{ $labels.export }} are unhealthy: {{ $labels.reason }}."` }}
        - alert: KcpediaWorkspacesStuck
          {{- /* A count would also fire where workspaces are made all the time, and each is quick. */}}
          expr: time() - min by (namespace, shard, phase, type) (kcpedia_fleet_workspaces_unready_since_seconds{ {{- $fleet -}} }) > 600
          for: 5m
          labels: {severity: warning}
          annotations:
            summary: {{ `"A workspace of the type {{ $labels.type }} has been {{ $labels.phase }} for {{ $value | humanizeDuration }}."` }}
        - alert: KcpediaConsumersOnOldSchema
          expr: max by (namespace, export) (sum by (namespace, instance, export) (kcpedia_fleet_outdated_bindings{ {{- $fleet -}} })) > 0
          for: 30m
          labels: {severity: warning}
          annotations:
            summary: {{ `"{{ $value }} bindings of the export {{ $labels.export }} are on a schema that it no longer offers."` }}
        - alert: KcpediaFleetMetricsIncomplete
          expr: absent(kcpedia_fleet_complete{ {{- $fleet -}} } == 1)
          for: 30m
          labels: {severity: warning, namespace: {{ $namespace | quote }}}
          annotations:
            summary: No apiserver gives complete fleet metrics, so the alerts on them may miss something.
    {{- end }}
{{- end }}
