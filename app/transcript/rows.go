package transcript

import (
	"strings"

	"kaiwu/app/extras"
	"kaiwu/app/markdown"
	"kaiwu/app/text"
	"kaiwu/app/theme"
	"kaiwu/app/ui"
	"kaiwu/assets/icons"
	"kaiwu/engine/api"
)

const (
	stepHeight float32 = 28
	// gutter holds a reply's buttons.
	gutter = 2*text.CopySize + theme.Tight
	// A prompt longer than this is folded.
	foldedLines, foldedBytes = 14, 2000
)

// row is one entry being set on its sheet.
type row struct {
	*text.Sheet
	view     *View
	entry    api.Entry
	x, width float32
	index    int
	unfolded bool
}

func (r row) toggle() { r.view.toggle(r.view.unfolded, r.index) }

// isStep tells the one-line rows that sit close together from the messages between them.
func isStep(entry api.Entry) bool {
	return entry.Kind == api.ToolEntry || entry.Kind == api.ThinkingEntry
}

func (v *View) row(index int, area float32) *text.Sheet {
	r := row{Sheet: &text.Sheet{}, view: v, index: index}
	r.x, r.width = theme.Column(area)
	if index == len(v.entries) {
		if len(v.findings) > 0 {
			r.Height = r.findings(theme.Wide, v.findings)
		}
		r.Height = r.activity(r.Height, v.activity) + theme.Wide
		return r.Sheet
	}
	if r.entry = v.entries[index]; r.entry.Notice.Code != "" {
		r.entry.Text = v.screen.Explain(&r.entry.Notice)
	}
	r.unfolded = v.unfolded[r.entry.ID]

	y := theme.Wide
	if index > 0 && isStep(r.entry) && isStep(v.entries[index-1]) {
		y = 0
	} else if index > 0 && (isStep(r.entry) || isStep(v.entries[index-1])) {
		y = theme.Gap
	}
	if list, ok := todosAt(v.entries, index); ok {
		if r.Height = y; len(list) > 0 {
			r.Height = r.todos(y, list)
		}
		return r.Sheet
	}
	if r.entry.Tool.Kind == api.ReportTool && len(v.findings) > 0 { // the findings are shown below the last row
		return r.Sheet
	}
	painter := extras.Painter{Screen: v.screen, Photos: v.photos, Align: text.Right, OnComment: v.OnComment}
	y = painter.Set(r.Sheet, r.x, y, r.width, r.entry.Extras)
	switch r.entry.Kind {
	case api.RoutedEntry:
		r.Height = r.routed(y)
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
	if r.entry.Text == "" && r.entry.Extras != nil {
		return y
	}
	inner := r.typedWidth()
	left := r.x + r.width - inner - 2*theme.Pad
	bubble := r.Box(text.Box{Rect: text.Rect{X: left, Y: y, W: inner + 2*theme.Pad}, Fill: theme.AccentWash, Radius: theme.CardRadius})
	r.CopyButton(left-text.CopySize-theme.Tight, y+theme.Gap-1, r.entry.Text, true)
	if r.view.rewindable {
		r.button(left-gutter, y+theme.Gap-1, icons.Rewind, "rewind", true, func() { r.view.OnRewind(r.entry) })
	}
	bubble.H = r.typed(left+theme.Pad, y+theme.Gap, inner) + theme.Gap - y
	return y + bubble.H
}

func (r row) button(x, y float32, icon icons.Icon, tip string, shy bool, tap func()) {
	r.Spot(text.Spot{Rect: text.Rect{X: x, Y: y, W: text.CopySize, H: text.CopySize}, Icon: icon, Tip: r.view.screen.Say(tip), Shy: shy, Tap: tap})
}

func (r row) widestTyped() float32 { return float32(int(r.width*0.85)) - 2*theme.Pad }

// typedWidth is how much room the user's words need.
func (r row) typedWidth() (widest float32) {
	if _, short := text.Head(r.entry.Text, foldedLines, foldedBytes); !short {
		return r.widestTyped()
	}
	for _, line := range text.Wrap(r.widestTyped(), text.Body.Of(r.entry.Text)) {
		widest = max(widest, text.Width(line...))
	}
	return widest
}

// typed sets the user's words, folded if they are long.
func (r row) typed(x, y, width float32) float32 {
	shown, short := text.Head(r.entry.Text, foldedLines, foldedBytes)
	if r.unfolded {
		shown = r.entry.Text
	}
	if y = r.Paragraph(x, y, width, text.Left, text.Body.Of(shown)); short {
		return y
	}
	return r.foldLink(x, y)
}

func (r row) foldLink(x, y float32) float32 {
	link := text.Quiet.In(theme.Accent).Of(r.view.screen.Say("show_all"))
	if r.unfolded {
		link.Text = r.view.screen.Say("show_less")
	}
	place := text.Rect{X: x - theme.Gap, Y: y, W: text.Width(link) + 2*theme.Gap, H: text.CopySize}
	r.Spot(text.Spot{Rect: place, Tap: r.toggle})
	r.Line(place, text.Center, link)
	return y + place.H
}

func (r row) reply(y float32) float32 {
	plain, right := r.view.plain[r.entry.ID], r.x+r.width
	if plain {
		r.Box(text.Box{Rect: text.Rect{X: right - text.CopySize, Y: y - 1, W: text.CopySize, H: text.CopySize}, Fill: theme.Selected, Radius: theme.Radius})
	}
	r.CopyButton(right-2*text.CopySize, y-1, r.entry.Text, true)
	r.button(right-text.CopySize, y-1, icons.Letters, "plain_text", !plain, func() { r.view.toggle(r.view.plain, r.index) })
	if plain {
		return max(r.Paragraph(r.x, y, r.width-gutter, text.Left, text.Code.Of(r.entry.Text)), y+text.CopySize)
	}
	reply := r.view.document(r.entry.Text)
	reply.Unfinished = r.entry.Streaming
	return reply.Set(r.Sheet, r.x, y, r.width-gutter)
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
func (r row) activity(y float32, activity string) float32 {
	if activity == "" {
		return y
	}
	r.Box(text.Box{Rect: text.Rect{X: r.x + 4, Y: y + theme.Gap + 10, W: 8, H: 8}, Fill: theme.Accent, Radius: 4})
	r.Line(text.Rect{X: r.x + ui.IconIndent, Y: y + theme.Gap, W: r.width, H: stepHeight}, text.Left, text.Quiet.Of(activity))
	return y + theme.Gap + stepHeight
}
