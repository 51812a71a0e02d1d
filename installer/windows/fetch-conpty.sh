#!/bin/sh
# Usage: fetch-conpty.sh FOLDER
# Puts Microsoft's ConPTY into FOLDER/amd64 and FOLDER/arm64, and its licence beside them.
# It comes out of node-pty, which Microsoft publishes for Visual Studio Code.
set -eu
package=node-pty@1.1.0
checksum=sha512-20JqtutY6JPXTUnL0ij1uad7Qe1baT46lyolh2sSENDd4sTzKZ4nmAFkeAARDKwmlLjPx6XKRlwRUxwjOy+lUg==
conpty=third_party/conpty/1.23.251008001

rm -rf "$1"
sh "$(dirname "$0")/../fetch-npm.sh" $package $checksum "$1" $conpty/win10-x64 $conpty/win10-arm64 LICENSE
mv "$1/win10-x64" "$1/amd64"
mv "$1/win10-arm64" "$1/arm64"
touch "$1/LICENSE" # for make: it has the archive's date
