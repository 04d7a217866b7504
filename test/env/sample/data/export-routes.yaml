apiVersion: apis.kcp.io/v1alpha1
kind: APIResourceSchema
metadata:
  name: v1.routes.example.io
spec:
  group: example.io
  scope: Namespaced
  names:
    kind: Route
    listKind: RouteList
    plural: routes
    singular: route
    shortNames: [rt]
    categories: [example]
  versions:
    - name: v1alpha1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - {name: Host, type: string, jsonPath: .spec.host}
        - {name: Gateway, type: string, jsonPath: '.spec.parentRefs[0].name'}
        - {name: Age, type: date, jsonPath: .metadata.creationTimestamp}
      schema:
        type: object
        description: A Route publishes a host name through gateways.
        properties:
          apiVersion: {type: string}
          kind: {type: string}
          metadata: {type: object}
          spec:
            type: object
            description: What the tenant asks for.
            properties:
              host: {type: string, description: The host name to publish.}
              parentRefs:
                type: array
                description: The gateways that carry the route.
                items:
                  type: object
                  required: [name]
                  properties:
                    name: {type: string}
                    port: {type: integer}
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
  name: routes.example.io
spec:
  latestResourceSchemas: [v1.routes.example.io]
  permissionClaims:
    - {resource: configmaps, all: true}
