{{/* The serving certificate's names, as JSON with the keys dns and ip. */}}
{{- define "kcpedia.certificateNames" -}}
{{- $host := include "kcpedia.host" . -}}
{{- $dns := list $host (trimSuffix ".svc" $host) (include "kcpedia.name" .) (print $host ".cluster.local") -}}
{{- $ip := list -}}
{{- range .Values.tls.extraNames -}}
{{- if regexMatch "^[0-9.]+$|:" . }}{{ $ip = append $ip . }}{{ else }}{{ $dns = append $dns . }}{{ end -}}
{{- end -}}
{{- dict "dns" (uniq $dns) "ip" $ip | toJson -}}
{{- end -}}

{{/*
The generated CA and serving certificate, as JSON. Each is the one in the cluster
if that still fits. Two calls in one render may give different ones.
*/}}
{{- define "kcpedia.generatedCertificates" -}}
{{- $name := include "kcpedia.name" . -}}
{{- $ca := dict -}}
{{- with (lookup "v1" "Secret" .Release.Namespace (print $name "-ca")).data -}}
{{- $ca = buildCustomCert (get . "tls.crt") (get . "tls.key") -}}
{{- else -}}
{{- $ca = genCA (print $name "-ca") 3650 -}}
{{- end -}}

{{- $names := include "kcpedia.certificateNames" . | fromJson -}}
{{- $issuedFor := list $ca.Cert $names | toJson | sha256sum -}}
{{- $old := lookup "v1" "Secret" .Release.Namespace (include "kcpedia.tlsSecret" .) -}}
{{- $serving := dict -}}
{{- if eq $issuedFor (dig "metadata" "annotations" "kcpedia.io/issued-for" "" $old) -}}
{{- $serving = buildCustomCert (get $old.data "tls.crt") (get $old.data "tls.key") -}}
{{- else -}}
{{- $serving = genSignedCert $name $names.ip $names.dns 3650 $ca -}}
{{- end -}}
{{- dict "ca" $ca "serving" $serving "issuedFor" $issuedFor | toJson -}}
{{- end -}}
