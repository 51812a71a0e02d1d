# The targets for Windows. The Makefile includes them.

CONPTY := .tools/conpty/LICENSE
WINDOWS_CLAUDE := $(CLAUDE).exe
WINE := .tools/wine
WINE_TEST := sh installer/windows/wine/test.sh
WITH_SCREEN := xvfb-run --auto-servernum --server-args '-screen 0 1280x900x24'

.PHONY: wine test-windows test-windows-parts test-windows-scenarios test-windows-app package-windows test-setup

# After this, installer/windows/wine/test.sh runs any test under Wine, and run.sh any program.
wine: $(WINE)/prefix $(WINE)/mends/conhost.exe $(WINE)/bash/bash.exe $(WINE)/powershell $(CONPTY) $(WINDOWS_CLAUDE)
	@$(INSTALL) wine

test-windows: test-windows-parts test-windows-scenarios test-windows-app

test-windows-parts: wine
	@$(INSTALL) test-desktop
	$(WINE_TEST) ./hosts ./hosts/relay ./hosts/grid ./internal/conpty ./internal/socket ./internal/process
	$(WITH_SCREEN) $(WINE_TEST) -tags ci ./app/clipboard ./app/inputmethod/... ./app/system ./tray ./tray/banners
	$(WITH_SCREEN) $(WINE_TEST) -tags ci -run 'Console|Drive' ./hosts/native ./app/ui

test-windows-scenarios: wine
	$(WINE_TEST) -timeout 1h $(MAIN_SCENARIOS)

test-windows-app: wine
	@$(INSTALL) test-desktop
	@echo 'The first build of the desktop app for Windows takes some minutes.'
	GOOS=windows GOARCH=amd64 CGO_ENABLED=1 CC=x86_64-w64-mingw32-gcc go build -tags no_animations -ldflags -H=windowsgui -o bin/cross/windows/amd64/ ./cmd/kaiwu-desktop
	$(WITH_SCREEN) $(WINE_TEST) -tags desktop ./installer/windows

package-windows: $(CONPTY)
	@$(INSTALL) package-windows
	sh installer/windows/package.sh $(dir $(CONPTY))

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

$(WINE)/powershell:
	@sh installer/windows/wine/fetch-powershell.sh $@
