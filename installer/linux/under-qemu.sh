#!/bin/sh
# Usage: under-qemu.sh COMMAND...
# Runs a command with GOARCH=arm64, where the kernel hands arm64 programs to qemu. That holds for this command alone, in a
# user namespace of its own, which takes Linux 6.7.
set -eu
if [ "$1" != --inside ]; then
	exec unshare --user --map-current-user --keep-caps --mount sh "$0" --inside "$@"
fi
shift
mount -t binfmt_misc binfmt_misc /proc/sys/fs/binfmt_misc
cat /usr/lib/binfmt.d/qemu-aarch64*.conf >/proc/sys/fs/binfmt_misc/register
GOARCH=arm64 exec "$@"
