VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo dev)
# The name that render and serve assume when given no --image.
IMAGE ?= localhost/planewright:latest
# podman and buildah take the same arguments.
BUILDER ?= docker
PLATFORMS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64
DIST ?= dist

export CGO_ENABLED := 0
BUILD := go build -trimpath -ldflags '-s -w -X main.version=$(VERSION)'
# Tests share one binary, and find kube-apiserver, etcd and kubectl in KUBEBUILDER_ASSETS.
TEST_ENV := KUBEBUILDER_ASSETS=$$(.ci/test-assets) && export KUBEBUILDER_ASSETS PLANEWRIGHT_BINARY='$(CURDIR)/bin/planewright'
# Never cached: the cache cannot see what the programs that a test starts have read.
TEST := go test -trimpath -count 1 -timeout 30m

.PHONY: build run test lint generate conformance e2e bench dist image help

build: ## Build bin/planewright.
	$(BUILD) -o bin/planewright ./cmd/planewright

run: build ## Serve on 127.0.0.1:8080. ARGS adds flags.
	bin/planewright serve $(ARGS)

test: build ## Run the tests, fetching kube-apiserver and etcd on first use. ARGS adds flags.
	$(TEST_ENV) && $(TEST) ./... $(ARGS)

# A cache for each path: findings cached by another checkout name its files, which no exclusion or nolint here matches.
lint: ## Run golangci-lint on all code.
	GOLANGCI_LINT_CACHE='$(CURDIR)/bin/.lint-cache$(CURDIR)' golangci-lint run

generate: ## Regenerate the OpenAPI document and the reference pages.
	go generate ./...

conformance: build ## Test against the references in ../shared and the programs of .ci/install.
	$(TEST_ENV) && $(TEST) -tags conformance -run Conformance ./... $(ARGS)

e2e: build ## Boot clusters in KUBECONFIG's cluster with image E2E_IMAGE, or in the rig whose script is RIG.
ifdef RIG
	go mod download
	'$(RIG)' load-image rig.test/planewright:e2e bin/planewright
	$(TEST_ENV) && E2E_IMAGE=rig.test/planewright:e2e '$(RIG)' run $(TEST) -v -tags e2e,rig ./internal/e2e/... $(ARGS)
else
	$(TEST_ENV) && $(TEST) -v -tags e2e ./internal/e2e/... $(ARGS)
endif

bench: build ## Measure beside the peers. Needs helm on the PATH.
	$(TEST_ENV) && $(TEST) -p 1 -v -tags bench ./internal/bench/... $(ARGS)

dist: ## Write a release archive for each of PLATFORMS, and their checksums, to DIST.
	mkdir -p '$(DIST)'
	set -e; stage=$$(mktemp -d); trap 'rm -rf "$$stage"' EXIT; \
	for platform in $(PLATFORMS); do \
		os=$${platform%/*} arch=$${platform#*/}; name=planewright_$(VERSION)_$${os}_$$arch; \
		GOOS=$$os GOARCH=$$arch $(BUILD) -o "$$stage/$$name/planewright" ./cmd/planewright; \
		cp -R $(wildcard README.md CHANGELOG.md LICENSE deploy docs examples) "$$stage/$$name"; \
		tar -C "$$stage" -czf '$(DIST)'/$$name.tar.gz $$name; \
	done
	cd '$(DIST)' && shasum -a 256 planewright_$(VERSION)_*.tar.gz > planewright_$(VERSION)_checksums.txt

image: ## Build the container image IMAGE with BUILDER.
	$(BUILDER) build --build-arg VERSION=$(VERSION) -t $(IMAGE) .

help: ## List these targets.
	@awk -F ':.*## ' '/^[a-z0-9]+:.*## / { printf "%-12s %s\n", $$1, $$2 }' Makefile
