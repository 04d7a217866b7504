apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.example.io}
spec:
  group: example.io
  scope: Namespaced
  names: {plural: widgets, kind: Widget}
  versions:
  - name: v1alpha1
    served: true
    storage: true
    schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
    additionalPrinterColumns: [{name: Color, type: string, jsonPath: .spec.color}]
---
apiVersion: example.io/v1alpha1
kind: Widget
metadata:
  name: cart-copy
  namespace: plain
  labels: {syncagent.kcp.io/remote-object-cluster: "ORIGIN"}
  annotations: {syncagent.kcp.io/remote-object-namespace: default, syncagent.kcp.io/remote-object-name: cart}
spec: {color: blue}
