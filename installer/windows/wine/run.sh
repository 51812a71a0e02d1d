#!/bin/sh
# Usage: run.sh PROGRAM.exe [ARGUMENT...]
# Runs a Windows program under the Wine 10 of `make wine`, in a scratch prefix. Drive Z: is what enter.sh lets it see.
set -eu
here=$(dirname "$0")
wine=$(realpath "$here/../../../.tools/wine")
scratch=$(mktemp -d "$wine/scratch.XXXXXX")
trap 'rm -rf "$scratch"' EXIT
trap 'exit 1' HUP INT TERM

# Links are quick, but Wine would write its registry through them.
cp -al "$wine/prefix/." "$scratch"
cp --remove-destination "$wine"/prefix/*.reg "$scratch"
cp --remove-destination "$wine"/mends/* "$scratch/drive_c/windows/system32"
# Our console behaves as that of Windows 11 does, and Kaiwu goes by the version to know what a console drops.
sed -i '/^"CurrentBuild/s/19043/22000/' "$scratch/system.reg"

shells=Z:$(printf %s "$wine" | tr / '\134')
sh "$here/enter.sh" "$scratch" env WINEPATH="$shells\\powershell;$shells\\bash" CLAUDE_CODE_GIT_BASH_PATH="$shells\\bash\\bash.exe" wine "$@"
