{{/* At most 53 characters, which leaves room for -apiserver in a label. */}}
{{- define "kcpedia.name" -}}
{{- $name := ternary .Release.Name (print .Release.Name "-kcpedia") (contains "kcpedia" .Release.Name) -}}
{{- .Values.fullnameOverride | default $name | replace "." "-" | trunc 53 | trimSuffix "-" -}}
{{- end -}}

{{/* The name that the aggregator expects in the serving certificate. */}}
{{- define "kcpedia.host" -}}
{{ include "kcpedia.name" . }}.{{ .Release.Namespace }}.svc
{{- end -}}

{{- define "kcpedia.tlsSecret" -}}
{{ .Values.tls.secret | default (print (include "kcpedia.name" .) "-tls") }}
{{- end -}}

{{- define "kcpedia.labels" -}}
app.kubernetes.io/name: kcpedia
app.kubernetes.io/instance: {{ .Release.Name | quote }}
app.kubernetes.io/version: {{ .Values.image.tag | default .Chart.AppVersion | trunc 63 | trimAll "-_." | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
helm.sh/chart: {{ print .Chart.Name "-" .Chart.Version | replace "+" "_" }}
{{- end -}}

{{/* Takes (list $ component). */}}
{{- define "kcpedia.selector" -}}
app.kubernetes.io/name: kcpedia
app.kubernetes.io/instance: {{ (first .).Release.Name | quote }}
app.kubernetes.io/component: {{ last . }}
{{- end -}}

{{/* Takes (list $ component). */}}
{{- define "kcpedia.componentLabels" -}}
{{ include "kcpedia.labels" (first .) }}
app.kubernetes.io/component: {{ last . }}
{{- end -}}

{{/* Not empty if Prometheus has credentials for the apiserver. */}}
{{- define "kcpedia.scrapesAPIServer" -}}
{{- if or (eq .Values.access "host") .Values.monitoring.serviceMonitor.clientCertificateSecret }}true{{ end -}}
{{- end -}}
