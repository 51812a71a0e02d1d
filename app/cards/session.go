package cards

import (
	"cmp"
	"strings"

	"fyne.io/fyne/v2"

	"kaiwu/app/text"
	"kaiwu/app/theme"
	"kaiwu/app/ui"
	"kaiwu/assets/icons"
	"kaiwu/engine/api"
)

func (d *Dock) notRunning() fyne.CanvasObject {
	resume := d.sessionButton(ui.Primary, "resume", d.actions.Resume).With(icons.Play)
	if d.session.State == api.Stopped {
		return strip(calm, icons.Info, ui.Paragraph(statusStyle.Of(cmp.Or(d.session.Error, d.screen.Say("stopped_advice")))), resume)
	}
	card := ui.Column(theme.Gap, stripLine(alarmed, icons.Alert, ui.Paragraph(statusStyle.Of(d.session.Error)), resume))
	if screen := strings.Trim(d.session.LastScreen, "\n"); strings.TrimSpace(screen) != "" {
		card.Add(ui.Line(text.Caption.Of(d.screen.Say("last_screen"))))
		card.Add(verbatim(screen))
	}
	return ui.Panel(alarmed, theme.Pad, theme.Pad, card)
}

func (d *Dock) restartNeeded() fyne.CanvasObject {
	waiting := d.session.RestartFor
	changes := strings.Fields(waiting.Model + " " + string(waiting.Effort) + " " + string(waiting.Mode))
	words := d.screen.SayWith("restart_needed", api.Args{Value: strings.Join(changes, ", ")})
	return strip(calm, icons.Info, ui.Paragraph(statusStyle.Of(words)), d.sessionButton(ui.Plain, "restart", d.actions.Restart).Compact())
}

func (d *Dock) savedDraft() fyne.CanvasObject {
	words := ui.Line(statusStyle.Of(d.screen.Say("draft_saved")+"  "), text.Quiet.Of(d.session.SavedDraft))
	return strip(calm, icons.Info, words, d.sessionButton(ui.Plain, "restore_draft", d.actions.RestoreDraft).Compact())
}
