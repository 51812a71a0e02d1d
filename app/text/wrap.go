// Package text lays out and draws styled text. Fyne 2.7's RichText is too slow for long lines,
// pushes a whole Chinese run to the next line, and at some widths wraps after every character.
// Everything here belongs to the UI thread.
package text

import (
	"fmt"
	"math"
	"sort"
	"strings"
	"unicode"

	"fyne.io/fyne/v2"
	"github.com/rivo/uniseg"

	"kaiwu/app/theme"
)

// Style is how a span is drawn. The zero value is body text.
type Style struct {
	Size                       float32
	Color                      theme.Color
	Bold, Italic, Mono, Strike bool
	// Chip puts a tint behind the text, as for code within a sentence.
	Chip bool
	Link string
}

// The styles that most of the interface is set in.
var (
	Body    = Style{}
	Strong  = Style{Bold: true}
	Quiet   = Style{Size: theme.Control, Color: theme.Muted}
	Caption = Style{Size: theme.Small, Color: theme.Muted}
	Code    = Style{Size: theme.Code, Mono: true}
	Title   = Style{Size: theme.Title, Bold: true}
)

// Span is text in one style.
type Span struct {
	Text string
	Style
}

// Of returns text in this style.
func (s Style) Of(text string) Span { return Span{Text: text, Style: s} }

// In returns this style in another colour.
func (s Style) In(color theme.Color) Style {
	s.Color = color
	return s
}

// LineHeight is the distance between two lines.
func (s Style) LineHeight() float32 { return float32(math.Round(float64(s.face().size) * 1.55)) }

// padding is the room on each side of a span.
func (s Style) padding() float32 {
	if s.Chip {
		return 3
	}
	return 0
}

type face struct {
	size  float32
	style fyne.TextStyle
}

func (s Style) face() face {
	if s.Size == 0 {
		s.Size = theme.Body
	}
	if s.Mono { // Fyne has one monospace face, and would load it again for each style
		return face{s.Size, fyne.TextStyle{Monospace: true}}
	}
	return face{s.Size, fyne.TextStyle{Bold: s.Bold, Italic: s.Italic}}
}

// advances remembers the width of each character. Adding them up ignores kerning, which is
// close enough to break lines by and a hundred times faster than shaping every word.
var advances = map[face]map[rune]float32{}

// paragraph is spans joined into one string that can be measured and cut anywhere.
type paragraph struct {
	text   string
	styles []Style
	ends   []int     // where each style stops
	offset []float64 // the width of text[:i], for each i that starts a character
}

func join(spans []Span) paragraph {
	p := paragraph{offset: []float64{0}}
	var joined strings.Builder
	for _, span := range spans {
		face, text := span.face(), drawable(span.Text)
		if advances[face] == nil {
			advances[face] = map[rune]float32{}
		}
		known := advances[face]
		for i, r := range text {
			advance, ok := known[r]
			if !ok {
				if r != '\n' && !unicode.In(r, unicode.Mn, unicode.Me, unicode.Cf) {
					advance = fyne.MeasureText(untab(string(r)), face.size, face.style).Width
				}
				known[r] = advance
			}
			if i == 0 {
				advance += 2 * span.padding()
			}
			after := p.offset[len(p.offset)-1] + float64(advance)
			size, _ := joined.WriteRune(r)
			for range size {
				p.offset = append(p.offset, after)
			}
		}
		p.styles, p.ends = append(p.styles, span.Style), append(p.ends, joined.Len())
	}
	p.text = joined.String()
	return p
}

// drawable spells out the characters that would hide or reorder what is around them.
func drawable(text string) string {
	var clean strings.Builder
	for _, r := range strings.ReplaceAll(text, "\r\n", "\n") {
		switch {
		case r == '\ufe0f': // asks for the emoji form; Fyne draws a box for it
		case r != '\n' && r != '\t' && (unicode.IsControl(r) || (r > unicode.MaxLatin1 && unicode.Is(unicode.Bidi_Control, r))):
			fmt.Fprintf(&clean, `\u%04x`, r)
		default:
			clean.WriteRune(r)
		}
	}
	return clean.String()
}

