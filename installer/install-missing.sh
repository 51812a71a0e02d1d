#!/bin/sh
# Usage: install-missing.sh GROUP...
# Installs the system packages of those groups that are missing, and says which.
set -eu

for manager in apt-get dnf pacman brew none; do
	if command -v "$manager" >/dev/null; then break; fi
done
missing=

has() { command -v "$1" >/dev/null; }
library() { pkg-config --exists "$1" 2>/dev/null; }
chinese_font() { [ -n "$(fc-list :lang=zh-cn 2>/dev/null)" ]; }
software_gl() { [ -n "$(find /usr/lib/dri /usr/lib64/dri /usr/lib/*/dri -name swrast_dri.so 2>/dev/null)" ]; }

# need TEST APT DNF PACMAN [BREW] notes the package unless TEST succeeds.
need() {
	if $1; then return; fi
	case $manager in
	dnf) missing="$missing $3" ;;
	pacman) missing="$missing $4" ;;
	brew) missing="$missing ${5:-$2}" ;;
	*) missing="$missing $2" ;;
	esac
}

for group; do
	case $(uname -s)/$group in
	*/tmux) need "has tmux" tmux tmux tmux tmux ;;
	*/ripgrep) need "has rg" ripgrep ripgrep ripgrep ripgrep ;;
	*/curl) need "has curl" "curl ca-certificates" curl curl curl ;;
	*/npm) need "has npm" npm npm npm node ;;
	Linux/fyne)
		need "has gcc" "gcc libc6-dev" gcc gcc
		need "has pkg-config" pkg-config pkgconf-pkg-config pkgconf
		need "library gl" libgl-dev libglvnd-devel libglvnd
		need "library x11" libx11-dev libX11-devel "libx11 xorgproto"
		need "library xcursor" libxcursor-dev libXcursor-devel libxcursor
		need "library xi" libxi-dev libXi-devel libxi
		need "library xinerama" libxinerama-dev libXinerama-devel libxinerama
		need "library xrandr" libxrandr-dev libXrandr-devel libxrandr
		need "library xxf86vm" libxxf86vm-dev libXxf86vm-devel libxxf86vm
		;;
	Linux/font)
		need chinese_font "fontconfig fonts-noto-cjk" "fontconfig google-noto-sans-cjk-fonts" "fontconfig noto-fonts-cjk"
		;;
	Linux/test-desktop)
		need "has Xvfb" xvfb xorg-x11-server-Xvfb xorg-server-xvfb
		need "has xauth" xauth xorg-x11-xauth xorg-xauth
		need "has xterm" xterm xterm xterm
		need "has xclip" xclip xclip xclip
		need "has vim" vim vim-enhanced vim
		need "has xdotool" xdotool xdotool xdotool
		need "has openbox" openbox openbox openbox
		need "has ps" procps procps-ng procps-ng
		need "has dbus-daemon" dbus dbus-daemon dbus
		need "has dbus-send" dbus dbus-tools dbus
		need "has gnome-keyring-daemon" gnome-keyring gnome-keyring gnome-keyring
		need "has dunst" dunst dunst dunst
		need "has fcitx5" fcitx5 fcitx5 fcitx5
		need "test -f /usr/share/fcitx5/addon/pinyin.conf" fcitx5-chinese-addons fcitx5-chinese-addons fcitx5-chinese-addons
		need "has ibus-daemon" ibus ibus ibus
		need "test -f /usr/share/ibus/component/libpinyin.xml" ibus-libpinyin ibus-libpinyin ibus-libpinyin
		need software_gl libgl1-mesa-dri mesa-dri-drivers mesa
		;;
	Linux/terminals)
		for app in kitty alacritty foot gnome-terminal konsole xfce4-terminal sway; do need "has $app" $app $app $app; done
		need "has Xwayland" xwayland xorg-x11-server-Xwayland xorg-xwayland
		need "has xhost" x11-xserver-utils xhost xorg-xhost
		;;
	Linux/systemd)
		need "has systemd-run" systemd systemd systemd
		need "has setpriv" util-linux util-linux util-linux
		;;
	Linux/cross-arm64) need "has aarch64-linux-gnu-gcc" "gcc-aarch64-linux-gnu libc6-dev-arm64-cross" gcc-aarch64-linux-gnu aarch64-linux-gnu-gcc ;;
	Linux/qemu) need "has qemu-aarch64-static" qemu-user-static qemu-user-static qemu-user-static ;;
	Linux/gio) need "has gio" libglib2.0-bin glib2 glib2 ;;
	Linux/wine)
		need "has bwrap" bubblewrap bubblewrap bubblewrap
		need "has x86_64-w64-mingw32-gcc" gcc-mingw-w64-x86-64-win32 mingw64-gcc mingw-w64-gcc
		;;
	Linux/package-windows)
		need "has x86_64-w64-mingw32-gcc" gcc-mingw-w64-x86-64-win32 mingw64-gcc mingw-w64-gcc
		need "has makensis" nsis "mingw32-nsis mingw64-nsis" nsis
		need "has zip" zip zip zip
		;;
	Linux/sign-windows) need "has osslsigncode" osslsigncode osslsigncode osslsigncode ;;
	Linux/debootstrap) need "test -x /usr/sbin/debootstrap" debootstrap debootstrap debootstrap ;;
	*/fyne | */font | */test-desktop) ;; # macOS has all that Fyne needs in Xcode's command line tools
	*)
		echo "There is no group of packages named $group." >&2
		exit 2
		;;
	esac
done

if [ -z "$missing" ]; then exit 0; fi
sudo=
if [ "$(id -u)" != 0 ] && [ "$manager" != brew ]; then sudo=sudo; fi
if [ "$manager" = none ] || ! has "${sudo:-$manager}"; then
	echo "These packages are missing and cannot be installed from here:$missing. Install them, then try again." >&2
	exit 1
fi

echo "Installing with ${sudo:+sudo }$manager:$missing"
# shellcheck disable=SC2086 # the list is meant to split
case $manager in
apt-get)
	# One broken third-party source fails the update, but not the installation.
	$sudo apt-get update -qq || true
	$sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing
	;;
dnf) $sudo dnf install -y $missing ;;
pacman) $sudo pacman -S --needed --noconfirm $missing ;;
brew) brew install $missing ;;
esac
