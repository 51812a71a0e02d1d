#!/bin/sh
# Usage: make-root.sh FOLDER
# Makes FOLDER a small Debian 13 with Wine 10, and with the source of its console in /usr/src/wine. It needs sudo.
# Claude Code does not start under an older Wine, and our changes to its console fit only this one.
set -eu
if [ "$(id -u)" != 0 ]; then
	echo "Installing Wine 10 into $1, with sudo debootstrap."
	exec sudo sh "$0" "$1" "$(id -u):$(id -g)"
fi
root=$1.part
rm -rf "$root"
mkdir -p "$root"
log=$1.log
PATH=$PATH:/usr/sbin
debootstrap --variant=minbase trixie "$root" >"$log" 2>&1 || { tail "$log"; exit 1; }
chroot "$root" env -i PATH=/usr/sbin:/usr/bin DEBIAN_FRONTEND=noninteractive sh -ec '
	sed -n "s/^deb /deb-src /p" /etc/apt/sources.list >/etc/apt/sources.list.d/source.list
	apt-get update -qq
	apt-get install -y -qq --no-install-recommends wine wine64 libwine-dev libgl1 libgl1-mesa-dri fonts-wine fonts-wqy-microhei perl xz-utils
	cd /usr/src
	apt-get source -qq --download-only wine
	mkdir wine
	tar -xf wine_*.orig.tar.* -C wine --strip-components 1 --wildcards "*/programs/conhost" "*/include" "*/server" "*/tools/make_requests"
	rm wine_*
	(cd wine && perl tools/make_requests)
	apt-get clean
' >>"$log" 2>&1 || { tail "$log"; exit 1; }
# With the files ours, `make clean` needs no sudo. The devices go first.
rm -rf "${root:?}"/dev/* "$log"
chown -R -h "${2:-0:0}" "$root"
mv "$root" "$1"
