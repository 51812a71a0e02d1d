#!/bin/sh
# Usage: package.sh NFPM [SYSROOT]
# Writes the .deb, the .rpm and the tarball to dist/. KAIWU_GPG_KEY names a key file that signs the first two.
# With a SYSROOT from fetch-sysroot.sh they are for arm64, and have no zellij: none is pinned for that processor.
. installer/packaging.sh
. installer/linux/tree.sh
if [ $# = 2 ]; then
	arch=arm64
	sysroot=$(cd "$2" && pwd -P)
	libraries=$sysroot/usr/lib/aarch64-linux-gnu
	export GOARCH=$arch CC=aarch64-linux-gnu-gcc PKG_CONFIG_LIBDIR="$libraries/pkgconfig"
	export CGO_CFLAGS="-O2 '-I$sysroot/usr/include'" CGO_LDFLAGS="'-L$libraries' '-Wl,-rpath-link,$libraries'"
fi
name=kaiwu-$version-linux-$arch
tree=$work/$name
licenses=$tree/share/doc/kaiwu/licenses

make_tree "$tree"
go_licenses "$licenses"
if [ $# = 1 ]; then
	fetch_zellij "$licenses"
	bundle_zellij "$tree" "$work/zellij"
fi
chmod -R u+w,go-w,a+rX "$tree"

# Files only, so that unpacking into ~/.local leaves the permissions and links of its folders alone.
(cd "$work" && find "$name" ! -type d | sort | tar --owner=0 --group=0 --numeric-owner -czf "$dist/$name.tar.gz" -T -)

glibc=$(find "$tree/lib" -type f -exec readelf --version-info {} + | sed -n 's/.*GLIBC_\([0-9][0-9.]*\).*/\1/p' | sort -V | tail -n 1)
export KAIWU_VERSION="$version" KAIWU_ARCH="$arch" KAIWU_TREE="$tree" KAIWU_GLIBC="$glibc" KAIWU_MAINTAINER="${KAIWU_MAINTAINER:-Kaiwu}"
"$1" package --config installer/linux/nfpm.yaml --target "$dist/$name.rpm"
mv "$tree/share/zsh/site-functions" "$tree/share/zsh/vendor-completions" # where Debian's zsh looks
"$1" package --config installer/linux/nfpm.yaml --target "$dist/$name.deb"
checksums
