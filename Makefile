# The product has no cgo, and one setting lets every build share Go's cache.
export CGO_ENABLED := 0

TOOL := go run ./test/env/cmd/tool

RACE_PACKAGES := ./internal/syncer/... ./internal/kcpclient ./internal/feed ./internal/directory ./internal/fleetmetrics ./internal/access/... ./internal/apiserver ./pkg/kubeapiserver
# These repeat what other tests do, in bulk, and take minutes under the detector.
RACE_SKIP := PassingFaults|RestoreFromABackup|ThousandsOfConsumers|RandomWrites/seed_[1-7]

CITUS_PACKAGES := ./pkg/storage/sqlstore ./internal/feed ./internal/apiserver ./test/citus

.PHONY: build tools test test-citus race lint apidiff demo bench flags dist

## build: put the syncer, the apiserver, kcpedia and kubectl-pedia in bin/
build:
	go build -o bin/ ./cmd/...

## tools: build the servers that tests run against; takes minutes the first time
tools:
	@$(TOOL) kcp kcp-front-proxy etcd kube-apiserver kube-controller-manager kubectl helm >/dev/null

## test: run every test; KCP_BIN=<folder> uses another kcp's binaries
# The tools come first because go test hides a package's output until it ends.
test: tools
	go test -p 2 -timeout 60m ./...

## test-citus: run the storage and watch tests on Citus; CITUS_BIN=<folder> has the binaries of a Postgres with the extension
test-citus:
	@test -n "$(CITUS_BIN)" || { echo "Set CITUS_BIN to the bin folder of a Postgres that has the extension citus." >&2; exit 1; }
	@test -x "$(CITUS_BIN)/initdb" -a -x "$(CITUS_BIN)/pg_config" || { echo "CITUS_BIN=$(CITUS_BIN) lacks initdb or pg_config." >&2; exit 1; }
	@test -f "$$("$(CITUS_BIN)/pg_config" --sharedir)/extension/citus.control" || { echo "The Postgres in CITUS_BIN=$(CITUS_BIN) lacks the extension citus." >&2; exit 1; }
	CITUS_BIN="$$(cd "$(CITUS_BIN)" && pwd)" go test -tags citus -p 1 -timeout 60m $(ARGS) $(CITUS_PACKAGES)

## race: run the concurrent packages' tests under the race detector; needs a C compiler
# SQLite is C translated to Go, and many times slower with the detector's checks.
# Leave them on in its driver and libc, or sync.Map loses them and races are reported falsely.
# On two threads, the timers of testing/synctest can crash the detector (https://go.dev/issue/78156).
# It finds races by the order that the code guarantees, so it still finds them on one.
race:
	CGO_ENABLED=1 go test -race -vet=off -gcflags='modernc.org/sqlite/lib=-race=false -d=checkptr=0' -skip '$(RACE_SKIP)' -cpu 1 -p 2 -timeout 30m $(RACE_PACKAGES)

## apidiff: fail if pkg/ breaks what the last release exported
apidiff:
	hack/apidiff.sh

## lint: run ESLint, go vet and golangci-lint; ESLint needs Node.js and npm
lint:
	hack/eslint.sh
	go vet -tags citus ./...
	linter=$$($(TOOL) golangci-lint) && "$$linter" run ./...

## demo: run kcpedia on a two-shard kcp with sample data, until Ctrl-C
demo:
	go run ./test/demo $(ARGS)

## bench: run the benchmark; ARGS passes flags to it
bench:
	go run ./test/bench $(ARGS)

## flags: write docs/flags.md from the binaries' --help
flags:
	go test ./test/e2e -run TestFlagReferenceMatchesHelp -update-flags

## dist: put release archives and checksums in dist/; VERSION and PLATFORMS choose
dist:
	hack/dist.sh
