version: "2"

run:
  tests: true
  build-tags: [citus]
  timeout: 30m

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - errorlint
    - misspell
    - rowserrcheck
    - unconvert
  exclusions:
    presets:
      # Errors from Close, Flush and printing.
      - std-error-handling
    # Exceptions go here and not in nolint comments. Checkouts share the linter's cache, which replays a
    # finding under the first one's path, and so cannot see such a comment once that checkout is deleted.
    rules:
      # These hand the body to something that closes it.
      - linters: [bodyclose]
        path: (internal/kcpclient/client|test/env/request|test/env/stack/watch)\.go$
      # These test that a misspelt name gets a suggestion.
      - linters: [misspell]
        path: _test\.go$
        text: (defualt|gagdets|wigdets|reserach)
      # A refusal starts with a capital, as Kubernetes's does.
      - linters: [staticcheck]
        path: internal/access/errors\.go$
        text: ST1005

formatters:
  enable:
    - gofmt

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
