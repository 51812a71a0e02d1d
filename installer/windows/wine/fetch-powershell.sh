#!/bin/sh
# Usage: fetch-powershell.sh FOLDER
# Puts PowerShell for Windows at FOLDER/pwsh.exe. Wine's own does nothing.
set -eu
package='powershell[version=7.5.4,sha256=96eeaa407dbf1d56cbfa479974d5d27083c31a69f31023895f857ea340e08395]'
command -v micromamba >/dev/null || { echo 'The tests under Wine need a PowerShell from conda-forge. Install micromamba, which fetches it.' >&2; exit 1; }

echo "Installing PowerShell into $1, from conda-forge."
download=$(mktemp -d)
trap 'rm -rf "$download"' EXIT
trap 'exit 1' HUP INT TERM
micromamba create --quiet --yes --no-deps --platform win-64 --root-prefix "$download" --prefix "$download/windows" --override-channels --channel conda-forge "$package"
mv "$download/windows/powershell" "$1"
