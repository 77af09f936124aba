VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null)
LDFLAGS = -s -w -X github.com/vaude-bench/vaude/bench/build.version=$(VERSION)
GOLANGCI = github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.15.0

export CGO_ENABLED = 0

.PHONY: build glue browser test race lint speed clean

# Go's own cache decides what is stale.
build: glue
	go build -trimpath -tags packaged -ldflags '$(LDFLAGS)' -o dist/vaude ./cmd/vaude

glue:
	GOOS=js GOARCH=wasm go build -trimpath -buildvcs=false -ldflags '-s -w' -o ui/glue/built/glue.wasm ./cmd/glue
	cat "$$(go env GOROOT)/lib/wasm/wasm_exec.js" > ui/glue/built/wasm_exec.txt

browser:
	@sh .ci/browser

test: browser
	go test -timeout 30m ./...

race: browser
	CGO_ENABLED=1 go test -race -timeout 60m ./...

# Some code builds for only one target, so each target gets a pass.
lint: glue ui/node_modules
	GOBIN='$(CURDIR)/dist/tools' go install $(GOLANGCI)
	dist/tools/golangci-lint run
	GOOS=windows dist/tools/golangci-lint run --build-tags packaged --tests=false ./cmd/... ./sandbox/process/... ./probe/... ./ui/...
	GOOS=darwin dist/tools/golangci-lint run ./sandbox/process/...
	GOOS=js GOARCH=wasm dist/tools/golangci-lint run ./cmd/glue/...
	cd ui && npm run --silent lint

speed: build fixtures/speed/peer/node_modules
	go run ./fixtures/speed $(ARGS)

%/node_modules: %/package-lock.json
	cd $* && npm ci --no-audit --no-fund
	touch $@

clean:
	rm -rf dist ui/glue/built
