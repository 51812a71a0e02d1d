version: "2"

run:
  build-tags: [install, package, systemd, terminals] # tests that have make targets of their own

linters:
  default: none
  enable:
    - depguard
    - errcheck
    - errorlint
    - govet
    - ineffassign
    - misspell
    - revive
    - staticcheck
    - unconvert
    - unused
  exclusions:
    presets:
      - std-error-handling # Close, Remove and printing
  settings:
    revive:
      enable-default-rules: true
      rules:
        - name: file-length-limit
          arguments: [{ max: 600 }]
    # Who may import whom. Each rule denies all of kaiwu/ and allows what it lists;
    # a trailing $ means that package alone, without those below it.
    depguard:
      rules:
        fyne:
          list-mode: lax
          files: ["**/cmd/kaiwu/**", "**/engine/**", "**/hosts/**", "**/assets/**", "**/internal/**"]
          deny: [{ pkg: fyne.io, desc: the kaiwu executable is pure Go and starts for every hook }]
        test-kit:
          list-mode: lax
          files: ["$all", "!$test", "!**/internal/testing/claudetest/**"]
          deny: [{ pkg: kaiwu/internal/testing/claudetest, desc: it is for tests and the demo }]
        clients:
          list-mode: lax
          files: ["**/app/**", "**/tray/**", "!$test"]
          allow: [kaiwu/app, kaiwu/tray, kaiwu/assets, kaiwu/engine/api, kaiwu/engine/client, kaiwu/engine/homedir, kaiwu/hosts/grid, kaiwu/hosts/native]
          deny: [{ pkg: kaiwu/, desc: the desktop is one more client of the engine }]
        assets:
          list-mode: lax
          files: ["**/assets/**", "!$test"]
          allow: [kaiwu/engine/api]
          deny: [{ pkg: kaiwu/, desc: assets knows only the wire types }]
        hosts:
          list-mode: lax
          files: ["**/hosts/**", "!$test"]
          allow: [kaiwu/hosts, kaiwu/internal, kaiwu/engine/claude/variables] # to keep Claude's variables from the programs that they open
          deny: [{ pkg: kaiwu/, desc: hosts know nothing else of Claude and nothing of the engine }]
        leaves:
          list-mode: lax
          files: ["**/internal/socket/**", "**/internal/process/**", "**/internal/deadline/**", "**/internal/filewatch/**", "**/internal/pattern/**", "**/hosts/grid/**", "!$test"]
          deny: [{ pkg: kaiwu/, desc: "everyone may import this package, so it imports nothing of ours" }]
        engine:
          list-mode: lax
          files: ["**/engine/**", "!$test"]
          allow: [kaiwu/engine, kaiwu/hosts, kaiwu/internal, kaiwu/assets$] # it words the few lines shown inside the terminal
          deny: [{ pkg: kaiwu/, desc: the engine knows none of its clients }]
        api:
          list-mode: lax
          files: ["**/engine/api/**", "!$test"]
          deny: [{ pkg: kaiwu/, desc: every client links the wire types }]
        client:
          list-mode: lax
          files: ["**/engine/client/**", "!$test"]
          allow: [kaiwu/engine/api, kaiwu/engine/attention, kaiwu/engine/claude/variables, kaiwu/engine/homedir, kaiwu/internal/daemon, kaiwu/internal/socket, kaiwu/internal/process]
          deny: [{ pkg: kaiwu/, desc: a client knows the engine only through its API }]
        session:
          list-mode: lax
          files: ["**/engine/session/**", "!$test"]
          allow: [kaiwu/engine/api, kaiwu/engine/attention, kaiwu/internal/deadline, kaiwu/engine/driver$, kaiwu/engine/evidence, kaiwu/engine/ledger, kaiwu/engine/settings, kaiwu/engine/store]
          deny: [{ pkg: kaiwu/, desc: a session never knows which runtime it has }]
        decisions:
          list-mode: lax
          files: ["**/engine/ledger/**", "**/engine/attention/**", "**/engine/evidence/**", "!$test"]
          allow: [kaiwu/engine/api, kaiwu/internal/deadline, kaiwu/engine/driver$, kaiwu/engine/evidence, kaiwu/engine/store]
          deny:
            - { pkg: kaiwu/, desc: decisions go by the evidence that they are given }
            - { pkg: os, desc: decisions do no input or output }
            - { pkg: context, desc: decisions never wait }
        driver:
          list-mode: lax
          files: ["**/engine/driver/*.go", "!$test"]
          allow: [kaiwu/engine/api, kaiwu/engine/evidence]
          deny: [{ pkg: kaiwu/, desc: the runtime interface depends on no runtime }]
        runtimes:
          list-mode: lax
          files: ["**/engine/driver/*/**", "!$test"]
          allow: [kaiwu/engine/api, kaiwu/engine/driver$, kaiwu/internal, kaiwu/engine/evidence, kaiwu/engine/homedir, kaiwu/engine/driver/headless, kaiwu/engine/claude/, kaiwu/hosts]
          deny: [{ pkg: kaiwu/, desc: a runtime reports to its session through the driver interface }]
        claude:
          list-mode: lax
          files: ["**/engine/claude/**", "!$test"]
          allow: [kaiwu/engine/api, kaiwu/engine/client, kaiwu/engine/evidence, kaiwu/engine/claude/, kaiwu/engine/homedir, kaiwu/internal, kaiwu/hosts/grid]
          deny: [{ pkg: kaiwu/, desc: these packages hold knowledge of Claude Code and nothing else }]
        storage:
          list-mode: lax
          files: ["**/engine/store/**", "**/engine/settings/**", "**/engine/workspace/**", "!$test"]
          allow: [kaiwu/engine/api, kaiwu/engine/workspace/draft]
          deny: [{ pkg: kaiwu/, desc: storage knows only the wire types }]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

formatters:
  enable:
    - gofmt
