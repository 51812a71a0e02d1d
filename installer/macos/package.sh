#!/bin/sh
# Writes a disk image with Kaiwu.app to dist/, for this Mac's processor.
# KAIWU_MAC_IDENTITY names a signing identity, and KAIWU_MAC_NOTARY a profile of notarytool, both in the keychain.
. installer/packaging.sh
. installer/macos/app.sh
image=$dist/kaiwu-$version-macos-$arch.dmg

command -v micromamba >/dev/null || { echo 'The disk image bundles a zellij from conda-forge. Install micromamba, which fetches it.' >&2; exit 1; }
make_app "$work/image/Kaiwu.app"
ln -s /Applications "$work/image/Applications"
hdiutil create -ov -volname Kaiwu -format UDZO -srcfolder "$work/image" "$image"
if [ -n "${KAIWU_MAC_IDENTITY:-}" ]; then sign "$image"; fi
if [ -n "${KAIWU_MAC_NOTARY:-}" ]; then
	xcrun notarytool submit --wait --keychain-profile "$KAIWU_MAC_NOTARY" "$image"
	xcrun stapler staple "$image"
fi
checksums
