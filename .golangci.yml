version: "2"
run:
  allow-parallel-runners: true
  build-tags: [gke_guest, gnugo, gnugo_tripwire, peers]
linters:
  enable:
    - errorlint
    - misspell
    - nolintlint
    - revive
    - unconvert
    - usestdlibvars
  exclusions:
    presets:
      - std-error-handling
  settings:
    nolintlint:
      require-explanation: true
      require-specific: true
      allow-unused: true # some apply to one target only
formatters:
  enable:
    - gofmt
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
