#!/bin/bash
# Stands in for Claude Code while it asks how to resume a large session, then becomes the real one.
# The wording is from published captures. The chosen number is left in ~/choice.
case " $* " in *" --resume"*) ;; *) exec claude "$@" ;; esac

options=("Resume from summary (recommended)" "Resume full session as-is" "Don't ask me again")
focus=0

draw() {
	local screen="" mark i
	for i in "${!options[@]}"; do
		[ "$i" = "$focus" ] && mark="❯" || mark=" "
		screen+="  $mark $((i + 1)). ${options[i]}"$'\n'
	done
	# Like Claude, it marks where a frame begins and ends.
	printf '\e[?2026h\e[?25l\e[H\e[2J%s\n  %s\n\n%s\n  %s\n\e[?2026l' "$(printf '─%.0s' $(seq "$(tput cols)"))" \
		"This session is 8h 38m old and 117.6k tokens." "$screen" "Enter to confirm · Esc to cancel"
}

stty -echo -icanon
while draw && IFS= read -rn1 key; do
	case $key in
	"") break ;;
	[1-3]) focus=$((key - 1)) && break ;;
	$'\e')
		read -rn2 key
		[ "$key" = "[A" ] && focus=$(((focus + 2) % 3))
		[ "$key" = "[B" ] && focus=$(((focus + 1) % 3))
		;;
	esac
done
stty echo icanon

echo $((focus + 1)) >"$HOME/choice"
printf '\e[H\e[2J'
exec claude "$@"
