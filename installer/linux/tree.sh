# shellcheck shell=sh disable=SC2154 # packaging.sh sets the variables
# The files of a Kaiwu on Linux, as they lie below a prefix. Packages and `make install` share this, after packaging.sh.

# make_tree FOLDER writes all but zellij and the licences.
make_tree() {
	mkdir -p "$1/bin" "$1/lib/kaiwu" "$1/share/applications" "$1/share/icons"
	build "$1/lib/kaiwu"
	ln -s ../lib/kaiwu/kaiwu ../lib/kaiwu/kaiwu-desktop "$1/bin/"
	# The one in the tree may be for another processor.
	GOARCH=$(go env GOHOSTARCH) CGO_ENABLED=0 go build -ldflags '-s -w' -o "$work/kaiwu" ./cmd/kaiwu
	completions "$work/kaiwu" "$1/share"
	cp -R "$work/icons/hicolor" "$1/share/icons/"
	cp installer/linux/kaiwu.desktop "$1/share/applications/"
}

# bundle_zellij FOLDER FROM adds the zellij in FROM/bin, and the OpenSSL in FROM/lib if it came with one.
# It also loads libgcc_s, which every system has.
bundle_zellij() {
	mkdir -p "$1/lib/kaiwu/bundled/bin" "$1/lib/kaiwu/bundled/lib"
	cp -P "$2/bin/zellij" "$1/lib/kaiwu/bundled/bin/"
	if [ -e "$2/lib/libssl.so.3" ]; then
		cp "$2/lib/libssl.so.3" "$2/lib/libcrypto.so.3" "$1/lib/kaiwu/bundled/lib/"
	fi
}
