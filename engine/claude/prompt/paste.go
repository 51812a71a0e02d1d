package prompt

import (
	"strings"
	"unicode/utf16"

	"github.com/rivo/uniseg"

	"kaiwu/internal/pattern"
)

const (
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

// Paste returns text as one bracketed paste.
func Paste(text string) string { return "\x1b[200~" + text + "\x1b[201~" }

// Box says how text gets into one Claude's input box.
type Box struct {
	Cols, Rows int
	// NewLine is the key that breaks a line.
	NewLine string
	// Version is Claude's, or empty if it is not known.
	Version string
}

// NeedsNewLine reports whether the screen is too low for line breaks to be pasted.
func (b Box) NeedsNewLine() bool { return b.Rows <= rowsWithoutBreaks }

// Pastes returns the keys that put text into the box, unfolded.
func (b Box) Pastes(text string) string { return strings.Join(b.pieces(text), "") }

func (b Box) pieces(text string) (keys []string) {
	var piece strings.Builder
	units, breaks := 0, 0
	flush := func() {
		if piece.Len() > 0 {
			keys = append(keys, Paste(piece.String()))
		}
		piece.Reset()
		units, breaks = 0, 0
	}
	mostBreaks := min(pieceBreaks, b.Rows-rowsWithoutBreaks)
	for state := -1; text != ""; {
		var cluster string
		cluster, text, _, state = uniseg.FirstGraphemeClusterInString(text, state)
		size := len(utf16.Encode([]rune(cluster)))
		if units+size > pieceUnits || (cluster == "\n" && breaks >= mostBreaks) || completesBadEnd(piece.String(), cluster) {
			flush()
		}
		if cluster == "\n" && b.NeedsNewLine() {
			keys = append(keys, b.NewLine)
			continue
		}
		piece.WriteString(cluster)
		units += size
		breaks += strings.Count(cluster, "\n")
	}
	flush()
	return keys
}

func completesBadEnd(piece, next string) bool {
	const longestEnd = len(`.jpeg"`)
	tail := piece[max(0, len(piece)-longestEnd):]
	return strings.ContainsAny(tail, ".[") && endsBadly().MatchString(tail+next)
}
