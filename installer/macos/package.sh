#!/bin/sh
# Writes a disk image with Kaiwu.app to dist/, for this Mac's processor.
# KAIWU_MAC_IDENTITY names a signing identity, and KAIWU_MAC_NOTARY a profile of notarytool, both in the keychain.
. installer/packaging.sh
image=$dist/kaiwu-$version-macos-$arch.dmg
app=$work/image/Kaiwu.app
programs=$app/Contents/MacOS
resources=$app/Contents/Resources
export MACOSX_DEPLOYMENT_TARGET=12.0

mkdir -p "$programs" "$resources/bundled/bin" "$resources/bundled/lib"
build "$programs"
go_licenses "$resources/licenses"
fetch_zellij "$resources/licenses"
cp "$work/zellij/bin/zellij" "$resources/bundled/bin/"
cp "$work/zellij/lib/libssl.3.dylib" "$work/zellij/lib/libcrypto.3.dylib" "$resources/bundled/lib/"
ln -s ../Resources/bundled "$programs/bundled" # codesign allows no plain folder beside the executables
"$programs/bundled/bin/zellij" -V              # fails if it needs a library that was not copied
completions "$programs/kaiwu" "$resources/share"
cp "$work/icons/kaiwu.icns" "$resources/"
sed -e "s/@ID@/$(detail ID)/" -e "s/@VERSION@/$version/" -e "s/@BUILD@/$(detail Build)/" -e "s/@MACOS@/$MACOSX_DEPLOYMENT_TARGET/" \
	installer/macos/Info.plist >"$app/Contents/Info.plist"
plutil -lint "$app/Contents/Info.plist"

# Without an identity the signature is ad hoc, which Apple's processors need at the least.
sign() { codesign --force --sign "${KAIWU_MAC_IDENTITY:--}" ${KAIWU_MAC_IDENTITY:+--timestamp --options runtime} "$@"; }
sign "$resources"/bundled/lib/* "$programs/kaiwu"
sign --entitlements installer/macos/zellij.entitlements "$resources/bundled/bin/zellij"
sign --entitlements installer/macos/app.entitlements "$app"
codesign --verify --deep --strict "$app"

ln -s /Applications "$work/image/Applications"
hdiutil create -ov -volname Kaiwu -format UDZO -srcfolder "$work/image" "$image"
if [ -n "${KAIWU_MAC_IDENTITY:-}" ]; then sign "$image"; fi
if [ -n "${KAIWU_MAC_NOTARY:-}" ]; then
	xcrun notarytool submit --wait --keychain-profile "$KAIWU_MAC_NOTARY" "$image"
	xcrun stapler staple "$image"
fi
checksums
