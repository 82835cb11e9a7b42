GO ?= go
GOLANGCI_LINT ?= golangci-lint

VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo devel)

# cmt needs no C compiler, and the result runs anywhere.
BUILD = CGO_ENABLED=0 $(GO)
BUILDFLAGS = -trimpath -ldflags '-X cmt/cmd/internal/cli.release=$(VERSION)'

.PHONY: build demo install dist test race e2e bench lint lint-js record-demo clean

build:
	$(BUILD) build $(BUILDFLAGS) -o bin/ ./cmd/cmt

demo: build
	bin/cmt analyze fixtures/demo/snapshot.db

# Into GOBIN, or else GOPATH/bin.
install:
	$(BUILD) install $(BUILDFLAGS) ./cmd/cmt

# Archives for Linux, macOS and Windows, on amd64 and arm64.
dist:
	rm -rf dist
	$(GO) run ./cmd/internal/dist -version '$(VERSION)' $(DISTFLAGS)

# Needs nothing but Go.
test:
	$(GO) test $(TESTFLAGS) ./...

# Needs a C compiler. The commands' own tests would take six minutes more, and
# those that are skipped only run the rules' cases again.
REPEATS = TestTheOrderOfRulesDoesNotMatter|TestASliceGivesTheSameFindings|TestCommandsQuoteNames|TestDamagedObjectsStill
race:
	$(GO) test -race -skip '$(REPEATS)' $(TESTFLAGS) ./snapshot/... ./store/... ./analyze/... ./report/...

# Starts real control planes on loopback, from KUBEBUILDER_ASSETS or from
# programs that it installs with micromamba. Needs chromium and firefox-esr on PATH.
e2e:
	$(GO) test -tags e2e -count 1 -p 1 -timeout 30m $(TESTFLAGS) ./fixtures/... ./analyze/triage/rules ./report/page ./cmd/internal/e2e

# Needs jq, and what e2e does. BENCHFLAGS='-parts targets' measures less.
bench: build
	$(BUILD) build $(BUILDFLAGS) -o bin/ ./fixtures/bench ./fixtures/bench/generate
	bin/bench $(BENCHFLAGS)

lint:
	$(GOLANGCI_LINT) run ./...
	$(GO) vet -tags e2e ./...

# ESLint and the type checker, on the scripts of the HTML report. Needs npm.
lint-js:
	npm ci --prefix .ci/js --ignore-scripts --no-audit --no-fund --loglevel error
	.ci/js/node_modules/.bin/eslint --config .ci/js/eslint.config.js --max-warnings 0 report/page/assets
	.ci/js/node_modules/.bin/tsc --project .ci/js

# Stages the demo cluster on a real control plane and captures it anew.
record-demo: build
	$(GO) run ./fixtures/demo/record

clean:
	rm -rf bin dist
