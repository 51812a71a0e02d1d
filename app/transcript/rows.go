package transcript

import (
	"strings"

	"kaiwu/app/markdown"
	"kaiwu/app/text"
	"kaiwu/app/theme"
	"kaiwu/app/ui"
	"kaiwu/assets/icons"
	"kaiwu/engine/api"
)

const (
	stepHeight float32 = 28
	// A prompt longer than this is folded.
	foldedLines, foldedBytes = 14, 2000
)

// row is one entry being set on its sheet.
type row struct {
	*text.Sheet
	view     *View
	entry    api.Entry
	x, width float32
	unfolded bool
	toggle   func()
}

// isStep tells the one-line rows that sit close together from the messages between them.
func isStep(entry api.Entry) bool {
	return entry.Kind == api.ToolEntry || entry.Kind == api.ThinkingEntry
}

func (v *View) row(index int, area float32) *text.Sheet {
	r := row{Sheet: &text.Sheet{}, view: v, toggle: func() { v.toggle(index) }}
	r.x, r.width = theme.Column(area)
	if index == len(v.entries) {
		r.Height = r.activity(v.activity) + theme.Wide
		return r.Sheet
	}
	r.entry = v.screen.Words.Entry(v.entries[index])
	r.unfolded = v.unfolded[r.entry.ID]

	y := theme.Wide
	if index > 0 && isStep(r.entry) && isStep(v.entries[index-1]) {
		y = 0
	} else if index > 0 && (isStep(r.entry) || isStep(v.entries[index-1])) {
		y = theme.Gap
	}
	switch r.entry.Kind {
	case api.UserEntry:
		r.Height = r.prompt(y)
	case api.AssistantEntry:
		r.Height = r.reply(y)
	case api.ThinkingEntry:
		r.Height = r.thinking(y)
	case api.ToolEntry:
		r.Height = r.tool(y)
	default:
		r.Height = r.notice(y)
	}
	return r.Sheet
}

// prompt shows the user's words as they were typed, in a bubble on the right.
func (r row) prompt(y float32) float32 {
	shown, short := text.Head(r.entry.Text, foldedLines, foldedBytes)
	fold := text.Quiet.In(theme.Accent).Of(r.view.screen.Say("show_all"))
	if r.unfolded {
		shown, fold.Text = r.entry.Text, r.view.screen.Say("show_less")
	}
	inner := float32(int(r.width*0.85)) - 2*theme.Pad
	if short {
		var widest float32
		for _, line := range text.Wrap(inner, text.Body.Of(shown)) {
			widest = max(widest, text.Width(line...))
		}
		inner = widest
	}
	left := r.x + r.width - inner - 2*theme.Pad
	bubble := r.Box(text.Box{Rect: text.Rect{X: left, Y: y, W: inner + 2*theme.Pad}, Fill: theme.AccentWash, Radius: theme.CardRadius})
	r.CopyButton(left-text.CopySize-theme.Tight, y+theme.Gap-1, r.entry.Text, true)
	bottom := r.Paragraph(left+theme.Pad, y+theme.Gap, inner, text.Left, text.Body.Of(shown))
	if !short {
		r.Spot(text.Spot{Rect: text.Rect{X: left + theme.Tight, Y: bottom, W: text.Width(fold) + 2*theme.Gap, H: text.CopySize}, Tap: r.toggle})
		r.Line(text.Rect{X: left + theme.Pad, Y: bottom, W: inner, H: text.CopySize}, text.Left, fold)
		bottom += text.CopySize
	}
	bubble.H = bottom + theme.Gap - y
	return y + bubble.H
}

func (r row) reply(y float32) float32 {
	r.CopyButton(r.x+r.width-text.CopySize, y-1, r.entry.Text, true)
	reply := markdown.Document{Source: r.entry.Text, Highlighter: r.view.highlighter, Unfinished: r.entry.Streaming}
	return reply.Set(r.Sheet, r.x, y, r.width-text.CopySize-theme.Tight)
}

// step sets the line that folds and unfolds a row.
func (r row) step(y float32, icon icons.Icon, color theme.Color, spans ...text.Span) float32 {
	chevron := icons.Right
	if r.unfolded {
		chevron = icons.Down
	}
	spans = text.Shorten(r.width-2*ui.IconIndent, spans...)
	words := text.Rect{X: r.x + ui.IconIndent, Y: y, W: text.Width(spans...), H: stepHeight}
	r.Spot(text.Spot{Rect: text.Rect{X: r.x - 6, Y: y, W: words.W + 2*ui.IconIndent + 6, H: stepHeight}, Tap: r.toggle})
	r.Icon(text.Rect{X: r.x, Y: y, W: theme.IconSize, H: stepHeight}, icon, color)
	r.Line(words, text.Left, spans...)
	r.Icon(text.Rect{X: words.X + words.W, Y: y, W: ui.IconIndent, H: stepHeight}, chevron, theme.Faint)
	return y + stepHeight
}

func (r row) thinking(y float32) float32 {
	y = r.step(y, icons.More, theme.Faint, text.Quiet.Of(r.view.screen.Say("thinking")))
	if !r.unfolded {
		return y
	}
	thought := markdown.Document{Source: r.entry.Text, Style: text.Quiet}
	return thought.Set(r.Sheet, r.x+ui.IconIndent, y, r.width-ui.IconIndent) + theme.Gap
}

func (r row) notice(y float32) float32 {
	icon, color := icons.Info, theme.Muted
	if r.entry.Notice.Code == api.NoticeAPIError || strings.HasPrefix(string(r.entry.Notice.Code), "error.") {
		icon, color = icons.Alert, theme.Danger
	}
	r.Icon(text.Rect{X: r.x, Y: y, W: theme.IconSize, H: text.Quiet.LineHeight()}, icon, color)
	return r.Paragraph(r.x+ui.IconIndent, y, r.width-ui.IconIndent, text.Left, text.Quiet.In(color).Of(r.entry.Text))
}

// activity does not move: an endless animation costs a quarter of a core.
func (r row) activity(activity string) float32 {
	if activity == "" {
		return 0
	}
	r.Box(text.Box{Rect: text.Rect{X: r.x + 4, Y: theme.Gap + 10, W: 8, H: 8}, Fill: theme.Accent, Radius: 4})
	r.Line(text.Rect{X: r.x + ui.IconIndent, Y: theme.Gap, W: r.width, H: stepHeight}, text.Left, text.Quiet.Of(activity))
	return theme.Gap + stepHeight
}
