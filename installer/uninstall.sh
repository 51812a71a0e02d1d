#!/bin/sh
# Usage: uninstall.sh PREFIX
# Removes what install.sh or the tarball put below PREFIX. Kaiwu's data may lie there too, in share/kaiwu, and stays.
set -eu
. installer/prefix.sh

if ! [ -L "$prefix/bin/kaiwu" ] && ! [ -d "$prefix/lib/kaiwu" ]; then
	echo "Kaiwu is not installed in $prefix." >&2
	exit 1
fi
if [ "$(uname -s)" = Darwin ]; then rm -rf "$mac_app"; fi
cd "$prefix"
rm -rf lib/kaiwu share/doc/kaiwu
rm -f bin/kaiwu bin/kaiwu-desktop share/applications/kaiwu.desktop share/icons/hicolor/*/apps/kaiwu.png \
	share/bash-completion/completions/kaiwu share/zsh/site-functions/_kaiwu share/fish/vendor_completions.d/kaiwu.fish
echo "Removed Kaiwu from $prefix. Your settings, sessions and history stay."
