# shellcheck shell=sh disable=SC2034,SC2088 # the scripts that read this use the variables, and the tilde is expanded here
# Where install.sh and uninstall.sh work, from their first argument. Not every shell expands the tilde in PREFIX=~/folder.
case ${1:?PREFIX is empty} in
/*) prefix=$1 ;;
'~' | '~/'*) prefix=$HOME${1#?} ;;
*) prefix=$PWD/$1 ;;
esac
mac_app=$HOME/Applications/Kaiwu.app
