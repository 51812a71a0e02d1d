#!/bin/sh
# Usage: mend.sh ROOT FOLDER
# Builds into FOLDER the two programs that mend the Wine in ROOT for tests: its console, and a few functions of its kernel.
set -eu
root=$1
folder=$2
here=$(dirname "$0")
source=$root/usr/src/wine
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

sed '/^static .* write_console(/s/write_console/draw_text/' "$source/programs/conhost/conhost.c" >"$work/conhost.c"
# Wine's console is built with Wine's headers and libraries, not the compiler's.
x86_64-w64-mingw32-gcc -O2 -mwindows -nostdinc -nostdlib -Wl,--entry,wmainCRTStartup -D__WINESRC__ -D_UCRT -D__WINE_PE_BUILD \
	-I"$work" -I"$source/programs/conhost" -I"$root/usr/include/wine/wine/windows" -I"$root/usr/include/wine/wine/msvcrt" -I"$source/include" \
	-o "$work/conhost.exe" "$here/console.c" "$source/programs/conhost/window.c" \
	-L"$root/usr/lib/x86_64-linux-gnu/wine/x86_64-windows" -Wl,-u,wmainCRTStartup -luser32 -lgdi32 -ladvapi32 -lcomctl32 -lwinecrt0 -lucrtbase -lkernel32 -lntdll -lgcc
x86_64-w64-mingw32-gcc -O2 -shared -o "$work/bcryptprimitives.dll" "$here/kernel.c" -ladvapi32 -lntdll
mkdir -p "$folder"
mv "$work/bcryptprimitives.dll" "$work/conhost.exe" "$folder/"
