# The targets for Windows. The Makefile includes them.

.PHONY: test-windows package-windows test-setup

test-windows:
	@$(INSTALL) wine
	sh installer/test-under-wine.sh ./hosts ./hosts/relay ./hosts/grid ./internal/socket

package-windows:
	@$(INSTALL) package-windows
	sh installer/windows/package.sh

# This tests what is in dist/.
test-setup:
	@$(INSTALL) wine
	sh installer/test-under-wine.sh -tags package -v ./installer/windows
