#!/bin/sh
# Usage: test-under-wine.sh GO-TEST-ARGUMENTS...
# Runs the Windows build of tests under Wine, in a scratch prefix.
set -eu
WINEPREFIX=$(mktemp -d)
# The overrides keep Wine from downloading Mono and Gecko. Chinese file names need a UTF-8 locale.
export WINEPREFIX WINEDLLOVERRIDES='mscoree,mshtml=' WINEDEBUG=-all LC_ALL=C.UTF-8
unset DISPLAY WAYLAND_DISPLAY
trap 'wineserver -k 2>/dev/null || true; wineserver -w; rm -rf "$WINEPREFIX"' EXIT
trap 'exit 1' HUP INT TERM

wineboot -i >"$WINEPREFIX/boot.log" 2>&1 || { cat "$WINEPREFIX/boot.log"; exit 1; }
wineserver -w

# Go programs need this library, which Wine 8.0 lacks. It is for tests alone.
x86_64-w64-mingw32-gcc -shared -o "$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll" -x c - -ladvapi32 <<'END'
#include <windows.h>
BOOLEAN NTAPI SystemFunction036(PVOID, ULONG);
__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE data, SIZE_T size) { return SystemFunction036(data, size); }
END

# The output goes through a file: Wine's own services would hold a pipe open after the test.
cat >"$WINEPREFIX/run" <<'END'
#!/bin/sh
wine "$@" >"$WINEPREFIX/test.log" 2>&1
status=$?
cat "$WINEPREFIX/test.log"
exit $status
END
chmod +x "$WINEPREFIX/run"
GOOS=windows GOARCH=amd64 CGO_ENABLED=0 go test -tags wine -exec "$WINEPREFIX/run" -p 1 -count 1 "$@"
