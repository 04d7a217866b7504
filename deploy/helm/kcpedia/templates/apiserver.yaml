{{- $component := list . "apiserver" }}
{{- $apiserver := .Values.apiserver }}
{{- $kcp := eq .Values.access "kcp" }}
{{- $proxy := .Values.authentication.frontProxy }}
apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ include "kcpedia.name" . }}-apiserver
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- include "kcpedia.componentLabels" $component | nindent 4 }}
automountServiceAccountToken: {{ not $kcp }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ include "kcpedia.name" . }}-apiserver
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- include "kcpedia.componentLabels" $component | nindent 4 }}
spec:
  replicas: {{ int $apiserver.replicas }}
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
      # The shutdown delay, and then up to 20 s for requests in flight.
      terminationGracePeriodSeconds: 40
      containers:
        - {{ include "kcpedia.container" $component | indent 10 | trim }}
          args:
            - --access={{ .Values.access }}
            - --secure-port={{ int $apiserver.port }}
            - --tls-cert-file=/etc/kcpedia/tls/tls.crt
            - --tls-private-key-file=/etc/kcpedia/tls/tls.key
            - --shutdown-delay-duration=5s
            {{- include "kcpedia.optionalArgs" (list $apiserver (dict
                "maxConnections" "database-max-connections" "maxConcurrentSearches" "max-concurrent-searches" "maxQueueWait" "max-queue-wait"
                "maxWatches" "max-watches" "maxRequestsInFlight" "max-requests-inflight" "tenantMaxNamespaces" "tenant-max-namespaces")) | trim | nindent 12 }}
            {{- if $kcp }}
            {{- include "kcpedia.kcpArgs" .Values.kcp | nindent 12 }}
            {{- include "kcpedia.authenticationArgs" . | nindent 12 }}
            {{- end }}
            {{- with $apiserver.tenantVirtualResources }}
            - --tenant-virtual-resources={{ join "," . }}
            {{- end }}
            {{- if .Values.monitoring.fleet.enabled }}
            - --prepare-fleet-metrics
            {{- end }}
            {{- with $apiserver.corsAllowedOrigins }}
            - {{ print "--cors-allowed-origins=" (join "," .) | quote }}
            {{- end }}
            {{- with $apiserver.explorerOIDC }}
            {{- range $flag, $value := dict "issuer-url" .issuerURL "client-id" .clientID "scopes" (join "," .scopes) "token-origin" .tokenOrigin }}
            {{- if $value }}
            - {{ print "--explorer-oidc-" $flag "=" $value | quote }}
            {{- end }}
            {{- end }}
            {{- end }}
            {{- include "kcpedia.lastArgs" $component | nindent 12 }}
          env:
            - name: KCPEDIA_DATABASE
              {{- $database := .Values.database }}
              {{- include "kcpedia.fromSecret" (ternary $database $database.reader (not $database.reader.secret)) | nindent 14 }}
            - {name: TMPDIR, value: /tmp}
            {{- if $proxy.headerWord.secret }}
            - name: HEADER_WORD
              {{- include "kcpedia.fromSecret" $proxy.headerWord | nindent 14 }}
            {{- end }}
            {{- with $apiserver.extraEnv }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
          ports:
            - {name: https, containerPort: {{ int $apiserver.port }}}
          livenessProbe:
            httpGet: {path: /livez, port: https, scheme: HTTPS}
            timeoutSeconds: 5
            failureThreshold: 6
          # /readyz holds without the database: an APIService with no ready pod
          # keeps the whole cluster from deleting namespaces.
          readinessProbe:
            httpGet: {path: /readyz{{ if $apiserver.readinessNeedsDatabase }}/database{{ end }}, port: https, scheme: HTTPS}
            periodSeconds: 5
            timeoutSeconds: 5
          # No subPath, which would keep a renewed Secret from reaching the pod.
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
            - {name: tls, mountPath: /etc/kcpedia/tls, readOnly: true}
            {{- if $kcp }}
            - {name: kcp, mountPath: /etc/kcpedia/kcp, readOnly: true}
            {{- end }}
            {{- with include "kcpedia.authenticationMounts" . }}
            {{- trim . | nindent 12 }}
            {{- end }}
            {{- with $apiserver.extraVolumeMounts }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
      volumes:
        - name: tmp
          emptyDir: {{ toJson $apiserver.tmpDir }}
        - name: tls
          secret: {secretName: {{ include "kcpedia.tlsSecret" . | quote }}}
        {{- if $kcp }}
        {{- include "kcpedia.kcpVolume" . | nindent 8 }}
        {{- end }}
        {{- with include "kcpedia.authenticationVolumes" . }}
        {{- trim . | nindent 8 }}
        {{- end }}
        {{- with $apiserver.extraVolumes }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
---
apiVersion: v1
kind: Service
metadata:
  name: {{ include "kcpedia.name" . }}
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- include "kcpedia.componentLabels" $component | nindent 4 }}
  {{- with .Values.service.annotations }}
  annotations:
    {{- toYaml . | nindent 4 }}
  {{- end }}
spec:
  type: {{ .Values.service.type }}
  selector:
    {{- include "kcpedia.selector" $component | nindent 4 }}
  ports:
    - {name: https, port: {{ int .Values.service.port }}, targetPort: https}
{{- if $apiserver.disruptionBudget.enabled }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: {{ include "kcpedia.name" . }}-apiserver
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- include "kcpedia.componentLabels" $component | nindent 4 }}
spec:
  maxUnavailable: {{ $apiserver.disruptionBudget.maxUnavailable }}
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      {{- include "kcpedia.selector" $component | nindent 6 }}
{{- end }}
