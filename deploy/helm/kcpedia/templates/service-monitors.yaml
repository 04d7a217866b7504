{{- $monitor := .Values.monitoring.serviceMonitor }}
{{- $components := list }}
{{- if and $monitor.enabled .Values.syncer.enabled }}{{ $components = append $components "syncer" }}{{ end }}
{{- if and $monitor.enabled (include "kcpedia.scrapesAPIServer" .) }}{{ $components = append $components "apiserver" }}{{ end }}
{{- range $component := $components }}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: {{ include "kcpedia.name" $ }}-{{ $component }}
  namespace: {{ $.Release.Namespace | quote }}
  labels:
    {{- merge (deepCopy $.Values.monitoring.labels) (include "kcpedia.componentLabels" (list $ $component) | fromYaml) | toYaml | nindent 4 }}
spec:
  selector:
    matchLabels:
      {{- include "kcpedia.selector" (list $ $component) | nindent 6 }}
  endpoints:
    - interval: {{ $monitor.interval }}
      {{- if eq $component "syncer" }}
      port: metrics
      {{- else }}
      port: https
      scheme: https
      {{- if eq $.Values.access "host" }}
      bearerTokenFile: /var/run/secrets/kubernetes.io/serviceaccount/token
      {{- end }}
      tlsConfig:
        serverName: {{ include "kcpedia.host" $ }}
        ca:
          secret: {name: {{ include "kcpedia.tlsSecret" $ | quote }}, key: ca.crt}
        {{- with $monitor.clientCertificateSecret }}
        cert:
          secret: {name: {{ quote . }}, key: tls.crt}
        keySecret: {name: {{ quote . }}, key: tls.key}
        {{- end }}
      {{- end }}
{{- end }}
