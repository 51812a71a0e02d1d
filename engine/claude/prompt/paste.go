package prompt

import (
	"strings"
	"unicode/utf16"

	"github.com/rivo/uniseg"

	"kaiwu/engine/claude/pattern"
)

const (
	// longestUnwrapped is the size up to which a text is pasted in pieces, so that it reaches
	// the model as the user's own words. Claude takes seconds over the pieces of a longer one.
	longestUnwrapped = 32 << 10

	// Claude folds a paste of more UTF-16 units or line breaks than this into a chip,
	// and marks it for the model as pasted content.
	pieceUnits  = 800
	pieceBreaks = 2
	// On a screen of this many rows even one line break is too many.
	rowsWithoutBreaks = 10
)

// endsBadly matches a paste that Claude 2.1.358 does not just insert. It tries to load what ends in
// a picture's extension and inserts it later, out of order; "[I" and "[O" it drops as focus events.
var endsBadly = pattern.Lazy(`(?i:\.(png|jpe?g|gif|webp|bmp|tiff?|heic|pdf))['"]?$|\[[IO]$`)

var (
	pictureLine = pattern.Lazy(`(?im)\.(png|jpe?g|gif|webp|bmp|tiff?|heic|pdf)['"]?\s*($| /)`)
	chip        = pattern.Lazy(`^\s*\[Pasted text #\d+[^\]]*\]\s*$`)
)

// Folds reports whether text is best sent as one paste, which Claude folds into a chip.
// Not if it names pictures: Claude would take those lines out of it.
func Folds(text string) bool {
	return len(text) > longestUnwrapped && !pictureLine().MatchString(text) && !endsBadly().MatchString(text[len(text)-8:])
}

// IsChip reports whether a box's text is one folded paste and nothing else.
func IsChip(text string) bool { return chip().MatchString(text) }

// Paste returns text as one bracketed paste.
func Paste(text string) string { return "\x1b[200~" + text + "\x1b[201~" }

// Pastes returns the keys that put text into the box, unfolded, on a screen of so many rows.
func Pastes(text string, rows int) string {
	var keys, piece strings.Builder
	units, breaks := 0, 0
	flush := func() {
		if piece.Len() > 0 {
			keys.WriteString(Paste(piece.String()))
		}
		piece.Reset()
		units, breaks = 0, 0
	}
	mostBreaks := min(pieceBreaks, rows-rowsWithoutBreaks)
	for state := -1; text != ""; {
		var cluster string
		cluster, text, _, state = uniseg.FirstGraphemeClusterInString(text, state)
		size := len(utf16.Encode([]rune(cluster)))
		if units+size > pieceUnits || (cluster == "\n" && breaks >= mostBreaks) || completesBadEnd(piece.String(), cluster) {
			flush()
		}
		if cluster == "\n" && mostBreaks <= 0 {
			keys.WriteString("\n") // Ctrl+J
			continue
		}
		piece.WriteString(cluster)
		units += size
		breaks += strings.Count(cluster, "\n")
	}
	flush()
	return keys.String()
}

func completesBadEnd(piece, next string) bool {
	const longestEnd = len(`.jpeg"`)
	tail := piece[max(0, len(piece)-longestEnd):]
	return strings.ContainsAny(tail, ".[") && endsBadly().MatchString(tail+next)
}
