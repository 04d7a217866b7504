{{- $monitor := .Values.monitoring.serviceMonitor }}
{{- $components := list }}
{{- if and $monitor.enabled .Values.syncer.enabled }}{{ $components = append $components "syncer" }}{{ end }}
{{- if and $monitor.enabled (include "kcpedia.scrapesAPIServer" .) }}{{ $components = append $components "apiserver" }}{{ end }}
{{- $fleet := .Values.monitoring.fleet | default dict }}
{{- if $fleet.enabled }}{{ $components = append $components "fleet" }}{{ end }}
{{- $token := $monitor.token | default dict }}
{{- with include "kcpedia.metricsAccount" . }}
{{- $token = dict "secret" . }}
apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ . }}
  namespace: {{ $.Release.Namespace | quote }}
  labels:
    {{- include "kcpedia.labels" $ | nindent 4 }}
automountServiceAccountToken: false
---
apiVersion: v1
kind: Secret
metadata:
  name: {{ . }}
  namespace: {{ $.Release.Namespace | quote }}
  labels:
    {{- include "kcpedia.labels" $ | nindent 4 }}
  annotations:
    kubernetes.io/service-account.name: {{ . }}
type: kubernetes.io/service-account-token
{{- end }}
{{- /* Only the chart's own CAs are sure to fill in ca.crt. Any other certificate is trusted as it is. */ -}}
{{- $ownCA := and (ne .Values.tls.source "secret") (not .Values.tls.issuerRef) }}
{{- $ca := dict "secret" (include "kcpedia.tlsSecret" .) "key" (ternary "ca.crt" "tls.crt" $ownCA) }}
{{- if ($monitor.ca).secret }}{{ $ca = $monitor.ca }}{{ end }}
{{- range $job := $components }}
{{- $component := ternary "apiserver" $job (eq $job "fleet") }}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: {{ include "kcpedia.name" $ }}-{{ $job }}
  namespace: {{ $.Release.Namespace | quote }}
  labels:
    {{- merge (deepCopy $.Values.monitoring.labels) (include "kcpedia.componentLabels" (list $ $component) | fromYaml) | toYaml | nindent 4 }}
spec:
  selector:
    matchLabels:
      {{- include "kcpedia.selector" (list $ $component) | nindent 6 }}
  endpoints:
    - interval: {{ ternary ($fleet.interval | default "1m") $monitor.interval (eq $job "fleet") }}
      {{- if eq $job "fleet" }}
      path: /metrics/fleet
      {{- with $fleet.by }}
      params: {by: [{{ quote . }}]}
      {{- end }}
      {{- /* With the Service's name for its job, this would share the series "up" with the apiserver's own metrics. */}}
      relabelings:
        - {action: replace, targetLabel: job, replacement: {{ include "kcpedia.name" $ }}-fleet}
      {{- end }}
      {{- if eq $component "syncer" }}
      port: metrics
      {{- else }}
      port: https
      scheme: https
      {{- with $token.secret }}
      authorization:
        type: Bearer
        credentials: {name: {{ quote . }}, key: {{ $token.key | default "token" | quote }}}
      {{- end }}
      tlsConfig:
        serverName: {{ include "kcpedia.host" $ }}
        ca:
          secret: {name: {{ $ca.secret | quote }}, key: {{ $ca.key | default "ca.crt" | quote }}}
        {{- with $monitor.clientCertificateSecret }}
        cert:
          secret: {name: {{ quote . }}, key: tls.crt}
        keySecret: {name: {{ quote . }}, key: tls.key}
        {{- end }}
      {{- end }}
{{- end }}
