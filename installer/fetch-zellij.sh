#!/bin/sh
# Usage: fetch-zellij.sh FOLDER
# Puts the zellij of zellij.sums at FOLDER/bin/zellij, and its libraries in FOLDER/lib.
# Without micromamba, or on a platform that has no checksums, a zellij on PATH stands in.
set -eu
folder=$1
sums=$(dirname "$0")/zellij.sums
platform=$(go env GOHOSTOS)-$(go env GOHOSTARCH)
packages=$(awk -v platform="$platform" '$1 == platform { printf "%s[version=%s,sha256=%s] ", $2, $3, $4 }' "$sums")

if [ -z "$packages" ] || ! command -v micromamba >/dev/null; then
	why="micromamba, which fetches it, is not installed"
	[ -n "$packages" ] || why="$sums has no checksums for $platform"
	if ! own=$(command -v zellij); then
		echo "There is no zellij to bundle: $why. Install zellij 0.43 or newer${packages:+, or micromamba}." >&2
		exit 1
	fi
	echo "Using $own in place of the pinned zellij: $why."
	mkdir -p "$folder/bin"
	ln -sf "$own" "$folder/bin/zellij"
	exit
fi

echo "Installing zellij into $folder, from conda-forge."
mkdir -p "$folder/bin" "$folder/lib"
download=$(mktemp -d "$(cd "$folder" && pwd)/download.XXXXXX")
trap 'rm -rf "$download"' EXIT
trap 'exit 1' HUP INT TERM
set -f
# shellcheck disable=SC2086 # the list is meant to split
micromamba create --quiet --yes --no-deps --root-prefix "$download" --prefix "$download/zellij" --override-channels --channel conda-forge $packages
for library in libssl.so.3 libcrypto.so.3 libgcc_s.so.1; do
	cp -f "$download/zellij/lib/$library" "$folder/lib"
done
touch "$download/zellij/bin/zellij" # for make: it has the package's date
mv -f "$download/zellij/bin/zellij" "$folder/bin/zellij"
