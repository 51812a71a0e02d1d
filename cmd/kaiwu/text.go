package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"unicode"

	"github.com/charmbracelet/x/ansi"
)

func isControl(r rune) bool { return unicode.IsControl(r) && r != '\n' && r != '\t' }

// plain removes all that could move the cursor, recolour, retitle or question the user's terminal.
func plain(text string) string {
	if strings.ContainsRune(text, ansi.ESC) {
		text = ansi.Strip(text)
	}
	return strings.Map(func(r rune) rune {
		if isControl(r) {
			return -1
		}
		return r
	}, text)
}

// literal is for what the user is asked to approve. Stripping a sequence could hide part
// of a command, so only its control characters give way, to a mark.
func literal(text string) string {
	return strings.Map(func(r rune) rune {
		if isControl(r) || unicode.Is(unicode.Bidi_Control, r) {
			return unicode.ReplacementChar
		}
		return r
	}, strings.ReplaceAll(text, "\r\n", "\n"))
}

func oneLine(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(plain(text), "\n", " "), "\t", " ")
}

func excerpt(text string) string { return ansi.Truncate(strings.TrimSpace(oneLine(text)), 60, "…") }

func indent(text string) string {
	lines := strings.Split(strings.TrimRight(text, " \n"), "\n")
	for i, line := range lines {
		lines[i] = strings.TrimRight("  "+line, " ")
	}
	return strings.Join(lines, "\n")
}

func shortPath(path string) string {
	home, err := os.UserHomeDir()
	if rest, inside := strings.CutPrefix(path, home+string(filepath.Separator)); err == nil && inside {
		return filepath.Join("~", rest)
	}
	return path
}

// table aligns columns by the width on screen, where a Chinese character takes two cells.
func table(rows [][]string) string {
	widths := map[int]int{}
	for _, row := range rows {
		for i, cell := range row {
			widths[i] = max(widths[i], ansi.StringWidth(oneLine(cell)))
		}
	}
	lines := make([]string, len(rows))
	for n, row := range rows {
		for i, cell := range row {
			cell = oneLine(cell)
			lines[n] += cell + strings.Repeat(" ", widths[i]-ansi.StringWidth(cell)+2)
		}
		lines[n] = strings.TrimRight(lines[n], " ")
	}
	return strings.Join(lines, "\n")
}

// printJSON writes value on one line.
func printJSON[T any](c *cli, value T) error {
	var line strings.Builder
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		return err
	}
	c.print(strings.TrimSuffix(line.String(), "\n"))
	return nil
}

func (c *cli) headings(fields ...string) []string {
	return mapped(fields, func(field string) string { return strings.ToUpper(c.text("field." + field)) })
}
