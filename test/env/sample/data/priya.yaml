apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: routes-provider}
rules:
- {nonResourceURLs: [/], verbs: [access]}
- {apiGroups: [apis.kcp.io], resources: [apiexports/content], resourceNames: [routes.example.io], verbs: [get, list, watch]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: routes-provider}
roleRef: {kind: ClusterRole, name: routes-provider}
subjects: [{kind: User, name: priya}]
