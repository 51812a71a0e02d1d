#!/bin/sh
# Usage: fetch-npm.sh PACKAGE@VERSION CHECKSUM FOLDER FILE...
# Puts those files of an npm package into FOLDER, in that order, if the package has the checksum. None of its scripts runs.
set -eu
package=$1
wanted=$2
folder=$3
shift 3

sh "$(dirname "$0")/install-missing.sh" npm
echo "Installing $package into $folder, from npm."
mkdir -p "$folder"
download=$(mktemp -d "$folder/download.XXXXXX")
trap 'rm -rf "$download"' EXIT
trap 'exit 1' HUP INT TERM
(cd "$download" && npm pack --loglevel=error "$package" >/dev/null)

sha512='"sha512-" + crypto.createHash("sha512").update(fs.readFileSync(process.argv[1])).digest("base64")'
got=$(node -p "$sha512" "$download"/*.tgz)
if [ "$got" != "$wanted" ]; then
	echo "The package has the checksum $got, not the pinned $wanted. It was not installed." >&2
	exit 1
fi
tar -xzf "$download"/*.tgz -C "$download"
for file; do
	mv "$download/package/$file" "$folder/"
done
