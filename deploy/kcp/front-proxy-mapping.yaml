# Add these entries to the --mapping-file of kcp's front-proxy, and restart it.
#
# kcpedia-ca.crt is the ca.crt of the Secret kcpedia-tls. The client certificate
# is the one that the file's other entries use.
#
# Replace WORD with the value of authentication.frontProxy.headerWord, and keep
# the file secret. With stripsIdentityHeaders, leave the three header lines out.
- path: /services/kcpedia/
  backend: https://kcpedia.kcpedia.svc:443
  backend_server_ca: /etc/kcp/kcpedia-ca.crt
  proxy_client_cert: /etc/kcp/requestheader.crt
  proxy_client_key: /etc/kcp/requestheader.key
  user_header: X-WORD-User
  group_header: X-WORD-Group
  extra_header_prefix: X-WORD-Extra-
- path: /services/filtered-apiexport/
  backend: https://kcpedia.kcpedia.svc:443
  backend_server_ca: /etc/kcp/kcpedia-ca.crt
  proxy_client_cert: /etc/kcp/requestheader.crt
  proxy_client_key: /etc/kcp/requestheader.key
  user_header: X-WORD-User
  group_header: X-WORD-Group
  extra_header_prefix: X-WORD-Extra-
