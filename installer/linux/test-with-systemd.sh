#!/bin/sh
# Usage: test-with-systemd.sh COMMAND...
# Runs a command where it can start a `systemd --user` that sees nothing of this machine's own:
# with a new cgroup as the whole of /sys/fs/cgroup, an empty /run, and processes that end with it. Making that takes root.
set -eu

if [ "$1" = --inside ]; then
	mount -t tmpfs tmpfs /sys/fs/cgroup # the next cannot lie directly on the machine's own
	mount -t cgroup2 cgroup2 /sys/fs/cgroup
	mount -t tmpfs tmpfs /run
	mkdir -p /run/systemd/system # without it systemd takes the machine for one that it has not booted
	chown -R "$2" /sys/fs/cgroup
	user=$2
	shift 2
	setpriv --reuid "${user%:*}" --regid "${user#*:}" --clear-groups "$@"
	exit
fi

sudo=
[ "$(id -u)" = 0 ] || sudo=sudo
cgroup=$(findmnt --types cgroup2 --first-only --noheadings --output TARGET)$(sed -n 's/^0:://p' /proc/self/cgroup)/kaiwu-test.$$
$sudo mkdir "$cgroup"
trap '$sudo find "$cgroup" -depth -type d -delete' EXIT
trap 'exit 1' HUP INT TERM
# shellcheck disable=SC2016 # the shell inside expands them
$sudo sh -ec 'echo $$ >"$0/cgroup.procs"; exec "$@"' "$cgroup" \
	unshare --cgroup --mount --pid --fork --kill-child --mount-proc \
	sh "$0" --inside "$(id -u):$(id -g)" env KAIWU_TEST_OWN_CGROUP=1 HOME="$HOME" PATH="$PATH" "$@"
