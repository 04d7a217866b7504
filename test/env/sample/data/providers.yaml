apiVersion: apis.kcp.io/v1alpha1
kind: APIBinding
metadata:
  name: filteredvw.kcp.io
spec:
  reference:
    export: {path: "root:providers", name: filteredvw.kcp.io}
---
apiVersion: filteredvw.kcp.io/v1alpha1
kind: FilteredAPIExportEndpointSlice
metadata:
  name: shop-widgets
  labels: {env: production}
spec:
  export: {path: "root:providers", name: widgets.example.io}
  objectSelector:
    matchLabels: {app: shop}
status:
  conditions:
    - type: APIExportValid
      status: "True"
      lastTransitionTime: "2026-01-05T09:00:00Z"
---
apiVersion: filteredvw.kcp.io/v1alpha1
kind: FilteredAPIExportEndpointSlice
metadata:
  name: all-routes
  labels: {env: production}
spec:
  export: {path: "root:providers", name: routes.example.io}
  objectSelector: {}
status:
  conditions:
    - type: APIExportValid
      status: "True"
      lastTransitionTime: "2026-01-05T09:00:00Z"
---
apiVersion: filteredvw.kcp.io/v1alpha1
kind: FilteredAPIExportEndpointSlice
metadata:
  name: old-gadgets
  labels: {env: staging}
spec:
  export: {path: "root:providers", name: gadgets.example.io}
  objectSelector:
    matchLabels: {app: shop}
status:
  conditions:
    - type: APIExportValid
      status: "False"
      reason: APIExportNotFound
      message: root:providers has no APIExport gadgets.example.io
      lastTransitionTime: "2026-01-05T09:00:00Z"
