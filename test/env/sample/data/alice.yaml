apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: example-reader
rules:
  - {nonResourceURLs: [/], verbs: [access]}
  - {apiGroups: [example.io], resources: [widgets, routes], verbs: [get, list, watch]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: example-reader
roleRef: {kind: ClusterRole, name: example-reader}
subjects:
  - {kind: User, name: alice}