// untab is the last step before drawing, so that selected code keeps its tabs.
func untab(text string) string { return strings.ReplaceAll(text, "\t", "    ") }

func (p paragraph) width(from, to int) float32 { return float32(p.offset[to] - p.offset[from]) }

// inkEnd is to, less the spaces and the line break before it.
func (p paragraph) inkEnd(from, to int) int {
	return from + len(strings.TrimRight(p.text[from:to], " \n"))
}

// fit returns where the most whole characters end that start at from and fit in width. It takes at least one.
func (p paragraph) fit(from int, width float32) int {
	end := from
	for end < len(p.text) {
		cluster, _, _, _ := uniseg.FirstGraphemeClusterInString(p.text[end:], -1)
		if end > from && p.width(from, end+len(cluster)) > width {
			break
		}
		end += len(cluster)
	}
	return end
}

func (p paragraph) cut(from, to int) []Span {
	var spans []Span
	for i := sort.SearchInts(p.ends, from+1); from < to; i++ {
		if end := min(to, p.ends[i]); end > from {
			spans = append(spans, p.styles[i].Of(p.text[from:end]))
			from = end
		}
	}
	return spans
}

// Wrap breaks spans into lines no wider than width, where Unicode allows a break or else inside a word.
func Wrap(width float32, spans ...Span) (lines [][]Span) {
	join(spans).wrap(width, func(line []Span, _ string) { lines = append(lines, line) })
	return lines
}

// wrap yields each line with the blanks that were left off its end.
func (p paragraph) wrap(width float32, yield func(line []Span, gap string)) {
	start := 0
	breakAt := func(end int) {
		ink := p.inkEnd(start, end)
		yield(p.cut(start, ink), p.text[ink:end])
		start = end
	}
	for at, state := 0, -1; at < len(p.text); {
		var word string
		var mustBreak bool
		word, _, mustBreak, state = uniseg.FirstLineSegmentInString(p.text[at:], state)
		end := at + len(word)
		ink := p.inkEnd(at, end)
		if at > start && p.width(start, ink) > width && (p.width(at, ink) <= width || p.width(start, at) > width/2) {
			breakAt(at)
		}
		for start < ink && p.width(start, ink) > width {
			breakAt(p.fit(start, width))
		}
		if at = end; mustBreak && p.text[start:end] != "" {
			breakAt(end)
		}
	}
}

// Width is the width of spans on one line.
func Width(spans ...Span) float32 {
	p := join(spans)
	return float32(math.Ceil(p.offset[len(p.text)]))
}

var oneLine = strings.NewReplacer("\r\n", " ", "\n", " ")

// Shorten returns the start of spans as one line, with an ellipsis if they are wider than width.
func Shorten(width float32, spans ...Span) []Span {
	const longest = 2000 // bytes; more than any line shows
	flat := make([]Span, len(spans))
	for i, span := range spans {
		flat[i] = span.Of(oneLine.Replace(span.Text[:min(len(span.Text), longest)]))
	}
	p := join(flat)
	if p.width(0, len(p.text)) <= width || p.text == "" {
		return p.cut(0, len(p.text))
	}
	line := p.cut(0, p.fit(0, width-Width(spans[len(spans)-1].Of("…"))))
	line[len(line)-1].Text += "…"
	return line
}

// Head returns at most the first lines and bytes of text, and whether that is all of it.
func Head(text string, lines, bytes int) (head string, whole bool) {
	end := 0
	for line := range strings.Lines(text[:min(len(text), bytes)]) {
		if lines--; lines < 0 {
			break
		}
		end += len(line)
	}
	return strings.ToValidUTF8(text[:end], ""), end == len(text)
}
