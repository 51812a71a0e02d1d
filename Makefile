# Each target installs what it needs and is missing, and says so: system packages with the
# system's package manager, everything else into .tools/. You need only git, make and Go.

CLAUDE_VERSION := 2.1.358
OLDER_CLAUDE_VERSIONS := 2.1.200 2.1.250
LINTER_VERSION := v2.15.0
# The tests upgrade from this release.
RELEASED_VERSION := 0.1.0
RELEASED_COMMIT := 06803484de8cadd4e42c46d7617e58c123870dae

CLAUDE := .tools/claude-$(CLAUDE_VERSION)/claude
OLDER_CLAUDES := $(OLDER_CLAUDE_VERSIONS:%=.tools/claude-%/claude)
LINTER := .tools/golangci-lint-$(LINTER_VERSION)/golangci-lint
RELEASED := .tools/kaiwu-$(RELEASED_VERSION)/kaiwu
ZELLIJ := .tools/zellij/bin/zellij
INSTALL := sh installer/install-missing.sh

# One package at a time: the tests time real keystrokes against a real Claude Code.
GO_TEST := go test -p 1 -timeout 30m
MAIN_SCENARIOS := ./internal/testing/scenarios -run 'Compat|Contract'

# A package needs Claude if its tests import the test kit. The others are the quick ones.
TEST_IMPORTS = go list -f '{{if or .TestGoFiles .XTestGoFiles}}{{.ImportPath}} {{join .TestImports " "}} {{join .XTestImports " "}} {{end}}' ./...
WITH_CLAUDE = $(shell $(TEST_IMPORTS) | grep '/claudetest ' | cut -d' ' -f1)
WITHOUT_CLAUDE = $(shell $(TEST_IMPORTS) | grep -v '/claudetest ' | cut -d' ' -f1)

# With a display, `run` and `demo` start the tray app; without one, Claude in this terminal.
ifneq ($(DISPLAY)$(filter Darwin,$(shell uname -s)),)
APP := bin/kaiwu-desktop
START := "$(CURDIR)/bin/kaiwu-desktop"
APP_PACKAGES := tmux font
else
APP := bin/kaiwu
START := "$(CURDIR)/bin/kaiwu" claude
APP_PACKAGES := tmux
endif

# The pinned Claude Code stands in only for those who have none.
STAND_IN := $(if $(shell command -v claude),,$(CLAUDE))

.PHONY: help run demo build claude test test-quick test-lived-in test-race test-rounds test-compat test-hosts test-pane test-input-methods test-redraw cross-build bench soak lint clean bin/kaiwu bin/kaiwu-desktop
.PHONY: package package-macos test-package
.NOTPARALLEL:

help:
	@echo 'make run                 build and start Kaiwu'
	@echo 'make demo                the same with a scripted model in a scratch home; needs no account'
	@echo 'make build               build bin/kaiwu and bin/kaiwu-desktop'
	@echo 'make install             install both programs in PREFIX (~/.local); on a Mac the app goes into ~/Applications'
	@echo 'make uninstall           remove them again'
	@echo 'make test                run every test, with Claude Code $(CLAUDE_VERSION)'
	@echo 'make test-quick          run the tests that need no Claude Code, with the race detector'
	@echo 'make test-lived-in       run the main scenarios with a subscription, a launcher, slow hooks, other keys and vim mode'
	@echo 'make test-race           run the main scenarios against a Kaiwu built with the race detector'
	@echo 'make test-rounds         repeat the races between a send, a typist and a dialog $(ROUNDS) times each'
	@echo 'make test-compat         run the main scenarios with Claude Code $(OLDER_CLAUDE_VERSIONS)'
	@echo 'make test-hosts          run every scenario on zellij and on the console'
	@echo 'make test-tmux           run the main scenarios on tmux $(TMUX_VERSIONS)'
	@echo 'make test-pane           race 100 sends against typing in the terminal pane, on each host'
	@echo 'make test-input-methods  type 100 prompts each through fcitx5 and IBus'
	@echo 'make test-terminals      open a session in real terminal apps, on X11 and Wayland'
	@echo 'make test-systemd        end the scope of an app under a real user systemd (needs sudo)'
	@echo 'make test-redraw         run the main scenarios behind a console that redraws, as that of Windows 10 does'
	@echo 'make test-windows        run the main scenarios and the app with the Windows Claude Code under Wine 10 (needs sudo once)'
	@echo 'make test-arm64          run scenarios with the arm64 kaiwu under qemu'
	@echo 'make test-install        install, upgrade and uninstall in a scratch prefix'
	@echo 'make cross-build         build the command line for the other systems, into bin/cross/'
	@echo 'make package             write the installers to dist/: on Linux for Linux and Windows, on a Mac for macOS'
	@echo 'make package-linux-arm64 cross-build the Linux packages for arm64 (needs apt)'
	@echo 'make test-package        install the .deb in a fresh Debian (needs sudo), and the Windows installer under Wine'
	@echo 'make bench               run the benchmarks'
	@echo 'make soak                send 2,000 messages in each home while processes are killed and frozen (SEED=2 varies them), then wait for 500 turns'
	@echo 'make lint                run golangci-lint, and go vet for Linux, Windows and macOS'
	@echo 'make clean               remove bin/, dist/ and .tools/'

