# The targets for Windows. The Makefile includes them.

CONPTY := .tools/conpty/LICENSE
WINDOWS_CLAUDE := $(CLAUDE).exe
WINE := .tools/wine
WINE_TEST := sh installer/windows/wine/test.sh

.PHONY: wine test-windows package-windows test-setup

# After this, installer/windows/wine/test.sh runs any test under Wine, and run.sh any program.
wine: $(WINE)/prefix $(WINE)/mends/conhost.exe $(WINE)/bash/bash.exe $(CONPTY) $(WINDOWS_CLAUDE)
	@$(INSTALL) wine

test-windows: wine
	$(WINE_TEST) ./hosts ./hosts/relay ./hosts/grid ./internal/socket ./internal/conpty
	$(WINE_TEST) -timeout 30m $(MAIN_SCENARIOS)

package-windows: $(CONPTY)
	@$(INSTALL) package-windows
	sh installer/windows/package.sh

# This tests what is in dist/.
test-setup: wine
	$(WINE_TEST) -tags package -v ./installer/windows

$(CONPTY): installer/windows/fetch-conpty.sh
	@sh $< $(@D)

$(WINDOWS_CLAUDE):
	@sh installer/fetch-claude.sh $(CLAUDE_VERSION) $(@D) windows

$(WINE)/root:
	@$(INSTALL) debootstrap
	@mkdir -p $(@D)
	@sh installer/windows/wine/make-root.sh $@

$(WINE)/prefix: | $(WINE)/root
	@$(INSTALL) wine
	@sh installer/windows/wine/make-prefix.sh $@

$(WINE)/mends/conhost.exe: $(wildcard installer/windows/wine/*.c) | $(WINE)/root
	@$(INSTALL) wine
	sh installer/windows/wine/mend.sh $(WINE)/root $(@D)

$(WINE)/bash/bash.exe: $(wildcard installer/windows/wine/bash/*)
	GOOS=windows GOARCH=amd64 go build -C installer/windows/wine/bash -buildvcs=false -o "$(CURDIR)/$@"
	@for tool in touch sleep grep; do ln -f $@ $(@D)/$$tool.exe; done
