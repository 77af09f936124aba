name: CI

on:
  push:
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    container: golang:1.26-bookworm
    steps:
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: bash .ci/run

  vulnerabilities:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-go@v5
        with:
          go-version: stable
      - run: go run golang.org/x/vuln/cmd/govulncheck@v1.10.0 ./...

  desktop:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # the version comes from the tags
      - uses: actions/setup-go@v5
        with:
          go-version: stable
      - run: make desktop
      - uses: actions/upload-artifact@v4
        with:
          name: desktop
          path: dist/Vaude.exe

  probe:
    needs: desktop
    runs-on: windows-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-go@v5
        with:
          go-version: stable
      - uses: actions/download-artifact@v4
        with:
          name: desktop
          path: dist
      # A folder of its own: here vaude.exe and Vaude.exe are one name.
      - run: go build -o dist/windows/vaude.exe ./cmd/vaude
      - run: dist/windows/vaude.exe probe --exe dist/Vaude.exe --require-webview2 --notes probe-record.md
      - if: always()
        uses: actions/upload-artifact@v4
        with:
          name: probe-record
          path: probe-record.md
