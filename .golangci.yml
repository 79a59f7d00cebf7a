version: "2"

run:
  build-tags: [e2e, bench]
  allow-serial-runners: true

linters:
  default: standard
  enable:
    - bidichk
    - bodyclose
    - copyloopvar
    - durationcheck
    - errname
    - errorlint
    - exhaustive
    - gocheckcompilerdirectives
    - gocognit
    - gocritic
    - intrange
    - makezero
    - mirror
    - misspell
    - modernize
    - nilerr
    - nilnesserr
    - nolintlint
    - nosprintfhostport
    - reassign
    - revive
    - rowserrcheck
    - sloglint
    - sqlclosecheck
    - unconvert
    - unparam
    - usestdlibvars
    - wastedassign
    - wrapcheck
  settings:
    errcheck:
      exclude-functions:
        - (*database/sql.Tx).Rollback
    exhaustive:
      default-signifies-exhaustive: true
    gocognit:
      min-complexity: 30
    misspell:
      ignore-rules: [noteable] # a field of GitLab's
    nolintlint:
      require-explanation: true
      require-specific: true
    revive:
      rules:
        - name: context-as-argument
          arguments:
            - allowTypesBefore: "*testing.T,testing.TB"
        - name: early-return
        - name: error-return
        - name: exported
          arguments: [disableStutteringCheck]
        - name: indent-error-flow
        - name: package-comments
        - name: receiver-naming
        - name: superfluous-else
        - name: time-equal
        - name: unreachable-code
        - name: var-naming
    # A service wraps the error of a query or a library with what it was doing. What comes from
    # Belfry's other packages is wrapped already, or is a refusal that is shown as it is.
    wrapcheck:
      ignore-package-globs: [belfry/app/*]
      extra-ignore-sigs: [db.DB).Write(, db.Writing, db.OrNotFound(, db.OrTaken(]
  exclusions:
    presets:
      - std-error-handling
    rules:
      - path-except: ^app/hub/
        linters: [wrapcheck]
      - path: _test\.go
        linters: [wrapcheck]
      # A test reads better when it names the person, even if it is always the same one.
      - path: _test\.go
        linters: [unparam]
        text: always receives

formatters:
  enable:
    - gofmt

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
