//go:build !windows

package tmux

import (
	_ "embed"
	"strings"
	"unicode"
)

//go:embed tmux.conf
var baseConfig string

func config(system string) string {
	terminal := "tmux-256color"
	if system == "darwin" {
		// Older macOS has no description of tmux's own. With screen's, tmux would show italics as reverse video.
		terminal = "xterm-256color"
	}
	return strings.NewReplacer("@TERM@", terminal, "@ATTACH@", attachScript).Replace(baseConfig)
}

// statusText makes text safe to draw: the status line reads "#[" as a style even in an option's value.
func statusText(text string) string {
	const longest = 200
	runes := []rune(text)
	runes = runes[:min(len(runes), longest)]
	for i, r := range runes {
		if unicode.IsControl(r) {
			runes[i] = ' '
		}
	}
	return strings.ReplaceAll(string(runes), "#", "##")
}

// commandLine joins commands. tmux takes a semicolon at the end of any argument as the end of a command.
func commandLine(commands ...[]string) []string {
	var line []string
	for _, command := range commands {
		for _, argument := range command {
			if rest, ok := strings.CutSuffix(argument, ";"); ok {
				argument = rest + `\;`
			}
			line = append(line, argument)
		}
		line = append(line, ";")
	}
	return line[:len(line)-1]
}