include installer/linux/linux.mk installer/windows/windows.mk

run: $(APP) $(STAND_IN)
	@$(INSTALL) $(APP_PACKAGES)
	PATH="$$PATH$(if $(STAND_IN),:$(CURDIR)/$(dir $(STAND_IN)))" $(START)

demo: $(APP) $(CLAUDE)
	@$(INSTALL) $(APP_PACKAGES)
	go run ./internal/testing/claudetest/demo $(START)

build: bin/kaiwu bin/kaiwu-desktop

claude: $(CLAUDE)

bin/kaiwu: $(ZELLIJ)
	CGO_ENABLED=0 go build -o $@ ./cmd/kaiwu
	@ln -sfn ../.tools/zellij bin/bundled

# A blinking cursor repaints the whole window, which costs a tenth of a core without a graphics card.
bin/kaiwu-desktop: bin/kaiwu
	@$(INSTALL) fyne
	@test -e $@ || echo 'The first build of the desktop app takes a few minutes.'
	go build -tags no_animations -o $@ ./cmd/kaiwu-desktop

test: test-quick $(CLAUDE) $(ZELLIJ) $(RELEASED)
	@$(INSTALL) tmux fyne font test-desktop
	$(GO_TEST) $(WITH_CLAUDE)

# By default the race detector sleeps for a second at the end of each package.
test-quick: $(ZELLIJ)
	@$(INSTALL) tmux fyne font test-desktop
	@GORACE=atexit_sleep_ms=0 go test -race $(WITHOUT_CLAUDE)

test-lived-in: $(CLAUDE)
	@$(INSTALL) tmux
	KAIWU_TEST_HOME=lived-in $(GO_TEST) $(MAIN_SCENARIOS)

# The race detector needs the C compiler that Fyne does.
test-race: $(CLAUDE)
	@$(INSTALL) tmux fyne
	KAIWU_TEST_RACE=1 $(GO_TEST) $(MAIN_SCENARIOS)

ROUNDS := 200
test-rounds: $(CLAUDE)
	@$(INSTALL) tmux
	$(GO_TEST) ./internal/testing/scenarios -run Racing -args -rounds $(ROUNDS)

test-compat: $(OLDER_CLAUDES)
	@$(INSTALL) tmux
	@failed=0; for claude in $^; do \
		echo "With $$claude:"; \
		KAIWU_TEST_CLAUDE="$(CURDIR)/$$claude" $(GO_TEST) ./internal/testing/scenarios -run Compat || failed=1; \
	done; exit $$failed

test-hosts: $(CLAUDE) $(ZELLIJ) $(RELEASED)
	@$(INSTALL) tmux test-desktop
	@failed=0; for host in zellij console; do \
		echo "On $$host:"; \
		KAIWU_TEST_HOST=$$host $(GO_TEST) ./internal/testing/scenarios -skip TestHosts || failed=1; \
	done; exit $$failed

