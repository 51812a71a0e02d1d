# The targets for Linux. The Makefile includes them.

NFPM_VERSION := v2.48.0
NFPM := .tools/nfpm-$(NFPM_VERSION)/nfpm

.PHONY: package-linux test-deb

package-linux: $(NFPM)
	@$(INSTALL) fyne
	sh installer/linux/package.sh $(NFPM)

# This tests what is in dist/.
test-deb: $(CLAUDE)
	@$(INSTALL) debootstrap
	sh installer/linux/test-in-debian.sh $(CLAUDE)

$(NFPM):
	@echo 'Installing nfpm $(NFPM_VERSION) into $(@D), with go install.'
	@GOBIN="$(CURDIR)/$(@D)" go install github.com/goreleaser/nfpm/v2/cmd/nfpm@$(NFPM_VERSION)
