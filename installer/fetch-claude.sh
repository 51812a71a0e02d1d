#!/bin/sh
# Usage: fetch-claude.sh VERSION FOLDER
# Puts that Claude Code at FOLDER/claude, if its package has the checksum in claude-code.sums.
set -eu
version=$1
folder=$2
here=$(dirname "$0")

platform=$(go env GOHOSTOS)-$(go env GOHOSTARCH | sed s/amd64/x64/)
wanted=$(awk -v package="$platform@$version" '$1 == package { print $2 }' "$here/claude-code.sums")
if [ -z "$wanted" ]; then
	echo "$here/claude-code.sums has no checksum for $platform@$version. Its first lines say how to add one." >&2
	exit 1
fi

sh "$here/install-missing.sh" npm
echo "Installing Claude Code $version into $folder, from npm."
mkdir -p "$folder"
download=$(mktemp -d "$folder/download.XXXXXX")
trap 'rm -rf "$download"' EXIT
trap 'exit 1' HUP INT TERM
(cd "$download" && npm pack --loglevel=error "@anthropic-ai/claude-code-$platform@$version" >/dev/null)

sha512='"sha512-" + crypto.createHash("sha512").update(fs.readFileSync(process.argv[1])).digest("base64")'
got=$(node -p "$sha512" "$download"/*.tgz)
if [ "$got" != "$wanted" ]; then
	echo "The package has the checksum $got, not the pinned $wanted. It was not installed." >&2
	exit 1
fi
tar -xzf "$download"/*.tgz -C "$download" package/claude
chmod +x "$download/package/claude"
mv "$download/package/claude" "$folder/claude"
