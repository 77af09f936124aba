VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null)
LDFLAGS = -s -w -X github.com/vaude-bench/vaude/bench/build.version=$(VERSION)
GOLANGCI = github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.15.0
# Tools are built once into this folder, under a name that holds their version.
TOOLS = $(CURDIR)/dist/tools

export CGO_ENABLED = 0

.PHONY: build glue browser test race lint clean

# Go's own cache decides what is stale.
build: glue
	go build -trimpath -tags packaged -ldflags '$(LDFLAGS)' -o dist/vaude ./cmd/vaude

glue:
	GOOS=js GOARCH=wasm go build -trimpath -buildvcs=false -ldflags '-s -w' -o ui/glue/built/glue.wasm ./cmd/glue
	cat "$$(go env GOROOT)/lib/wasm/wasm_exec.js" > ui/glue/built/wasm_exec.txt

clean:
	rm -rf dist ui/glue/built
