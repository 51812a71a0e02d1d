package agents

import (
	"fyne.io/fyne/v2"

	"kaiwu/app/text"
	"kaiwu/app/theme"
	"kaiwu/app/ui"
	"kaiwu/assets/icons"
	"kaiwu/engine/api"
)

// Banner heads the focused view of one agent.
type Banner struct {
	*fyne.Container
	buttons *runButtons
	problem *fyne.Container
}

// NewBanner returns a banner whose buttons agree with the panel's. It is of no use before ShowAgent.
func (p *Panel) NewBanner(back func()) *Banner {
	b := &Banner{buttons: newRunButtons(p, api.AgentRef{}), problem: ui.Column(0)}
	title := text.NewFigure(func(sheet *text.Sheet, size fyne.Size) {
		agent, line := b.buttons.agent, text.Rect{W: size.Width, H: lineHeight + 2}
		name := text.Strong.Of(agent.Name)
		width := min(text.Width(name), size.Width/2)
		sheet.Line(text.Rect{W: width, H: line.H}, text.Left, name)
		dot(sheet, width+theme.Pad, line.H/2, agent.State)
		width += 2*theme.Pad + 2
		sheet.Line(text.Rect{X: width, W: size.Width - width, H: line.H}, text.Left, status(p.screen, agent))
		if sheet.Height = line.H; agent.Task != "" {
			sheet.Line(text.Rect{Y: line.H, W: size.Width, H: lineHeight}, text.Left, text.Caption.In(theme.Faint).Of(agent.Task))
			sheet.Height += lineHeight
		}
	})
	leave := ui.NewIconButton(icons.Left, p.screen.Say("back_to_lead"), back)
	content := ui.Column(theme.Tight, ui.Row(title, leave, title, b.buttons.share, b.buttons.stop), b.problem)
	b.Container = ui.Column(0, ui.Panel(&text.Box{Fill: theme.Sunken}, theme.Wide, theme.Gap, content), ui.Rule())
	p.banner = b
	return b
}

// ShowAgent turns the banner to an agent. The caller lays the window out again.
func (b *Banner) ShowAgent(session string, agent api.Agent) {
	b.buttons.ref = api.AgentRef{Ref: api.Ref{Session: session}, Agent: agent.ID}
	b.buttons.show(agent)
	if b.problem.Objects = nil; agent.Problem != nil {
		cause, _ := text.Head(b.buttons.panel.screen.Explain(agent.Problem), 4, 600)
		b.problem.Add(ui.Panel(&text.Box{}, ui.ButtonHeight+theme.Gap, 0, ui.Paragraph(text.Caption.In(theme.Danger).Of(cause))))
	}
}
