version: "2"

run:
  tests: true

linters:
  default: standard # errcheck, govet, ineffassign, staticcheck, unused
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errorlint
    - gocritic
    - intrange
    - makezero
    - nolintlint
    - revive
    - rowserrcheck
    - sqlclosecheck
    - unconvert
    - usestdlibvars
    - wastedassign

  settings:
    errcheck:
      exclude-functions:
        - (*database/sql.Tx).Rollback # deferred, and a no-op after Commit
    nolintlint:
      require-explanation: true
      require-specific: true
    revive:
      rules:
        - name: context-as-argument
          arguments: [{allowTypesBefore: "*testing.T,testing.TB"}]
        - name: context-keys-type
        - name: dot-imports
        - name: early-return
        - name: error-naming
        - name: error-return
        - name: errorf
        - name: increment-decrement
        - name: indent-error-flow
        - name: package-comments
        - name: range
        - name: receiver-naming
        - name: superfluous-else
        - name: time-naming
        - name: unreachable-code
        - name: unused-parameter
        - name: var-declaration
        - name: var-naming

    # Imports point down the layers of docs/architecture.md, never up.
    # Each rule denies one layer those above it; tests may import anything.
    depguard:
      rules:
        views:
          files:
            - ${config-path}/views/**
            - ${config-path}/static/**
            - "!$test"
          deny: [pkg: bullpen/web]
        app:
          files:
            - ${config-path}/internal/app/**
            - "!$test"
          deny: [pkg: bullpen/web, pkg: bullpen/views, pkg: bullpen/static]
        schedule:
          files:
            - ${config-path}/schedule/**
            - "!$test"
          deny: [pkg: bullpen/web, pkg: bullpen/views, pkg: bullpen/static, pkg: bullpen/internal/app]
        runtime:
          files:
            - ${config-path}/runtime/**
            - "!$test"
          deny: [pkg: bullpen/web, pkg: bullpen/views, pkg: bullpen/static, pkg: bullpen/internal/app, pkg: bullpen/schedule]
        presets:
          files:
            - ${config-path}/presets/**
            - "!$test"
          deny: [pkg: bullpen/web, pkg: bullpen/views, pkg: bullpen/static, pkg: bullpen/internal/app, pkg: bullpen/schedule, pkg: bullpen/runtime]
        tools:
          files:
            - ${config-path}/internal/tools/**
            - "!$test"
          deny: [pkg: bullpen/web, pkg: bullpen/views, pkg: bullpen/static, pkg: bullpen/internal/app, pkg: bullpen/schedule, pkg: bullpen/runtime, pkg: bullpen/presets]
        llm:
          files:
            - ${config-path}/internal/llm/**
            - ${config-path}/internal/metrics/**
            - ${config-path}/internal/market/**
            - ${config-path}/internal/quant/**
            - ${config-path}/internal/evidence/**
            - "!$test"
          deny: [pkg: bullpen/web, pkg: bullpen/views, pkg: bullpen/static, pkg: bullpen/internal/app, pkg: bullpen/schedule, pkg: bullpen/runtime, pkg: bullpen/presets, pkg: bullpen/internal/tools]
        store:
          files:
            - ${config-path}/internal/store/**
            - ${config-path}/migrations/**
            - "!$test"
          deny: [pkg: bullpen/web, pkg: bullpen/views, pkg: bullpen/static, pkg: bullpen/internal/app, pkg: bullpen/schedule, pkg: bullpen/runtime, pkg: bullpen/presets, pkg: bullpen/internal/tools, pkg: bullpen/internal/llm, pkg: bullpen/internal/market, pkg: bullpen/internal/quant, pkg: bullpen/internal/evidence]
        research:
          files:
            - ${config-path}/internal/research/**
            - ${config-path}/internal/config/**
            - ${config-path}/internal/excerpt/**
            - ${config-path}/internal/live/**
            - ${config-path}/internal/markdown/**
            - ${config-path}/internal/redact/**
            - ${config-path}/internal/safejson/**
            - ${config-path}/internal/search/**
            - "!$test"
          deny: [pkg: bullpen/web, pkg: bullpen/views, pkg: bullpen/static, pkg: bullpen/internal/app, pkg: bullpen/schedule, pkg: bullpen/runtime, pkg: bullpen/presets, pkg: bullpen/internal/tools, pkg: bullpen/internal/llm, pkg: bullpen/internal/market, pkg: bullpen/internal/quant, pkg: bullpen/internal/evidence, pkg: bullpen/internal/store, pkg: bullpen/migrations]

  exclusions:
    generated: strict
    presets: [std-error-handling] # Close, Remove and printing
    paths: [node_modules]

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [bullpen]
  exclusions:
    generated: strict
    paths: [node_modules]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
