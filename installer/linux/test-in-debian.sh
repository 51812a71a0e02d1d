#!/bin/sh
# Usage: test-in-debian.sh CLAUDE
# Installs the .deb from dist/ in a fresh Debian without tmux, runs this folder's test there as an ordinary user, and uninstalls it.
# The X server and the clipboard's owner run outside, so that the new system has no library that the package did not ask for.
set -eu

# as_root WORK DISPLAY_NUMBER has mounts and processes of its own, so none outlives it.
as_root() {
	root=$1/root
	debootstrap --variant=minbase bookworm "$root" >"$1/log" 2>&1 || { tail "$1/log"; exit 1; }
	mkdir "$root/given"
	cp "$1/kaiwu.deb" "$1/test" "$1/claude" "$root/given/"
	chmod -R a+rX "$root/given"
	mount -t proc proc "$root/proc"
	mount --rbind /dev "$root/dev"
	mkdir "$root/tmp/.X11-unix"
	touch "$root/tmp/.X11-unix/X$2"
	mount --bind "/tmp/.X11-unix/X$2" "$root/tmp/.X11-unix/X$2"
	# shellcheck disable=SC2016 # the shell inside expands them
	chroot "$root" env -i PATH=/usr/sbin:/usr/bin DEBIAN_FRONTEND=noninteractive display=":$2" sh -ec '
		apt-get update -qq
		apt-get install -y -qq --no-install-recommends /given/kaiwu.deb >/dev/null
		useradd --create-home user
		su - user -c "DISPLAY=$display KAIWU_TEST_CLAUDE=/given/claude /given/test -test.v && kaiwu config set language en && kaiwu engine stop"
		apt-get purge -y -qq kaiwu >/dev/null
		left=$(find /usr /etc -iname "*kaiwu*")
		[ -z "$left" ] || { echo "Uninstalling left $left"; exit 1; }
		ls /home/user/.config/kaiwu/settings.toml /home/user/.local/share/kaiwu/kaiwu.db'
	echo 'The package installs, works and uninstalls, and the data stays.'
}
if [ "$1" = --as-root ]; then
	as_root "$2" "$3"
	exit
fi

sudo=
[ "$(id -u)" = 0 ] || sudo=sudo
work=$(mktemp -d /var/tmp/kaiwu-debian.XXXXXX) # /tmp often allows no devices
started=
trap '[ -z "$started" ] || kill $started || true; $sudo rm -rf --one-file-system "$work"' EXIT
trap 'exit 1' HUP INT TERM
cp "dist/kaiwu-$(sed -n 's/^Version = "\(.*\)".*/\1/p' FyneApp.toml)-linux-$(go env GOHOSTARCH).deb" "$work/kaiwu.deb"
cp "$1" "$work/claude"
CGO_ENABLED=0 go test -c -tags package -o "$work/test" ./installer/linux

mkfifo "$work/display"
Xvfb -displayfd 1 -screen 0 1280x900x24 -nolisten tcp -noreset >"$work/display" &
started=$!
read -r display <"$work/display"
xclip -display ":$display" -quiet -selection clipboard -target image/png docs/images/window.png >/dev/null 2>&1 &
started="$! $started"
$sudo unshare --mount --pid --fork --kill-child --mount-proc sh "$0" --as-root "$work" "$display"
