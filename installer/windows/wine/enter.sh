#!/bin/sh
# Usage: enter.sh PREFIX COMMAND...
# Runs a command of the Debian in .tools/wine/root, with PREFIX for Wine. It has a clean environment, no network
# but its own loopback, and processes of its own, so none outlives it. Of this machine it sees the source and the
# temporary folder, at the same paths, and the display.
set -eu
prefix=$(realpath "$1")
shift
module=$(realpath "$(dirname "$0")/../../..")
tools=$(realpath "$module/.tools")
root=$tools/wine/root
temp=${TMPDIR:-/tmp}

# Variables that begin with KAIWU_TEST_ choose what the tests run on.
for name in DISPLAY XAUTHORITY XMODIFIERS $(env | sed -n 's/^\(KAIWU_TEST_[A-Z_]*\)=.*/\1/p'); do
	if value=$(printenv "$name"); then set -- "$name=$value" "$@"; fi
done
# The overrides keep a crash from waiting in the debugger, and let our two programs stand in for Wine's.
exec bwrap --die-with-parent --unshare-pid --unshare-net --dev /dev --proc /proc --ro-bind /sys /sys --dir "/run/user/$(id -u)" \
	--ro-bind "$root/usr" /usr --ro-bind "$root/etc" /etc --ro-bind "$root/var" /var \
	--symlink usr/bin /bin --symlink usr/lib /lib --symlink usr/lib64 /lib64 \
	--bind /tmp /tmp --bind "$temp" "$temp" --ro-bind "$module" "$module" --ro-bind "$tools" "$tools" --bind "$prefix" /prefix \
	--ro-bind-try "${XAUTHORITY:-/none}" "${XAUTHORITY:-/none}" \
	env -i PATH=/usr/bin:/usr/lib/wine HOME=/run XDG_RUNTIME_DIR=/run LC_ALL=C.UTF-8 WINEPREFIX=/prefix WINEDEBUG="${WINEDEBUG:--all}" \
	WINEDLLOVERRIDES='winedbg.exe,winemenubuilder.exe=;conhost.exe,bcryptprimitives=n' "$@"
