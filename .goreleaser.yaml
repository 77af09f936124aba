# `make dist` runs this, after it has built glue.wasm, Vaude.exe and dist/extras.
version: 2
project_name: vaude
dist: dist/release

builds:
  - main: ./cmd/vaude
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    tags: [packaged]
    ldflags: ["{{ .Env.LDFLAGS }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"

snapshot:
  version_template: "{{ .Env.VERSION }}"

archives:
  - id: command-line
    formats: [tar.gz]
    format_overrides:
      - { goos: windows, formats: [zip] }
    files:
      - README*
      - CHANGELOG*
      - LICENSE*
      - docs
      - fixtures/examples
      - { src: dist/extras, dst: . }
  # Vaude.exe has an archive of its own: on Windows, it and vaude.exe are one name.
  - id: desktop
    meta: true
    name_template: "vaude-desktop_{{ .Version }}_windows_amd64"
    formats: [zip]
    files:
      - LICENSE*
      - { src: dist/Vaude.exe, strip_parent: true }
      - { src: dist/extras/THIRD-PARTY-NOTICES.txt, strip_parent: true }

checksum:
  name_template: checksums.txt
  extra_files:
    - glob: dist/Vaude.exe
