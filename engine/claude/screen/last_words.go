package screen

import "strings"

// lastWordsLines is how much of the last screen an error quotes.
const lastWordsLines = 8

// LastWords returns the end of what a Claude showed when it exited, without blank lines and the rules around its box.
func LastWords(screen string) string {
	var lines []string
	for line := range strings.Lines(screen) {
		if line = strings.TrimSpace(line); strings.Trim(line, "─") != "" {
			lines = append(lines, line)
		}
	}
	return strings.Join(lines[max(0, len(lines)-lastWordsLines):], "\n")
}
