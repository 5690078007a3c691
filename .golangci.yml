version: "2"

run:
  build-tags: [bench, conformance, e2e, rig]
  tests: true

linters:
  default: standard
  enable:
    - asciicheck
    - bidichk
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errname
    - errorlint
    - gocheckcompilerdirectives
    - gochecknoinits
    - gocritic
    - intrange
    - makezero
    - misspell
    - nilerr
    - nilnesserr
    - nolintlint
    - nosprintfhostport
    - reassign
    - revive
    - testifylint
    - unconvert
    - usestdlibvars
    - wastedassign
  settings:
    depguard:
      rules:
        weight:
          files: ["!$test", "!**/internal/testenv/**", "!**/internal/e2e/**", "!**/internal/bench/**"]
          deny:
            - {pkg: k8s.io/client-go/kubernetes, desc: &heavy "it slows every start and swells the keeper; use internal/kube"}
            - {pkg: k8s.io/client-go/discovery, desc: *heavy}
            - {pkg: k8s.io/client-go/informers, desc: *heavy}
            - {pkg: k8s.io/client-go/restmapper, desc: *heavy}
            - {pkg: k8s.io/client-go/tools/cache, desc: *heavy}
            - {pkg: k8s.io/client-go/tools/leaderelection, desc: *heavy}
            - {pkg: k8s.io/cli-runtime, desc: *heavy}
            - {pkg: sigs.k8s.io/controller-runtime, desc: *heavy}
        public:
          files: ["**/api/*.go", "**/api/**/*.go", "!$test"]
          deny:
            - {pkg: github.com/planewright/planewright/internal, desc: the public packages import nothing internal}
    nolintlint:
      require-explanation: true
      require-specific: true
    testifylint:
      # Tables of cases use assert on errors, so that one failure hides no other.
      disable: [require-error, float-compare]
  exclusions:
    presets: [std-error-handling]

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/planewright/planewright]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
