// Package prompt turns a message into the keys that put exactly that text into
// Claude's input box, and recognises the text again in what Claude shows and records.
package prompt

import (
	"slices"
	"strings"
	"unicode"

	"github.com/charmbracelet/x/ansi"
	"golang.org/x/text/unicode/norm"

	"kaiwu/engine/api"
	"kaiwu/internal/pattern"
)

// blank is what JavaScript calls white space, such as the full-width space of Chinese keyboards.
const blank = `[\s\p{Z}\x{feff}]`

var (
	command   = pattern.Lazy(`^` + blank + `*(/[A-Za-z0-9][A-Za-z0-9:_-]*)(` + blank + `|$)`)
	control   = pattern.Lazy(`(?is)^` + blank + `*/(model|effort)` + blank + `+(.+)`)
	addressed = pattern.Lazy(`^@([\w-]+)` + blank)
	exitWords = []string{"exit", "quit", ":q", ":q!", ":wq", ":wq!"}
	lineEnds  = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\u2028", "\n", "\u2029", "\n", "\t", "    ")
)

// Prepare returns the text to type for a message. It does Claude's own rewriting in advance,
// and keeps the text from being taken as a shell command or an exit.
// With literal, a leading /name is kept from being a command too.
func Prepare(text string, literal bool) string {
	text = strings.Map(dropInvisible, lineEnds.Replace(text))
	text = strings.TrimRightFunc(norm.NFC.String(text), unicode.IsSpace)
	switch {
	case slices.Contains(exitWords, strings.TrimSpace(text)):
		return text + "."
	case strings.HasPrefix(text, "!"):
		return " " + text
	case literal && Command(text) != "":
		return `\` + strings.TrimSpace(text)
	}
	return text
}

// Addressee returns the name in a leading "@name ". If a teammate has it, Claude gives the text to that one.
func Addressee(text string) string {
	if match := addressed().FindStringSubmatch(text); match != nil {
		return match[1]
	}
	return ""
}

// dropInvisible removes control bytes, and the zero-width and direction marks that Claude
// would stop to warn about. Joiners and tags stay: emoji and some scripts are made of them.
func dropInvisible(r rune) rune {
	joins := r == '\u200c' || r == '\u200d' || (r >= 0xe0020 && r <= 0xe007f)
	if r != '\n' && !joins && unicode.In(r, unicode.Cc, unicode.Cf) {
		return -1
	}
	return r
}

// Command returns the "/name" that text begins with, if Claude takes it for a command.
func Command(text string) string {
	if match := command().FindStringSubmatch(text); match != nil {
		return match[1]
	}
	return ""
}

// Controls reads "/model X" and "/effort X". Typed as they are, these would rewrite the user's defaults.
func Controls(text string) (api.Controls, bool) {
	switch match := control().FindStringSubmatch(strings.TrimSpace(strings.Map(dropInvisible, lineEnds.Replace(text)))); {
	case match == nil:
		return api.Controls{}, false
	case strings.EqualFold(match[1], "model"):
		return api.Controls{Model: match[2]}, true
	default:
		return api.Controls{Effort: api.Effort(match[2])}, true
	}
}

// Outline is a text without what wrapping, drawing and Claude's rewriting can change:
// blanks, combining marks and invisible characters. Texts are compared by their outlines.
type Outline string

// OutlineOf returns the outline of text.
func OutlineOf(text string) Outline {
	return Outline(strings.Map(func(r rune) rune {
		if r > ' ' && r < unicode.MaxASCII {
			return r
		}
		if unicode.IsSpace(r) || unicode.In(r, unicode.M, unicode.C, unicode.Other_Default_Ignorable_Code_Point) {
			return -1
		}
		return r
	}, text))
}

// Within reports whether o is a part of other.
func (o Outline) Within(other Outline) bool { return strings.Contains(string(other), string(o)) }

// Begins reports whether other begins with o.
func (o Outline) Begins(other Outline) bool { return strings.HasPrefix(string(other), string(o)) }

// Ends reports whether other ends with o.
func (o Outline) Ends(other Outline) bool { return strings.HasSuffix(string(other), string(o)) }

// Rows returns a number of rows that text cannot exceed in a box on a screen this wide.
func Rows(text string, cols int) int {
	rows := 0
	for line := range strings.SplitSeq(text, "\n") {
		// Word wrap leaves two rows in a row at least half full.
		rows += 1 + 2*ansi.StringWidth(line)/max(cols-4, 1)
	}
	return rows
}
