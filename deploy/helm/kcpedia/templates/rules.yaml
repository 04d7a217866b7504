{{- /* The name changes with the rules and the clusters. That restarts the syncers, and leaves a running one its own file. */}}
{{- define "kcpedia.rulesName" -}}
{{ include "kcpedia.name" . }}-rules-{{ toJson (list .Values.syncer.rules .Values.syncer.clusters) | sha256sum | trunc 10 }}
{{- end -}}

{{- if and .Values.syncer.enabled (or .Values.syncer.rules .Values.syncer.clusters) }}
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ include "kcpedia.rulesName" . }}
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- include "kcpedia.componentLabels" (list . "syncer") | nindent 4 }}
immutable: true
data:
  config.yaml: |
    apiVersion: kcpedia.io/v1alpha1
    kind: SyncerConfiguration
    {{- with .Values.syncer.clusters }}
    clusters:
    {{- range . }}
    - {{ set (omit . "secret" "key") "kubeconfig" (print "../clusters/" .secret "/" (.key | default "kubeconfig")) | toJson }}
    {{- end }}
    {{- end }}
    {{- with .Values.syncer.rules }}
    rules:
    {{- toYaml . | nindent 4 }}
    {{- end }}
{{- end }}
