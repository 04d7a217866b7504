apiVersion: apis.kcp.io/v1alpha1
kind: APIResourceSchema
metadata:
  name: v1.filteredapiexportendpointslices.filteredvw.kcp.io
spec:
  group: filteredvw.kcp.io
  scope: Cluster
  names:
    kind: FilteredAPIExportEndpointSlice
    listKind: FilteredAPIExportEndpointSliceList
    plural: filteredapiexportendpointslices
    singular: filteredapiexportendpointslice
    categories: [kcp]
  versions:
    - name: v1alpha1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - {name: Export, type: string, jsonPath: .spec.export.name}
        - {name: Age, type: date, jsonPath: .metadata.creationTimestamp}
      schema:
        type: object
        description: A view of those objects of an APIExport that match a label selector.
        properties:
          apiVersion: {type: string}
          kind: {type: string}
          metadata: {type: object}
          spec:
            type: object
            required: [export]
            properties:
              export:
                type: object
                description: The APIExport whose objects the view shows.
                required: [name]
                x-kubernetes-validations:
                  - {rule: self == oldSelf, message: export cannot be changed}
                properties:
                  path: {type: string, description: "The export's workspace, if not the slice's own."}
                  name: {type: string}
              objectSelector:
                type: object
                description: The labels that an object must have. An empty selector matches all.
                x-kubernetes-validations:
                  - {rule: self == oldSelf, message: objectSelector cannot be changed}
                properties:
                  matchLabels:
                    type: object
                    additionalProperties: {type: string}
                  matchExpressions:
                    type: array
                    items:
                      type: object
                      required: [key, operator]
                      properties:
                        key: {type: string}
                        operator: {type: string}
                        values:
                          type: array
                          items: {type: string}
          status:
            type: object
            description: What the controller last observed.
            properties:
              conditions:
                type: array
                x-kubernetes-list-type: map
                x-kubernetes-list-map-keys: [type]
                items:
                  type: object
                  required: [type, status]
                  properties:
                    type: {type: string}
                    status: {type: string}
                    reason: {type: string}
                    message: {type: string}
                    lastTransitionTime: {type: string, format: date-time}
---
apiVersion: apis.kcp.io/v1alpha1
kind: APIExport
metadata:
  name: filteredvw.kcp.io
spec:
  latestResourceSchemas: [v1.filteredapiexportendpointslices.filteredvw.kcp.io]
