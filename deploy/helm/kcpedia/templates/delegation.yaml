{{- /* All that the apiserver may do on the host: ask who a caller is, and what they may read. */ -}}
{{- if eq .Values.access "host" }}
{{- $account := print (include "kcpedia.name" .) "-apiserver" }}
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: {{ $account }}-auth-delegator
  labels:
    {{- include "kcpedia.labels" . | nindent 4 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: "system:auth-delegator"}
subjects:
  - {kind: ServiceAccount, namespace: {{ .Release.Namespace | quote }}, name: {{ $account }}}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: {{ $account }}-auth-reader
  namespace: kube-system
  labels:
    {{- include "kcpedia.labels" . | nindent 4 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: extension-apiserver-authentication-reader}
subjects:
  - {kind: ServiceAccount, namespace: {{ .Release.Namespace | quote }}, name: {{ $account }}}
{{- end }}
