#!/bin/sh
# Usage: fetch-sysroot.sh ARCH FOLDER
# Unpacks into FOLDER the headers and libraries that the desktop app needs on another processor. They come from this
# system's own apt sources, through lists of their own, so the system's apt never learns of that architecture.
set -eu
arch=$1
folder=$2

command -v apt-get >/dev/null || { echo "Building for $arch on another processor needs Debian's apt." >&2; exit 1; }
echo "Installing the $arch libraries of X11 and OpenGL into $folder, with apt-get."
mkdir -p "$(dirname "$folder")"
state=$(mktemp -d "$(cd "$(dirname "$folder")" && pwd)/download.XXXXXX")
trap 'rm -rf "$state"' EXIT
trap 'exit 1' HUP INT TERM
mkdir -p "$state/lists/partial" "$state/archives/partial" "$state/root"
: >"$state/status"
echo '#clear APT::Update;' >"$state/apt.conf" # its hooks tend the system's own caches

apt() {
	apt-get -qq -c "$state/apt.conf" -o APT::Architecture="$arch" -o APT::Architectures="$arch" -o APT::Sandbox::User="$(id -un)" \
		-o Dir::State="$state" -o Dir::State::status="$state/status" -o Dir::Cache="$state" "$@"
}
apt update
(cd "$state/archives" && apt download \
	libc6 libgcc-s1 libbsd0 libmd0 x11proto-dev \
	libgl1 libgl-dev libglx0 libglx-dev libglvnd0 \
	libx11-6 libx11-dev libxcb1 libxau6 libxdmcp6 libxext6 libxext-dev libxfixes3 libxfixes-dev libxrender1 libxrender-dev \
	libxcursor1 libxcursor-dev libxi6 libxi-dev libxinerama1 libxinerama-dev libxrandr2 libxrandr-dev libxxf86vm1 libxxf86vm-dev)
for package in "$state"/archives/*.deb; do
	dpkg-deb --extract "$package" "$state/root"
done
mv "$state/root" "$folder"
