{{- /* Mistakes that involve several values, for which the schema has no clear message. */ -}}
{{- $v := .Values -}}
{{- $host := eq $v.access "host" -}}
{{- $auth := $v.authentication -}}
{{- $proxy := $auth.frontProxy -}}
{{- $oidc := $auth.oidc | default dict -}}
{{- $own := eq $v.tls.source "secret" -}}
{{- $problems := list -}}

{{- if and (not $v.kcp.secret) (or (and $v.syncer.enabled (or (not $v.syncer.clusters) $v.syncer.apiExports)) $v.kcp.server (not $host)) -}}
{{- $problems = append $problems "kcp.secret is required by the syncer and by access=kcp: name a Secret with a kubeconfig for the root shard, or with kcp.server one with a client certificate. For plain clusters alone, use syncer.clusters with access=host" -}}
{{- end -}}
{{- $clusterNames := list -}}
{{- range $v.syncer.clusters -}}
{{- if has .name $clusterNames -}}
{{- $problems = append $problems (print "syncer.clusters has two clusters named " .name) -}}
{{- end -}}
{{- $clusterNames = append $clusterNames .name -}}
{{- end -}}
{{- if $v.kcp.server -}}
{{- if not ($v.kcp.ca).secret -}}
{{- $problems = append $problems "kcp.server needs kcp.ca.secret, the CA of the shards' serving certificates" -}}
{{- end -}}
{{- if $v.kcp.context -}}
{{- $problems = append $problems "kcp.context is for a kubeconfig of your own: with kcp.server, the chart writes it" -}}
{{- end -}}
{{- else if or $v.kcp.issuerRef ($v.kcp.ca).secret -}}
{{- $problems = append $problems "kcp.issuerRef and kcp.ca need kcp.server, the root shard's address" -}}
{{- end -}}
{{- if and $v.kcp.issuerRef $v.syncer.apiExports -}}
{{- $problems = append $problems "kcp.issuerRef makes a system:masters certificate, which syncer.apiExports has no use for: put the provider's own credentials in kcp.secret" -}}
{{- end -}}

{{- if and $host (or $auth.clientCA.secret ($auth.userCA).secret $auth.dropGroups $auth.passOnGroups ($auth.config).configMap $oidc.issuerURL $proxy.ca.secret $v.monitoring.serviceMonitor.clientCertificateSecret (ne (join "," $v.authentication.fleetReaderGroups) "system:masters,system:kcp:admin")) -}}
{{- $problems = append $problems "authentication and monitoring.serviceMonitor.clientCertificateSecret are only for access=kcp: with access=host, grant access under rbac" -}}
{{- end -}}
{{- if and $host $v.apiserver.tenantVirtualResources -}}
{{- $problems = append $problems "apiserver.tenantVirtualResources is only for access=kcp: a host's scope gives all that is mirrored in it" -}}
{{- end -}}
{{- if and (not $host) (or $v.rbac.fleetReaders $v.rbac.scopeReaders $v.rbac.metricsReaders) -}}
{{- $problems = append $problems "rbac is only for access=host: with access=kcp, grant access in kcp or with authentication.fleetReaderGroups" -}}
{{- end -}}

{{- if $proxy.ca.secret -}}
{{- if eq (not $proxy.allowedNames) (not $proxy.anyName) -}}
{{- $problems = append $problems "authentication.frontProxy needs exactly one of allowedNames, the common names of the front-proxy's certificate, and anyName" -}}
{{- end -}}
{{- if and $proxy.skipVersionCheck $proxy.headerWord.secret -}}
{{- $problems = append $problems "authentication.frontProxy.skipVersionCheck has no use with headerWord, which is safe on any version" -}}
{{- end -}}
{{- if eq $proxy.ca.secret (($auth.userCA).secret | default "") -}}
{{- if eq $proxy.ca.key ($auth.userCA.key | default "") -}}
{{- $problems = append $problems "authentication.userCA and authentication.frontProxy.ca are the same CA, so a user could pass as the front-proxy" -}}
{{- end -}}
{{- end -}}
{{- if eq (not $proxy.headerWord.secret) (not $proxy.stripsIdentityHeaders) -}}
{{- $problems = append $problems "authentication.frontProxy needs exactly one of headerWord.secret and stripsIdentityHeaders" -}}
{{- end -}}
{{- else if or $proxy.allowedNames $proxy.anyName $proxy.skipVersionCheck $proxy.headerWord.secret $proxy.stripsIdentityHeaders -}}
{{- $problems = append $problems "authentication.frontProxy.ca.secret is required to trust a front-proxy" -}}
{{- end -}}

{{- if and $oidc.issuerURL ($auth.config).configMap -}}
{{- $problems = append $problems "authentication.config excludes authentication.oidc: use the one that the front-proxy has" -}}
{{- end -}}
{{- if and (not (and $oidc.issuerURL $oidc.clientID)) (or $oidc.issuerURL $oidc.clientID $oidc.usernameClaim $oidc.usernamePrefix $oidc.groupsClaim $oidc.groupsPrefix $oidc.signingAlgs $oidc.requiredClaims ($oidc.ca).secret) -}}
{{- $problems = append $problems "authentication.oidc needs both issuerURL and clientID" -}}
{{- end -}}
{{- with $v.apiserver.explorerOIDC -}}
{{- if and (not (and .issuerURL .clientID)) (or .issuerURL .clientID .scopes .tokenOrigin) -}}
{{- $problems = append $problems "apiserver.explorerOIDC needs both issuerURL and clientID" -}}
{{- end -}}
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

{{- if and $host $v.apiserver.readinessNeedsDatabase -}}
{{- $problems = append $problems "apiserver.readinessNeedsDatabase is only for access=kcp: an APIService with no ready pod keeps the cluster from deleting namespaces" -}}
{{- end -}}
{{- if gt (mul 2 (int $v.apiserver.maxConcurrentSearches)) (int ($v.apiserver.maxConnections | default 16)) -}}
{{- $problems = append $problems "apiserver.maxConcurrentSearches may be at most half of apiserver.maxConnections" -}}
{{- end -}}

{{- if and $v.monitoring.alerts.enabled (not $v.monitoring.serviceMonitor.enabled) -}}
{{- $problems = append $problems "monitoring.alerts needs monitoring.serviceMonitor.enabled, whose targets the rules select" -}}
{{- end -}}
{{- if and ($v.monitoring.fleet).enabled (not (and $v.monitoring.serviceMonitor.enabled (include "kcpedia.scrapesAPIServer" .))) -}}
{{- $problems = append $problems "monitoring.fleet needs monitoring.serviceMonitor.enabled and, with access=kcp, its token or clientCertificateSecret" -}}
{{- end -}}

{{- if $problems -}}
{{- fail (print "the values cannot work:\n- " (join "\n- " $problems)) -}}
{{- end -}}
