{{- /* The APIServices share a file with the generated Secrets, since all must come from one CA. */ -}}
{{- $name := include "kcpedia.name" . }}
{{- $caBundle := .Values.tls.caBundle }}

{{- if eq .Values.tls.source "generated" }}
{{- $generated := include "kcpedia.generatedCertificates" . | fromJson }}
{{- $caBundle = $generated.ca.Cert }}
apiVersion: v1
kind: Secret
metadata:
  name: {{ $name }}-ca
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- include "kcpedia.labels" . | nindent 4 }}
type: kubernetes.io/tls
data:
  tls.crt: {{ b64enc $generated.ca.Cert }}
  tls.key: {{ b64enc $generated.ca.Key }}
---
apiVersion: v1
kind: Secret
metadata:
  name: {{ include "kcpedia.tlsSecret" . }}
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- include "kcpedia.labels" . | nindent 4 }}
  annotations:
    kcpedia.io/issued-for: {{ $generated.issuedFor | quote }}
type: kubernetes.io/tls
data:
  ca.crt: {{ b64enc $generated.ca.Cert }}
  tls.crt: {{ b64enc $generated.serving.Cert }}
  tls.key: {{ b64enc $generated.serving.Key }}
{{- end }}

{{- if eq .Values.access "host" }}
{{- range $api, $priority := dict "v1alpha1.kcpedia.io" 10 "v1alpha1.apis.kcp.io" 10 "v1alpha2.apis.kcp.io" 20 "v1alpha1.filteredvw.kcp.io" 10 }}
{{- $parts := splitn "." 2 $api }}
---
apiVersion: apiregistration.k8s.io/v1
kind: APIService
metadata:
  name: {{ $api }}
  labels:
    {{- include "kcpedia.labels" $ | nindent 4 }}
  {{- if eq $.Values.tls.source "certManager" }}
  annotations:
    cert-manager.io/inject-ca-from: {{ $.Release.Namespace }}/{{ $name }}
  {{- end }}
spec:
  group: {{ $parts._1 }}
  version: {{ $parts._0 }}
  # Below the 1000 of custom resources, which so keep names such as "objects".
  groupPriorityMinimum: 900
  versionPriority: {{ $priority }}
  service:
    namespace: {{ $.Release.Namespace | quote }}
    name: {{ $name }}
    port: {{ int $.Values.service.port }}
  {{- with $caBundle }}
  caBundle: {{ b64enc . }}
  {{- end }}
{{- end }}
{{- end }}
