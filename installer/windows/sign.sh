#!/bin/sh
# Usage: sign.sh EXECUTABLE...
# Signs them in place if KAIWU_WINDOWS_KEY names a PKCS#12 file.
set -eu
[ -n "${KAIWU_WINDOWS_KEY:-}" ] || exit 0
sh "$(dirname "$0")/../install-missing.sh" sign-windows
for file; do
	printf %s "${KAIWU_WINDOWS_PASSWORD:-}" | osslsigncode sign -pkcs12 "$KAIWU_WINDOWS_KEY" -readpass /dev/stdin -h sha256 -n Kaiwu \
		${KAIWU_TIMESTAMP_URL:+-ts "$KAIWU_TIMESTAMP_URL"} -in "$file" -out "$file.signed"
	mv "$file.signed" "$file"
done
