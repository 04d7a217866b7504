{{- $component := list . "apiserver" }}
{{- $apiserver := .Values.apiserver }}
{{- $kcp := eq .Values.access "kcp" }}
{{- $clientCA := .Values.authentication.clientCA }}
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
            {{- if $kcp }}
            {{- include "kcpedia.kcpArgs" .Values.kcp | nindent 12 }}
            - {{ print "--fleet-reader-groups=" (join "," .Values.authentication.fleetReaderGroups) | quote }}
            {{- end }}
            {{- if $clientCA.secret }}
            - --client-ca-file=/etc/kcpedia/client-ca/ca.crt
            {{- end }}
            {{- if $proxy.ca.secret }}
            {{- $word := ternary "Remote" "$(HEADER_WORD)" $proxy.stripsIdentityHeaders }}
            - --requestheader-client-ca-file=/etc/kcpedia/front-proxy-ca/ca.crt
            - {{ print "--requestheader-allowed-names=" (join "," $proxy.allowedNames) | quote }}
            - --requestheader-username-headers=X-{{ $word }}-User
            - --requestheader-group-headers=X-{{ $word }}-Group
            - --requestheader-extra-headers-prefix=X-{{ $word }}-Extra-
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
          # This holds without the database: an APIService with no ready pod
          # keeps the whole cluster from deleting namespaces.
          readinessProbe:
            httpGet: {path: /readyz, port: https, scheme: HTTPS}
            periodSeconds: 5
            timeoutSeconds: 5
          # No subPath, which would keep a renewed Secret from reaching the pod.
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
            - {name: tls, mountPath: /etc/kcpedia/tls, readOnly: true}
            {{- if $kcp }}
            - {name: kcp, mountPath: /etc/kcpedia/kcp, readOnly: true}
            {{- end }}
            {{- if $clientCA.secret }}
            - {name: client-ca, mountPath: /etc/kcpedia/client-ca, readOnly: true}
            {{- end }}
            {{- if $proxy.ca.secret }}
            - {name: front-proxy-ca, mountPath: /etc/kcpedia/front-proxy-ca, readOnly: true}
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
        - name: kcp
          secret: {secretName: {{ .Values.kcp.secret | quote }}}
        {{- end }}
        {{- if $clientCA.secret }}
        - name: client-ca
          {{- include "kcpedia.caVolume" $clientCA | nindent 10 }}
        {{- end }}
        {{- if $proxy.ca.secret }}
        - name: front-proxy-ca
          {{- include "kcpedia.caVolume" $proxy.ca | nindent 10 }}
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
