#!/bin/sh
# Usage: package.sh NFPM
# Writes the .deb, the .rpm and the tarball to dist/. KAIWU_GPG_KEY names a key file that signs the first two.
. installer/packaging.sh
name=kaiwu-$version-linux-$arch
tree=$work/$name
program=$tree/lib/kaiwu
licenses=$tree/share/doc/kaiwu/licenses

mkdir -p "$tree/bin" "$program/bundled/bin" "$program/bundled/lib" "$tree/share/applications" "$tree/share/icons"
build "$program"
ln -s ../lib/kaiwu/kaiwu ../lib/kaiwu/kaiwu-desktop "$tree/bin/"
go_licenses "$licenses"
fetch_zellij "$licenses"
cp "$work/zellij/bin/zellij" "$program/bundled/bin/"
# zellij also loads libgcc_s, which every system has.
cp "$work/zellij/lib/libssl.so.3" "$work/zellij/lib/libcrypto.so.3" "$program/bundled/lib/"
completions "$program/kaiwu" "$tree/share"
cp -R "$work/icons/hicolor" "$tree/share/icons/"
cp installer/linux/kaiwu.desktop "$tree/share/applications/"
chmod -R u+w,go-w,a+rX "$tree"

# Files only, so that unpacking into ~/.local leaves the permissions and links of its folders alone.
(cd "$work" && find "$name" ! -type d | sort | tar --owner=0 --group=0 --numeric-owner -czf "$dist/$name.tar.gz" -T -)

glibc=$(objdump -T "$program/kaiwu-desktop" "$program/bundled/bin/zellij" | sed -n 's/.*GLIBC_\([0-9][0-9.]*\).*/\1/p' | sort -V | tail -n 1)
export KAIWU_VERSION="$version" KAIWU_ARCH="$arch" KAIWU_TREE="$tree" KAIWU_GLIBC="$glibc" KAIWU_MAINTAINER="${KAIWU_MAINTAINER:-Kaiwu}"
"$1" package --config installer/linux/nfpm.yaml --target "$dist/$name.rpm"
mv "$tree/share/zsh/site-functions" "$tree/share/zsh/vendor-completions" # where Debian's zsh looks
"$1" package --config installer/linux/nfpm.yaml --target "$dist/$name.deb"
checksums
