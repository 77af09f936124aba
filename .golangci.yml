version: "2"

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errorlint
    - gocritic
    - misspell
    - modernize
    - nolintlint
    - revive
    - unconvert
    - usestdlibvars
  settings:
    depguard:
      rules:
        # Untrusted text is parsed and run only below sandbox/worker.
        trusted-side:
          files:
            - "**/bench/**"
            - "**/ui/**"
            - "**/probe/**"
            - "**/cmd/**"
            - "**/sandbox/protocol/**"
            - "**/sandbox/process/**"
            - "**/sandbox/session/**"
          deny:
            - { pkg: github.com/vaude-bench/vaude/sandbox/lua, desc: engines run only in the worker }
            - { pkg: github.com/vaude-bench/vaude/sandbox/risu, desc: engines run only in the worker }
            - { pkg: github.com/vaude-bench/vaude/sandbox/world, desc: engines run only in the worker }
            - { pkg: github.com/vaude-bench/vaude/sandbox/regex, desc: engines run only in the worker }
            - { pkg: github.com/vaude-bench/vaude/sandbox/macro, desc: engines run only in the worker }
            - { pkg: github.com/vaude-bench/vaude/sandbox/lint, desc: engines run only in the worker }
            - { pkg: github.com/yuin/gopher-lua, desc: engines run only in the worker }
            - { pkg: github.com/dlclark/regexp2, desc: engines run only in the worker }
        worker-entry:
          files:
            - "**/bench/**"
            - "**/ui/**"
            - "**/probe/**"
            - "!$test"
          deny:
            - { pkg: github.com/vaude-bench/vaude/sandbox/worker, desc: only an entry in cmd becomes a worker }
    errorlint:
      errorf: false # some messages quote a cause that must not be unwrapped
    nolintlint:
      require-explanation: true
      require-specific: true
  exclusions:
    presets:
      - std-error-handling

formatters:
  enable:
    - gofmt

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

run:
  allow-serial-runners: true
