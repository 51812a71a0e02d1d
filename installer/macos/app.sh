# shellcheck shell=sh disable=SC2154 # packaging.sh sets the variables
# Read this after installer/packaging.sh. KAIWU_MAC_IDENTITY names a signing identity in the keychain.

# Without an identity the signature is ad hoc, which Apple's processors need at the least.
sign() { codesign --force --sign "${KAIWU_MAC_IDENTITY:--}" ${KAIWU_MAC_IDENTITY:+--timestamp --options runtime} "$@"; }

# make_app APP builds and signs Kaiwu.app at that path. It bundles zellij if there is a micromamba to fetch it.
make_app() {
	programs=$1/Contents/MacOS
	resources=$1/Contents/Resources
	export MACOSX_DEPLOYMENT_TARGET=12.0

	mkdir -p "$programs" "$resources"
	build "$programs"
	go_licenses "$resources/licenses"
	if command -v micromamba >/dev/null; then bundle_zellij; fi
	completions "$programs/kaiwu" "$resources/share"
	cp "$work/icons/kaiwu.icns" "$resources/"
	cp -R installer/macos/*.lproj "$resources/"
	sed -e "s/@ID@/$(detail ID)/" -e "s/@VERSION@/$version/" -e "s/@BUILD@/$(detail Build)/" -e "s/@MACOS@/$MACOSX_DEPLOYMENT_TARGET/" \
		installer/macos/Info.plist >"$1/Contents/Info.plist"
	plutil -lint "$1/Contents/Info.plist" "$resources"/*.lproj/InfoPlist.strings

	# macOS charges a request by one of Claude's commands to whichever of the two started the session, so both get the entitlements.
	sign --entitlements installer/macos/app.entitlements "$programs/kaiwu"
	sign --entitlements installer/macos/app.entitlements "$1"
	codesign --verify --deep --strict "$1"
}

bundle_zellij() {
	mkdir -p "$resources/bundled/bin" "$resources/bundled/lib"
	fetch_zellij "$resources/licenses"
	cp "$work/zellij/bin/zellij" "$resources/bundled/bin/"
	cp "$work/zellij/lib/libssl.3.dylib" "$work/zellij/lib/libcrypto.3.dylib" "$resources/bundled/lib/"
	ln -s ../Resources/bundled "$programs/bundled" # codesign allows no plain folder beside the executables
	"$programs/bundled/bin/zellij" -V              # fails if it needs a library that was not copied
	sign "$resources"/bundled/lib/*
	sign --entitlements installer/macos/zellij.entitlements "$resources/bundled/bin/zellij"
}
