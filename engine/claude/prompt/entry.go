package prompt

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/mod/semver"

	"kaiwu/internal/pattern"
)

// A text is pasted in pieces, so that it reaches the model as the user's own words. Claude lays out the whole
// box again after each piece, while the user's keys are held, so beyond these limits it is one folded paste.
const (
	longestUnfolded = 32 << 10
	mostPieces      = 250
)

const (
	// shield stands behind what Claude would take out of a paste as a picture. Claude drops it afterwards.
	shield      = "\x01"
	shieldSince = "v2.1.358"
)

// Claude gives its box at most half of the screen, and cuts off what is over. On a screen
// of fewer rows than this, only the first of the box's last three rows is sure to be seen.
const (
	rowsWithCaret = 10
	hiddenRows    = 2
)

var (
	chipNumber  = pattern.Lazy(`(\[(?:Pastedtext|Image)#)\d+`)
	foldedPaste = pattern.Lazy(`^\[Pastedtext#\d+[^\]]*\]$`)
)

// Entry is a way to put one message into the box.
type Entry struct {
	Keys string
	// Folded says that Claude will show a chip, after Head.
	Folded bool
	Head   string
	// Rows is the most that it can take up.
	Rows int
	// Padding is the number of empty rows after the text, which lift its end into sight. Claude trims them.
	Padding int
	// Blanks counts the characters that follow the text.
	Blanks int
}

// Enter returns the way to put a prepared text into the box. toTeammate says that it begins with a teammate's name.
// With spaced, something blank follows it, which Claude trims.
func (b Box) Enter(text string, toTeammate, spaced bool) Entry {
	entry, shown := b.body(text, toTeammate)
	entry.Rows = Rows(shown, b.Cols)
	switch {
	case b.Rows < rowsWithCaret && entry.Rows > 1:
		entry.Keys += strings.Repeat(b.NewLine, hiddenRows)
		entry.Rows, entry.Padding, entry.Blanks = entry.Rows+hiddenRows, hiddenRows, hiddenRows
	case utf8.RuneCountInString(text) == 1:
		// Claude takes a character that is alone in the box for the answer to a survey or an offer above it.
		entry.Keys, entry.Blanks = Paste(text+" "), 1
	case spaced:
		entry.Keys, entry.Blanks = entry.Keys+Paste(" "), 1
	}
	return entry
}

// body also returns a text that is as long as what the box will show.
func (b Box) body(text string, toTeammate bool) (entry Entry, shown string) {
	if len(text) <= longestUnfolded {
		if pieces := b.pieces(text); len(pieces) <= mostPieces {
			return Entry{Keys: strings.Join(pieces, "")}, text
		}
	}
	// Inside a chip, a command or a teammate's name would be plain text.
	head := command().FindString(text)
	if toTeammate {
		head = addressed().FindString(text)
	}
	rest := shielded(text[len(head):])
	if len(head+rest) > len(text) && semver.Compare("v"+b.Version, shieldSince) < 0 {
		return Entry{Keys: b.Pastes(text)}, text
	}
	return Entry{Keys: b.Pastes(head) + Paste(rest), Folded: true, Head: head}, head + strings.Repeat("x", pieceUnits)
}

// shielded goes word by word, because a pattern is slow over a whole megabyte.
func shielded(text string) string {
	var out strings.Builder
	for text != "" {
		end := strings.IndexFunc(text, unicode.IsSpace)
		if end < 0 {
			end = len(text)
		}
		next := len(text) - len(strings.TrimLeftFunc(text[end:], unicode.IsSpace))
		if out.WriteString(text[:end]); completesBadEnd(text[:end], "") {
			out.WriteString(shield)
		}
		out.WriteString(text[end:next])
		text = text[next:]
	}
	return out.String()
}

// IsChipAfter reports whether o is head and one folded paste.
func (o Outline) IsChipAfter(head Outline) bool {
	rest, found := strings.CutPrefix(string(o), string(head))
	return found && foldedPaste().MatchString(rest)
}

// Unnumbered returns o without the numbers of its chips, which change when Claude puts a prompt back into the box.
func (o Outline) Unnumbered() Outline { return Outline(chipNumber().ReplaceAllString(string(o), "$1")) }

// Abridges reports whether o ends as Claude shows a long text that it has put back: a chip for the middle, then the end.
func (o Outline) Abridges(text Outline) bool {
	_, end, found := strings.Cut(string(o), "...]")
	return found && end != "" && Outline(end).Ends(text)
}
