version: "2"

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errorlint
    - forbidigo
    - misspell
    - nilerr
    - nolintlint
    - revive
    - rowserrcheck
    - unconvert
    - unparam
    - wastedassign
  settings:
    errcheck:
      exclude-functions:
        # Messages to a terminal: there is nowhere left to report their failure.
        - fmt.Fprint
        - fmt.Fprintf
        - fmt.Fprintln
    forbidigo:
      forbid:
        - { pattern: '^os\.RemoveAll$', msg: durable.RemoveAll works on every Windows file system }
    nolintlint:
      require-explanation: true
      require-specific: true
    depguard:
      rules:
        core:
          files: ["${base-path}/core/**", "!$test"]
          deny:
            - { pkg: spile/sap, desc: core imports no other folder }
            - { pkg: spile/dest, desc: core imports no other folder }
            - { pkg: spile/gui, desc: core imports no other folder }
            - { pkg: spile/resources, desc: core imports no other folder }
            - { pkg: fyne.io, desc: only gui draws }
        sap:
          files: ["${base-path}/sap/**", "!$test"]
          deny:
            - { pkg: spile/dest, desc: sources know no destination }
            - { pkg: spile/gui, desc: sources know no window }
        dest:
          files: ["${base-path}/dest/**", "!$test"]
          deny:
            - { pkg: spile/sap, desc: destinations know no source }
            - { pkg: spile/gui, desc: destinations know no window }
        demo:
          files: ["${base-path}/sap/demo/**", "!$test"]
          deny:
            - { pkg: spile/core, desc: the demo system shares no code with the clients }
            - { pkg: spile/sap/rfc, desc: the demo system shares no code with the clients }
            - { pkg: spile/sap/tables, desc: the demo system shares no code with the clients }
        faces:
          files: ["${base-path}/gui/**", "${base-path}/core/cli/**", "!$test", "!**/desktest/**"]
          deny:
            - { pkg: spile/sap, desc: connectors come from main }
            - { pkg: spile/dest, desc: connectors come from main }
            - { pkg: spile/core/engine, desc: "go through workspace, catalog or runner" }
            - { pkg: spile/core/spool, desc: "go through workspace, catalog or runner" }
            - { pkg: spile/core/state, desc: "go through workspace, catalog or runner" }
        opengl:
          files: ["$all", "!${base-path}/gui/launch/**"]
          deny:
            - { pkg: fyne.io/fyne/v2/app, desc: only gui/launch may pull in OpenGL }
  exclusions:
    rules:
      - { linters: [forbidigo], path: '_test\.go$|test/' }

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

formatters:
  enable: [gofmt]
