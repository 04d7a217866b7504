apiVersion: apis.kcp.io/v1alpha1
kind: APIBinding
metadata:
  name: widgets.example.io
spec:
  reference:
    export: {path: "root:providers", name: widgets.example.io}
---
apiVersion: example.io/v1alpha1
kind: Widget
metadata:
  namespace: default
  name: prototype
  labels: {app: lab}
spec: {color: green, size: 1}
---
apiVersion: example.io/v1alpha1
kind: Widget
metadata:
  namespace: default
  name: retired
  labels: {app: lab}
  finalizers: [example.io/archive]
spec: {color: red, size: 1}
---
# kcp admits a binding to a missing export only in root or in its own workspace.
# It comes last because on kcp v0.26 it keeps later bindings here from binding.
apiVersion: apis.kcp.io/v1alpha1
kind: APIBinding
metadata:
  name: legacy.example.io
spec:
  reference:
    export: {path: "root", name: legacy.example.io}
