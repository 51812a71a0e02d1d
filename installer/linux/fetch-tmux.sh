#!/bin/sh
# Usage: fetch-tmux.sh VERSION FOLDER
# Puts conda-forge's tmux of that version at FOLDER/tmux, alone there, so that the folder can lead a PATH.
set -eu
command -v micromamba >/dev/null || { echo "tmux $1 comes from conda-forge. Install micromamba, which fetches it." >&2; exit 1; }
echo "Installing tmux $1 into $2, from conda-forge."
mkdir -p "$2"
folder=$(cd "$2" && pwd -P)
trap 'rm -rf "$folder/download"' EXIT
trap 'exit 1' HUP INT TERM
# With a later ncurses than its own, a tmux before 3.4 crashes at any copy to the clipboard, whoever runs it.
case $1 in
3.2* | 3.3*) ncurses=ncurses=6.3 ;;
*) ncurses=ncurses ;;
esac
micromamba create --quiet --yes --root-prefix "$folder/download" --prefix "$folder/conda" --override-channels --channel conda-forge "tmux==$1" "$ncurses"
[ "$("$folder/conda/bin/tmux" -V)" = "tmux $1" ] || { echo "What was installed is not tmux $1." >&2; exit 1; }
ln -sf conda/bin/tmux "$folder/tmux"
