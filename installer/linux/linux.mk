# The targets for Linux, and `make install`, which also serves a Mac. The Makefile includes them.

NFPM_VERSION := v2.48.0
NFPM := .tools/nfpm-$(NFPM_VERSION)/nfpm
ARM64_SYSROOT := .tools/sysroot-arm64
# The oldest that Kaiwu accepts, and the newest.
TMUX_VERSIONS := 3.2a 3.6a
TMUXES := $(TMUX_VERSIONS:%=.tools/tmux-%/tmux)

PREFIX ?= $(HOME)/.local

.PHONY: install uninstall package-linux package-linux-arm64 test-deb test-install test-terminals test-tmux test-systemd test-arm64

install: $(ZELLIJ)
	@$(INSTALL) fyne font
	@echo 'Building Kaiwu. The first time takes a few minutes.'
	@sh installer/install.sh "$(PREFIX)" .tools/zellij

uninstall:
	@sh installer/uninstall.sh "$(PREFIX)"

package-linux: $(NFPM)
	@$(INSTALL) fyne
	sh installer/linux/package.sh $(NFPM)

# From x86-64. On arm64 itself, package-linux does it.
package-linux-arm64: $(NFPM) $(ARM64_SYSROOT)
	@$(INSTALL) fyne cross-arm64
	sh installer/linux/package.sh $(NFPM) $(ARM64_SYSROOT)

# This tests what is in dist/.
test-deb: $(CLAUDE)
	@$(INSTALL) debootstrap test-desktop
	sh installer/linux/test-in-debian.sh $(CLAUDE)

test-install: $(CLAUDE) $(ZELLIJ)
	@$(INSTALL) fyne font gio
	$(GO_TEST) -count 1 -tags install ./installer

# With PICTURES=FOLDER it leaves a picture of each window there.
test-terminals: $(CLAUDE) $(ZELLIJ)
	@$(INSTALL) tmux fyne font test-desktop terminals
	$(GO_TEST) -count 1 -tags terminals ./cmd/kaiwu-desktop -run RealDesktop -args -pictures "$(abspath $(PICTURES))"

test-tmux: $(CLAUDE) $(ZELLIJ) $(TMUXES)
	@failed=0; for version in $(TMUX_VERSIONS); do \
		echo "On tmux $$version:"; \
		export PATH="$(CURDIR)/.tools/tmux-$$version:$$PATH"; \
		$(GO_TEST) -count 1 ./hosts ./hosts/tmux || failed=1; \
		KAIWU_TEST_HOST=tmux $(GO_TEST) -count 1 $(MAIN_SCENARIOS) || failed=1; \
	done; exit $$failed

test-systemd: $(CLAUDE) $(ZELLIJ)
	@$(INSTALL) tmux test-desktop systemd
	sh installer/linux/test-with-systemd.sh $(GO_TEST) -count 1 -tags systemd ./internal/testing/scenarios -run TestSystemd

# Only kaiwu is emulated. The tests, tmux and Claude Code are this machine's.
test-arm64: $(CLAUDE)
	@$(INSTALL) tmux qemu
	$(GO_TEST) -count 1 -exec "sh '$(CURDIR)/installer/linux/under-qemu.sh'" ./internal/testing/scenarios -run Compat

$(NFPM):
	@echo 'Installing nfpm $(NFPM_VERSION) into $(@D), with go install.'
	@GOBIN="$(CURDIR)/$(@D)" go install github.com/goreleaser/nfpm/v2/cmd/nfpm@$(NFPM_VERSION)

$(ARM64_SYSROOT):
	@sh installer/linux/fetch-sysroot.sh arm64 $@

.tools/tmux-%/tmux:
	@sh installer/linux/fetch-tmux.sh $* $(@D)
