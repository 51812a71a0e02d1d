package markdown

import (
	"cmp"
	"strings"

	"github.com/alecthomas/chroma/v2"
	"github.com/alecthomas/chroma/v2/lexers"

	"kaiwu/app/text"
	"kaiwu/app/theme"
)

const (
	diffLanguage = "diff"
	// longestColoured and mostRemembered bound the time and memory that go into colour.
	longestColoured = 64 << 10
	mostRemembered  = 200
)

// CodeBlock is code in a box, with a button that copies it.
type CodeBlock struct {
	Code        string
	Language    string
	Highlighter *Highlighter
	// Whole is what the button copies when Code is only its start.
	Whole string
}

// Diff returns a block whose added and removed lines are tinted.
func Diff(diff string) CodeBlock { return CodeBlock{Code: diff, Language: diffLanguage} }

// Set lays the block out on sheet and returns where it ends.
func (c CodeBlock) Set(sheet *text.Sheet, x, y, width float32) (bottom float32) {
	box := sheet.Box(text.Box{Rect: text.Rect{X: x, Y: y, W: width}, Fill: theme.Sunken, Stroke: theme.Border, Radius: theme.Radius})
	sheet.CopyButton(x+width-text.CopySize-theme.Pad, y+theme.Gap, cmp.Or(c.Whole, c.Code), false)
	inner := width - 2*theme.Pad - text.CopySize
	bottom = y + blockGap
	if c.Language != diffLanguage {
		bottom = sheet.Paragraph(x+theme.Pad, bottom, inner, text.Left, c.Highlighter.spans(c.Language, c.Code)...)
	} else {
		for line := range strings.Lines(c.Code) {
			ink, wash := diffColors(line)
			tint := sheet.Box(text.Box{Rect: text.Rect{X: x + 1, Y: bottom, W: width - 2}, Fill: wash})
			bottom = sheet.Paragraph(x+theme.Pad, bottom, inner, text.Left, text.Code.In(ink).Of(line))
			tint.H = bottom - tint.Y
		}
	}
	box.H = max(bottom-y, blockGap+text.Code.LineHeight()) + blockGap
	return y + box.H
}

func diffColors(line string) (ink, wash theme.Color) {
	switch {
	case strings.HasPrefix(line, "+++ "), strings.HasPrefix(line, "--- "), strings.HasPrefix(line, "@@"):
		return theme.Muted, theme.None
	case line[0] == '+':
		return theme.Success, theme.SuccessWash
	case line[0] == '-':
		return theme.Danger, theme.DangerWash
	}
	return theme.Ink, theme.None
}

// Highlighter colours code away from the UI thread, since chroma can take a second over one block.
// Code is plain until its colours are ready.
type Highlighter struct {
	// Do runs a function on the UI thread.
	Do func(func())
	// OnReady says that code which was set plain can now be set in colour.
	OnReady func()
	known   map[snippet][]text.Span
}

type snippet struct{ language, code string }

func (h *Highlighter) spans(language, code string) []text.Span {
	plain := []text.Span{text.Code.Of(code)}
	if h == nil || language == "" || len(code) > longestColoured {
		return plain
	}
	key := snippet{language, code}
	if spans, ok := h.known[key]; ok {
		return spans
	}
	if h.known == nil || len(h.known) >= mostRemembered {
		h.known = map[snippet][]text.Span{}
	}
	h.known[key] = plain
	go func() {
		if spans := highlight(key); spans != nil {
			h.Do(func() {
				h.known[key] = spans
				h.OnReady()
			})
		}
	}()
	return plain
}

func highlight(source snippet) []text.Span {
	lexer := lexers.Get(source.language)
	if lexer == nil {
		return nil
	}
	tokens, err := chroma.Tokenise(lexer, &chroma.TokeniseOptions{State: "root"}, source.code)
	if err != nil {
		return nil
	}
	var spans []text.Span
	for _, token := range tokens {
		color := tokenColor(token.Type)
		if last := len(spans) - 1; last >= 0 && spans[last].Color == color {
			spans[last].Text += token.Value
		} else {
			spans = append(spans, text.Code.In(color).Of(token.Value))
		}
	}
	return spans
}

func tokenColor(kind chroma.TokenType) theme.Color {
	switch {
	case kind.InCategory(chroma.Comment):
		return theme.Faint
	case kind.InCategory(chroma.Keyword), kind == chroma.NameTag:
		return theme.Keyword
	case kind.InSubCategory(chroma.LiteralString):
		return theme.Literal
	case kind.InSubCategory(chroma.LiteralNumber), kind == chroma.NameAttribute:
		return theme.Number
	case kind == chroma.NameFunction, kind == chroma.NameClass, kind == chroma.NameBuiltin:
		return theme.Function
	}
	return theme.Ink
}
