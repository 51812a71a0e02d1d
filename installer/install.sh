#!/bin/sh
# Usage: install.sh PREFIX ZELLIJ
# Builds Kaiwu and installs it below PREFIX, with the zellij in that folder if it has one. On a Mac the app goes into ~/Applications.
. installer/packaging.sh
. installer/prefix.sh
tree=$work/tree

# put FROM TO replaces a file by renaming, so that a program that runs keeps the old one, and none meets half of the new.
put() {
	mkdir -p "$(dirname "$2")"
	cp -P "$1" "$2.new"
	mv -f "$2.new" "$2"
}

# exec_line PATH quotes as a desktop entry needs it: once for the command, and once more for the file.
exec_line() { printf 'Exec="%s"\n' "$(printf %s "$1" | sed 's/[\\"`$]/\\&/g; s/\\/\\\\/g; s/%/%%/g')"; }

if [ "$(uname -s)" = Darwin ]; then
	. installer/macos/app.sh
	make_app "$work/Kaiwu.app"
	# The bundle is signed as a whole, so it is replaced as a whole.
	mkdir -p "$(dirname "$mac_app")" "$tree/bin"
	if [ -e "$mac_app" ]; then mv "$mac_app" "$work/replaced.app"; fi
	mv "$work/Kaiwu.app" "$mac_app"
	ln -s "$mac_app/Contents/MacOS/kaiwu" "$tree/bin/"
	completions "$tree/bin/kaiwu" "$tree/share"
	echo "Installed $mac_app."
else
	. installer/linux/tree.sh
	make_tree "$tree"
	if [ -e "$2/bin/zellij" ]; then bundle_zellij "$tree" "$2"; fi
	# A desktop's PATH often lacks the prefix.
	{ grep -v '^Exec=' installer/linux/kaiwu.desktop && exec_line "$prefix/bin/kaiwu-desktop"; } >"$tree/share/applications/kaiwu.desktop"
fi

# In reverse order, so that the links in bin/ come last.
(cd "$tree" && find . ! -type d) | sort -r | while read -r file; do
	put "$tree/$file" "$prefix/$file"
done
echo "Installed Kaiwu $version in $prefix."
# shellcheck disable=SC3013 # every sh has -ef
if ! [ "$(command -v kaiwu)" -ef "$prefix/bin/kaiwu" ]; then
	echo "To run it as \`kaiwu\`, put $prefix/bin first on your PATH."
fi
