GKE := dist/linux-amd64/gke
VERSION ?= $(shell git describe --tags --always --dirty)

.PHONY: all setup setup-test build quick test test-peers linter lint bench soak packages release clean
.NOTPARALLEL:

all: build
	$(GKE) verify dist/windows-386/refengine.dll dist/windows-amd64/refengine.dll dist/linux-amd64/refengine.so
	engine=refengine; if [ -f dist/windows-386/network.bin.gz ]; then engine=neural; fi; \
	$(GKE) analyze dist/windows-386/$$engine.dll examples/game.sgf --move 130 --time 3s

setup:
	@sh toolchain/setup.sh

setup-test:
	@sh toolchain/setup.sh test

build: setup
	go run ./build

# Leaves out the tests that need Wine, a browser or the build of a release, and the
# six longest suites, which would double its time.
quick:
	go test -short -count=1 $$(go list ./... | grep -Ev '/tests/(cengine|chost|faults|gnugo|match|roundtrip)$$')

# The tests build and run real libraries, which go test's cache cannot see.
test: setup-test build
	GKE_RUNNERS="$(CURDIR)/dist/linux-amd64/runners" go test -race -count=1 -timeout 25m ./...

# Against other people's programs, which micromamba gets from conda-forge.
test-peers: setup-test build
	GKE_RUNNERS="$(CURDIR)/dist/linux-amd64/runners" go test -race -count=1 -timeout 25m -tags peers ./tests/peers/...

linter:
	CGO_ENABLED=0 GOBIN="$(CURDIR)/dist/tools" go install -trimpath github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.15.0

lint: setup-test linter
	@sh .ci/lint

bench: setup-test build
	go run ./tests/bench/poll
	go run ./tests/bench/search

soak: build
	go run ./tests/soak

packages: setup
	go run ./build -packages

release: setup
	rm -rf dist/windows-386 dist/windows-amd64 dist/linux-amd64
	go run ./build -release $(VERSION)

clean:
	rm -rf dist