test-pane: $(CLAUDE) $(ZELLIJ)
	@$(INSTALL) tmux fyne font test-desktop
	@failed=0; for host in tmux zellij console; do \
		echo "On $$host:"; \
		KAIWU_TEST_HOST=$$host $(GO_TEST) ./cmd/kaiwu-desktop -run ThePane -args -rounds 100 || failed=1; \
	done; exit $$failed

test-input-methods: $(CLAUDE)
	@$(INSTALL) tmux fyne font test-desktop
	$(GO_TEST) ./cmd/kaiwu-desktop -run ThroughAnInputMethod -args -prompts 100
	$(GO_TEST) ./cmd/kaiwu-desktop -run ThroughAnInputMethod -args -scale 2

test-redraw: $(CLAUDE)
	@$(INSTALL) tmux
	KAIWU_TEST_CONSOLE=old-conpty $(GO_TEST) ./internal/testing/scenarios -run 'Compat|Contract|Draft|Ghost|Dialog|Racing|OldConPTY'

cross-build:
	@for target in windows/amd64 windows/arm64 darwin/arm64 darwin/amd64 linux/arm64; do \
		echo "Building for $$target."; \
		GOOS=$${target%/*} GOARCH=$${target#*/} CGO_ENABLED=0 go build -o bin/cross/$$target/ ./cmd/kaiwu || exit; \
	done

package: $(if $(filter Darwin,$(shell uname -s)),package-macos,package-linux package-windows)

package-macos:
	sh installer/macos/package.sh

test-package: package test-deb test-setup

bench: $(CLAUDE) $(ZELLIJ)
	@$(INSTALL) tmux fyne font test-desktop ripgrep
	$(GO_TEST) -run '^$$' -bench . -benchtime 40x ./internal/testing/scenarios
	$(GO_TEST) -run '^$$' -bench . $$(go list ./... | grep -v /scenarios)

# `make test` runs a short form.
SEED := 1
soak: $(CLAUDE) $(ZELLIJ)
	@$(INSTALL) tmux fyne font test-desktop
	go test -timeout 2h -v ./internal/testing/soak -args -messages 2000 -seed $(SEED)
	go test -timeout 2h ./internal/testing/scenarios -run TestWaitsBackToBack -args -turns 500

# Fyne vets for Windows with its ci tag, which needs no C. For macOS it needs a Mac, so those packages are left out.
WITHOUT_FYNE = $(shell go list -f '{{.ImportPath}} {{.Deps}}' ./... | grep -v fyne.io/ | cut -d' ' -f1)

lint: $(LINTER)
	@$(INSTALL) fyne
	$(LINTER) run ./...
	go run ./internal/lint
	GOOS=linux go vet $(if $(filter linux,$(shell go env GOHOSTOS)),,-tags ci )./...
	GOOS=windows CGO_ENABLED=0 go vet -tags ci ./...
	GOOS=darwin CGO_ENABLED=0 go vet $(WITHOUT_FYNE)

clean:
	rm -rf bin dist .tools

.tools/claude-%/claude:
	@sh installer/fetch-claude.sh $* $(@D)

# Kaiwu runs without zellij, so make goes on if there is none. The tests that need it then fail, and say so.
$(ZELLIJ): installer/zellij.sums
	-@sh installer/fetch-zellij.sh .tools/zellij

$(RELEASED):
	@git cat-file -e $(RELEASED_COMMIT) 2>/dev/null || { \
		echo 'The tests build Kaiwu $(RELEASED_VERSION) from commit $(RELEASED_COMMIT), which is missing here.' >&2; \
		echo 'Use a git clone with its whole history; in a shallow one, run: git fetch --unshallow' >&2; exit 1; }
	@echo 'Building Kaiwu $(RELEASED_VERSION) into $(@D), to test the upgrade from it.'
	@rm -rf $(@D) && mkdir -p $(@D)/source && git archive $(RELEASED_COMMIT) | tar -xf - -C $(@D)/source
	@CGO_ENABLED=0 go build -C $(@D)/source -buildvcs=false -o ../kaiwu ./cmd/kaiwu
	@rm -rf $(@D)/source

$(LINTER):
	@echo 'Installing golangci-lint $(LINTER_VERSION) into $(@D), with go install.'
	@GOBIN="$(CURDIR)/$(@D)" go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(LINTER_VERSION)
