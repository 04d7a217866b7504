{{- /* A ClusterRole, and its binding if it has subjects. Takes (list $ suffix subjects rules). */ -}}
{{- define "kcpedia.readerRole" }}
{{- $root := index . 0 }}
{{- $name := print (include "kcpedia.name" $root) "-" (index . 1) }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ $name }}
  labels:
    {{- include "kcpedia.labels" $root | nindent 4 }}
rules:
  {{- index . 3 | nindent 2 }}
{{- with index . 2 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: {{ $name }}
  labels:
    {{- include "kcpedia.labels" $root | nindent 4 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: {{ $name }}}
subjects:
  {{- toYaml . | nindent 2 }}
{{- end }}
{{- end }}

{{- /* "*" covers scopes/proxy, with any scope as its name. */ -}}
{{- define "kcpedia.fleetRules" -}}
- apiGroups: [kcpedia.io, apis.kcp.io, filteredvw.kcp.io]
  resources: ["*"]
  verbs: [get, list, watch]
{{- end }}

{{- define "kcpedia.scopeRules" -}}
- apiGroups: [kcpedia.io]
  resources: [scopes/proxy]
  resourceNames: [{{ quote . }}]
  verbs: [get]
{{- end }}

{{- if eq .Values.access "host" }}
{{- $rbac := .Values.rbac }}
{{- include "kcpedia.readerRole" (list . "fleet-reader" $rbac.fleetReaders (include "kcpedia.fleetRules" .)) }}
{{- range $key, $reader := $rbac.scopeReaders }}
{{- include "kcpedia.readerRole" (list $ (print "scope-" $key) $reader.subjects (include "kcpedia.scopeRules" $reader.scope)) }}
{{- end }}
{{- $scrapers := $rbac.metricsReaders }}
{{- with include "kcpedia.metricsAccount" . }}
{{- $scrapers = append $scrapers (dict "kind" "ServiceAccount" "namespace" $.Release.Namespace "name" .) }}
{{- end }}
{{- $paths := ternary "/metrics, /metrics/fleet" "/metrics" (not (not (.Values.monitoring.fleet).enabled)) }}
{{- include "kcpedia.readerRole" (list . "metrics-reader" $scrapers (printf "- {nonResourceURLs: [%s], verbs: [get]}" $paths)) }}
{{- end }}
