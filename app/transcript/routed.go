package transcript

import (
	"fmt"

	"kaiwu/app/extras"
	"kaiwu/app/text"
	"kaiwu/app/theme"
	"kaiwu/app/ui"
	"kaiwu/assets/icons"
	"kaiwu/engine/api"
)

// cardWidth is the widest that a card in the conversation gets.
const cardWidth float32 = 560

// routed shows a message for somebody other than the lead, with a receipt for each recipient.
func (r row) routed(y float32) float32 {
	words, route := r.view.screen.Words, *r.entry.Route
	heading := text.Style{Size: theme.Control, Bold: true, Color: theme.Accent}.Of(words.Route(route))
	const narrowest = 240
	inner := min(max(r.typedWidth(), text.Width(heading)+ui.IconIndent, narrowest), r.widestTyped())
	x := r.x + r.width - inner - theme.Pad
	card := r.Box(text.Box{Rect: text.Rect{X: x - theme.Pad, Y: y, W: inner + 2*theme.Pad}, Fill: theme.Raised, Stroke: theme.Accent, Radius: theme.CardRadius})
	r.CopyButton(card.X-text.CopySize-theme.Tight, y+theme.Gap-1, r.entry.Text, true)

	y += theme.Gap
	r.Icon(text.Rect{X: x, Y: y, W: theme.IconSize, H: heading.LineHeight()}, icons.Forward, theme.Accent)
	y = r.Paragraph(x+ui.IconIndent, y, inner-ui.IconIndent, text.Left, heading)
	y = r.typed(x, y+theme.Tight, inner) + theme.Gap
	r.Box(text.Box{Rect: text.Rect{X: card.X + 1, Y: y, W: card.W - 2, H: 1}, Fill: theme.Border})
	y += theme.Tight + 2
	for _, leg := range route.Legs {
		icon, color, state := icons.Clock, theme.Faint, text.Caption.Of(words.Text("leg."+string(leg.State)))
		switch leg.State {
		case api.LegReceived:
			icon, color = icons.Check, theme.Success
		case api.LegFailed:
			icon, color, state.Color = icons.Alert, theme.Danger, theme.Danger
		}
		r.Icon(text.Rect{X: x, Y: y, W: theme.IconSize, H: state.LineHeight()}, icon, color)
		y = r.Paragraph(x+ui.IconIndent, y, inner-ui.IconIndent, text.Left, text.Caption.In(theme.Ink).Of(leg.Name+"  "), state)
		if leg.Problem != nil {
			y = r.Paragraph(x+ui.IconIndent, y, inner-ui.IconIndent, text.Left, text.Caption.Of(r.view.screen.Explain(leg.Problem)))
		}
		y += 2
	}
	card.H = y + theme.Tight - card.Y
	return card.Y + card.H
}

// findings lists what a review found, below its conversation.
func (r row) findings(y float32, findings []api.Finding) float32 {
	screen := r.view.screen
	x, width := r.x+theme.Pad, r.width-2*theme.Pad
	card := r.Box(text.Box{Rect: text.Rect{X: r.x, Y: y, W: r.width}, Stroke: theme.Border, Radius: theme.CardRadius})
	if open := r.view.OnFindings; open != nil {
		link := text.Quiet.In(theme.Accent).Of(screen.Say("findings_to_comments"))
		at := text.Rect{Y: y + theme.Tight + 2, W: text.Width(link) + 2*theme.Gap, H: text.CopySize}
		at.X = x + width - at.W + theme.Gap
		r.Spot(text.Spot{Rect: at, Tap: open})
		r.Line(at, text.Center, link)
	}
	y = r.Paragraph(x, y+theme.Gap, width, text.Left, stepName.Of(screen.SayWith("findings", api.Args{Count: len(findings)}))) + theme.Gap
	for _, finding := range findings {
		place := finding.File
		if finding.Line > 0 {
			place = fmt.Sprintf("%s:%d", place, finding.Line)
		}
		r.Box(text.Box{Rect: text.Rect{X: r.x, Y: y, W: r.width, H: 1}, Fill: theme.Border})
		r.CopyButton(x+width-text.CopySize+theme.Tight, y+theme.Tight+2, place+": "+finding.Message, true)
		y = r.Paragraph(x, y+theme.Gap, width-text.CopySize, text.Left, extras.Severity(screen, finding.Severity), stepDetail.Of(place))
		y = r.Paragraph(x, y+2, width, text.Left, text.Body.Of(finding.Message)) + theme.Gap
	}
	card.H = y - card.Y
	return y
}
