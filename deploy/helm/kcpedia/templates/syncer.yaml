{{- if .Values.syncer.enabled }}
{{- $component := list . "syncer" }}
{{- $syncer := .Values.syncer }}
{{- $clusterSecrets := list }}
{{- range $syncer.clusters }}
{{- $clusterSecrets = append $clusterSecrets .secret | uniq }}
{{- end }}
apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ include "kcpedia.name" . }}-syncer
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- include "kcpedia.componentLabels" $component | nindent 4 }}
automountServiceAccountToken: false
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ include "kcpedia.name" . }}-syncer
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- include "kcpedia.componentLabels" $component | nindent 4 }}
spec:
  replicas: {{ int $syncer.replicas }}
  strategy:
    rollingUpdate: {maxUnavailable: 0, maxSurge: 1}
  selector:
    matchLabels:
      {{- include "kcpedia.selector" $component | nindent 6 }}
  template:
    metadata:
      {{- include "kcpedia.podMetadata" $component | nindent 6 }}
    spec:
      {{- include "kcpedia.pod" $component | nindent 6 }}
      containers:
        - {{ include "kcpedia.container" $component | indent 10 | trim }}
          args:
            {{- if .Values.kcp.secret }}
            {{- include "kcpedia.kcpArgs" .Values.kcp | nindent 12 }}
            {{- end }}
            {{- range $syncer.apiExports }}
            - {{ print "--api-export=" . | quote }}
            {{- end }}
            - --resources={{ join "," $syncer.mirror }}
            {{- with $syncer.exclude }}
            - --exclude-resources={{ join "," . }}
            {{- end }}
            {{- with $syncer.shards }}
            - --shards={{ join "," . }}
            {{- end }}
            - --history-retention={{ $syncer.historyRetention }}
            {{- if or $syncer.rules $syncer.clusters }}
            - --config=/etc/kcpedia/rules/config.yaml
            {{- end }}
            {{- with $syncer.adoptSources }}
            - {{ print "--adopt-source=" (join "," .) | quote }}
            {{- end }}
            {{- include "kcpedia.optionalArgs" (list $syncer (dict "maxConnections" "database-max-connections")) | trim | nindent 12 }}
            {{- if $syncer.indexFields }}
            - --index-fields
            {{- end }}
            - --metrics-bind-address=:{{ int $syncer.port }}
            {{- include "kcpedia.lastArgs" $component | nindent 12 }}
          env:
            - name: KCPEDIA_DATABASE
              {{- include "kcpedia.fromSecret" .Values.database | nindent 14 }}
            {{- with $syncer.extraEnv }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
          ports:
            - {name: metrics, containerPort: {{ int $syncer.port }}}
          livenessProbe:
            httpGet: {path: /healthz, port: metrics}
            timeoutSeconds: 5
            failureThreshold: 6
          readinessProbe:
            httpGet: {path: /readyz, port: metrics}
            periodSeconds: 5
            timeoutSeconds: 5
          volumeMounts:
            {{- if .Values.kcp.secret }}
            - {name: kcp, mountPath: /etc/kcpedia/kcp, readOnly: true}
            {{- end }}
            {{- range $i, $secret := $clusterSecrets }}
            - {name: cluster-{{ $i }}, mountPath: /etc/kcpedia/clusters/{{ $secret }}, readOnly: true}
            {{- end }}
            {{- if or $syncer.rules $syncer.clusters }}
            - {name: rules, mountPath: /etc/kcpedia/rules, readOnly: true}
            {{- end }}
            {{- with $syncer.extraVolumeMounts }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
      volumes:
        {{- if .Values.kcp.secret }}
        {{- include "kcpedia.kcpVolume" . | nindent 8 }}
        {{- end }}
        {{- range $i, $secret := $clusterSecrets }}
        - name: cluster-{{ $i }}
          secret: {secretName: {{ $secret | quote }}}
        {{- end }}
        {{- if or $syncer.rules $syncer.clusters }}
        - name: rules
          configMap: {name: {{ include "kcpedia.rulesName" . }}}
        {{- end }}
        {{- with $syncer.extraVolumes }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
---
apiVersion: v1
kind: Service
metadata:
  name: {{ include "kcpedia.name" . }}-syncer
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- include "kcpedia.componentLabels" $component | nindent 4 }}
spec:
  clusterIP: None
  # A syncer's metrics matter most when it is not ready.
  publishNotReadyAddresses: true
  selector:
    {{- include "kcpedia.selector" $component | nindent 4 }}
  ports:
    - {name: metrics, port: {{ int $syncer.port }}, targetPort: metrics}
{{- end }}
