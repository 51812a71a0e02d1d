#!/bin/sh
# Usage: make-prefix.sh FOLDER
# Makes FOLDER a fresh Windows for Wine, which run.sh copies for each program.
set -eu
echo "Making a prefix for Wine in $1."
rm -rf "$1" "$1.part"
mkdir "$1.part"
# Without these two libraries, Wine does not try to download Mono and Gecko.
env -u DISPLAY sh "$(dirname "$0")/enter.sh" "$1.part" env WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe=' sh -ec '
	wineboot -i
	wineserver -w
	cp /usr/share/fonts/truetype/wqy/* /prefix/drive_c/windows/Fonts/ # Windows has a Chinese font there
'
mv "$1.part" "$1"
