#!/bin/sh
# Usage: fetch-zellij.sh FOLDER
# Puts a zellij at FOLDER/bin/zellij. It takes the first that it can have: conda-forge's build, which the packages
# bundle, with its libraries in FOLDER/lib; the one on PATH; its makers' own release. zellij.sums pins the downloads.
set -eu
folder=$1
here=$(dirname "$0")
platform=$(go env GOHOSTOS)-$(go env GOHOSTARCH)
packages=$(awk -v platform="$platform" '$1 == platform { printf "%s[version=%s,sha256=%s] ", $2, $3, $4 }' "$here/zellij.sums")
release=$(awk -v platform="$platform/release" '$1 == platform { print $2, $3, $4 }' "$here/zellij.sums")

mkdir -p "$folder/bin"
download=$(mktemp -d "$(cd "$folder" && pwd)/download.XXXXXX")
trap 'rm -rf "$download"' EXIT
trap 'exit 1' HUP INT TERM
set -f

give_up() {
	echo "There is no zellij to bundle: $1. Install zellij 0.43 or newer${packages:+, or micromamba}." >&2
	exit 1
}

keep() {
	touch "$1" # for make: it has the archive's date
	mv -f "$1" "$folder/bin/zellij"
}

from_conda_forge() {
	echo "Installing zellij into $folder, from conda-forge."
	micromamba create --quiet --yes --no-deps --root-prefix "$download" --prefix "$download/zellij" --override-channels --channel conda-forge "$@"
	mkdir -p "$folder/lib"
	for library in libssl.so.3 libcrypto.so.3 libgcc_s.so.1; do
		cp -f "$download/zellij/lib/$library" "$folder/lib"
	done
	keep "$download/zellij/bin/zellij"
}

# from_release ARCHIVE VERSION SHA256
from_release() {
	sh "$here/install-missing.sh" curl
	echo "Installing zellij into $folder, from its own release."
	curl --fail --silent --show-error --location --output "$download/$1" "https://github.com/zellij-org/zellij/releases/download/v$2/$1" ||
		give_up "$1 could not be downloaded"
	echo "$3  $download/$1" | sha256sum --check --status || give_up "$1 does not have the pinned checksum"
	tar -xzf "$download/$1" -C "$download" zellij
	keep "$download/zellij"
}

# shellcheck disable=SC2086 # the lists are meant to split
if [ -n "$packages" ] && command -v micromamba >/dev/null; then
	from_conda_forge $packages
elif own=$(command -v zellij); then
	echo "Using $own in place of the pinned zellij."
	ln -sf "$own" "$folder/bin/zellij"
elif [ -n "$release" ]; then
	from_release $release
else
	give_up "$here/zellij.sums has no checksums for $platform"
fi
