{{- /* Mistakes that involve several values, for which the schema has no clear message. */ -}}
{{- $v := .Values -}}
{{- $host := eq $v.access "host" -}}
{{- $proxy := $v.authentication.frontProxy -}}
{{- $own := eq $v.tls.source "secret" -}}
{{- $problems := list -}}

{{- if and (not $v.kcp.secret) (or $v.syncer.enabled (not $host)) -}}
{{- $problems = append $problems "kcp.secret is required by the syncer and by access=kcp: name a Secret with a kubeconfig for the root shard" -}}
{{- end -}}

{{- if and $host (or $v.authentication.clientCA.secret $proxy.ca.secret $v.monitoring.serviceMonitor.clientCertificateSecret (ne (join "," $v.authentication.fleetReaderGroups) "system:masters,system:kcp:admin")) -}}
{{- $problems = append $problems "authentication and monitoring.serviceMonitor.clientCertificateSecret are only for access=kcp: with access=host, grant access under rbac" -}}
{{- end -}}
{{- if and (not $host) (or $v.rbac.fleetReaders $v.rbac.scopeReaders $v.rbac.metricsReaders) -}}
{{- $problems = append $problems "rbac is only for access=host: with access=kcp, grant access in kcp or with authentication.fleetReaderGroups" -}}
{{- end -}}

{{- if $proxy.ca.secret -}}
{{- if not $proxy.allowedNames -}}
{{- $problems = append $problems "authentication.frontProxy.allowedNames is required: give the common name of the front-proxy's certificate" -}}
{{- end -}}
{{- if eq (not $proxy.headerWord.secret) (not $proxy.stripsIdentityHeaders) -}}
{{- $problems = append $problems "authentication.frontProxy needs exactly one of headerWord.secret and stripsIdentityHeaders" -}}
{{- end -}}
{{- else if or $proxy.allowedNames $proxy.headerWord.secret $proxy.stripsIdentityHeaders -}}
{{- $problems = append $problems "authentication.frontProxy.ca.secret is required to trust a front-proxy" -}}
{{- end -}}

{{- if and $own (not $v.tls.secret) -}}
{{- $problems = append $problems "tls.source=secret needs tls.secret" -}}
{{- end -}}
{{- if and $own $host (not $v.tls.caBundle) -}}
{{- $problems = append $problems "tls.source=secret with access=host needs tls.caBundle, for the APIServices" -}}
{{- end -}}
{{- if and $own $v.tls.extraNames -}}
{{- $problems = append $problems "tls.extraNames cannot be added to a certificate that you provide" -}}
{{- end -}}
{{- if and (not $own) (or $v.tls.secret $v.tls.caBundle) -}}
{{- $problems = append $problems "tls.secret and tls.caBundle need tls.source=secret" -}}
{{- end -}}
{{- if and $v.tls.issuerRef (ne $v.tls.source "certManager") -}}
{{- $problems = append $problems "tls.issuerRef needs tls.source=certManager" -}}
{{- end -}}

{{- if and $v.monitoring.alerts.enabled (not $v.monitoring.serviceMonitor.enabled) -}}
{{- $problems = append $problems "monitoring.alerts needs monitoring.serviceMonitor.enabled, whose targets the rules select" -}}
{{- end -}}

{{- if $problems -}}
{{- fail (print "the values cannot work:\n- " (join "\n- " $problems)) -}}
{{- end -}}
