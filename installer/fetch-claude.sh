#!/bin/sh
# Usage: fetch-claude.sh VERSION FOLDER [SYSTEM]
# Puts that Claude Code at FOLDER/claude, or claude.exe for windows, if its package has the checksum in claude-code.sums.
set -eu
version=$1
folder=$2
system=${3:-$(go env GOHOSTOS)}
here=$(dirname "$0")

program=claude$(GOOS=$system go env GOEXE)
platform=$(echo "$system-$(go env GOHOSTARCH)" | sed 's/amd64/x64/; s/windows/win32/')
wanted=$(awk -v package="$platform@$version" '$1 == package { print $2 }' "$here/claude-code.sums")
if [ -z "$wanted" ]; then
	echo "$here/claude-code.sums has no checksum for $platform@$version. Its first lines say how to add one." >&2
	exit 1
fi
sh "$here/fetch-npm.sh" "@anthropic-ai/claude-code-$platform@$version" "$wanted" "$folder" "$program"
chmod +x "$folder/$program"
