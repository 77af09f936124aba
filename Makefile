VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null)
LDFLAGS = -s -w -X github.com/vaude-bench/vaude/bench/build.version=$(VERSION)
GOLANGCI = github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.15.0
GORELEASER ?= $(or $(shell command -v goreleaser),go run github.com/goreleaser/goreleaser/v2@v2.11.2)

export CGO_ENABLED = 0

.PHONY: build glue browser test race fuzz stress lua54-long lua54-record lint speed scale desktop dist wine test-windows clean

# Go's own cache decides what is stale. Linux caches the linker's output in single
# pages, and a copy in larger ones, from which a process starts sooner.
build: glue
	go build -trimpath -tags packaged -ldflags '$(LDFLAGS)' -o dist/linked/vaude ./cmd/vaude
	install dist/linked/vaude dist/vaude

glue:
	GOOS=js GOARCH=wasm go build -trimpath -buildvcs=false -ldflags '-s -w' -o ui/glue/built/glue.wasm ./cmd/glue
	cat "$$(go env GOROOT)/lib/wasm/wasm_exec.js" > ui/glue/built/wasm_exec.txt

browser:
	@sh .ci/browser

test: browser
	go test -timeout 30m ./...

# Without GORACE, each of the thousand commands under test sleeps a second as it exits.
race: browser
	CGO_ENABLED=1 GORACE=atexit_sleep_ms=0 go test -race -timeout 60m ./...

fuzz:
	sh fixtures/stress/fuzz.sh $(or $(TIME),5m)

stress:
	go test -timeout 60m -v ./fixtures/stress -runs 10000

# These two need Debian's lua5.4.
lua54-long:
	go test -timeout 60m ./fixtures/lua54 -run Generated -programs 100000

lua54-record:
	go test ./fixtures/lua54 -record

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

# This needs GNU time.
scale: build browser
	go run ./fixtures/speed -scale -rounds 5 $(ARGS)
	go test ./ui -run '^$$' -bench Preview -benchtime 41x
	go test ./ui -run '^$$' -bench FirstRun -benchtime 9x

desktop: glue
	GOOS=windows GOARCH=amd64 go build -trimpath -tags packaged -ldflags '$(LDFLAGS) -H windowsgui' -o dist/Vaude.exe ./cmd/desktop

# A snapshot is goreleaser's word for a release that it does not publish.
dist: build desktop
	mkdir -p dist/extras/completions
	go run ./fixtures/notices > dist/extras/THIRD-PARTY-NOTICES.txt
	dist/vaude completion bash > dist/extras/completions/vaude.bash
	dist/vaude completion zsh > dist/extras/completions/_vaude
	dist/vaude completion fish > dist/extras/completions/vaude.fish
	dist/vaude completion powershell > dist/extras/completions/vaude.ps1
	VERSION='$(or $(VERSION),devel)' LDFLAGS='$(LDFLAGS)' $(GORELEASER) release --snapshot --clean --parallelism 2 --timeout 1h

wine:
	sh .ci/wine

test-windows: wine browser build desktop
	GOOS=windows GOARCH=amd64 go build -trimpath -tags packaged -ldflags '$(LDFLAGS)' -o dist/windows/vaude.exe ./cmd/vaude
	sh .ci/test-windows

%/node_modules: %/package-lock.json
	cd $* && npm ci --no-audit --no-fund
	touch $@

clean:
	rm -rf dist ui/glue/built
