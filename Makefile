SERVERS := bash internal/testserver/servers.sh
CLIENTS := bash sqltest/testdata/clients/install.sh

# Extra flags for go test, such as TESTFLAGS=-race, and for `plumbline serve` or `demo`.
TESTFLAGS ?=
ARGS ?=

# Each pair is a PostgreSQL version and a MySQL version.
VERSIONS ?= 15:8.0 18:8.4 18:9 15:mariadb
PACKAGES ?= ./...

# How long each fuzz target runs.
FUZZTIME ?= 30s

.PHONY: bench bench-scale generate build demo dist run test test-servers test-clients test-versions fuzz lint

build:
	go build -o bin/plumbline ./cmd/plumbline

demo: build
	bin/plumbline demo $(ARGS)

run: build
	bin/plumbline serve $(ARGS)

# Writes the release archive and its checksum to dist/.
dist:
	@bash .ci/dist

# Rewrites docs/reference.md and the golden files that are made from declarations.
generate:
	go test ./cmd/plumbline/app -rewrite

test: test-servers
	@$(CLIENTS) debian
	go test -timeout 20m $(TESTFLAGS) $(PACKAGES)

test-servers:
	@$(SERVERS) install postgres $(PLUMBLINE_TEST_POSTGRES)
	@$(SERVERS) install mysql $(PLUMBLINE_TEST_MYSQL)
	@$(SERVERS) install chromium

# Adds Superset and the newest psql and Python drivers to the clients that `make test` drives.
test-clients: test-servers
	@$(CLIENTS) debian
	@$(CLIENTS) newest
	go test -timeout 20m $(TESTFLAGS) ./sqltest/clienttest -newest

# The figures of docs/performance.md. Both want a machine that is otherwise idle.
bench: test-servers
	@$(CLIENTS) debian
	go test ./sqltest/benchtest -run '^$$' -bench AgainstPostgres -benchtime 7x -timeout 1h $(TESTFLAGS)

bench-scale: test-servers
	go test ./sqltest/benchtest -run '^$$' -bench Scale -benchtime 5x -timeout 2h $(TESTFLAGS)

# A version that cannot be installed is a failure here, never a skip.
test-versions:
	@set -e; for pair in $(VERSIONS); do \
		export PLUMBLINE_TEST_POSTGRES=$${pair%:*} PLUMBLINE_TEST_MYSQL=$${pair#*:}; \
		echo "== PostgreSQL $$PLUMBLINE_TEST_POSTGRES, MySQL $$PLUMBLINE_TEST_MYSQL"; \
		CI=true $(MAKE) --no-print-directory test-servers; \
		$(MAKE) --no-print-directory test; \
	done

# go test fuzzes one target at a time. An input that fails is saved under the package's testdata/fuzz.
# Left to itself, it would spend most of a short run shrinking inputs that do not fail.
fuzz:
	@set -e; packages=$$(go list -f '{{.Dir}}' $(PACKAGES)); for package in $$packages; do \
		for target in $$(grep -hos '^func Fuzz[A-Za-z0-9_]*' $$package/*_test.go | cut -c6-); do \
			echo "== $$target in .$${package#$(CURDIR)}"; \
			go test $(TESTFLAGS) -run '^$$' -fuzz "^$$target\$$" -fuzztime $(FUZZTIME) -fuzzminimizetime 50x $$package; \
		done; \
	done

lint:
	@unformatted=$$(gofmt -l .) && test -z "$$unformatted" || { echo "Run gofmt -w on: $$unformatted"; exit 1; }
	go vet ./...
	bash .ci/golangci-lint run ./...
	go mod tidy -diff
