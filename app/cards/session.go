package cards

import (
	"cmp"
	"slices"
	"strings"

	"fyne.io/fyne/v2"

	"kaiwu/app/text"
	"kaiwu/app/theme"
	"kaiwu/app/ui"
	"kaiwu/assets/icons"
	"kaiwu/engine/api"
)

const lastScreenHeight float32 = 160

func (d *Dock) notRunning() fyne.CanvasObject {
	resume := d.sessionButton(ui.Primary, "resume", d.actions.Resume).With(icons.Play)
	if d.session.Dormant && d.session.Error == "" {
		return strip(calm, icons.Info, ui.Paragraph(statusStyle.Of(d.screen.Say("dormant_advice"))), resume)
	}
	if d.session.State == api.Stopped {
		return strip(calm, icons.Info, ui.Paragraph(statusStyle.Of(cmp.Or(d.session.Error, d.screen.Say("stopped_advice")))), resume)
	}
	screen, cause := compactScreen(d.session.LastScreen), d.session.Error
	if problem := d.session.Problem; screen != "" && problem != nil && problem.Code == api.ClaudeExited {
		cause = d.screen.Explain(problem.Code.With(api.Args{ExitStatus: problem.Args.ExitStatus})) // without its quote from that screen
	}
	card := ui.Column(theme.Gap, stripLine(alarmed, icons.Alert, ui.Paragraph(statusStyle.Of(cause)), resume))
	if screen != "" {
		card.Add(ui.Line(text.Caption.Of(d.screen.Say("last_screen"))))
		card.Add(ui.Ending(lastScreenHeight, verbatim(screen)))
	}
	return ui.Panel(alarmed, theme.Pad, theme.Pad, card)
}

// problem shows what is wrong with a running session. A terminal that is out of reach comes with the way out that its text names.
func (d *Dock) problem() fyne.CanvasObject {
	words, problem := ui.Paragraph(statusStyle.Of(d.session.Error)), d.session.Problem
	if problem == nil || (problem.Code != api.LinkLost && problem.Code != api.RelayTooNew) {
		return strip(alarmed, icons.Alert, words)
	}
	return strip(alarmed, icons.Alert, words, d.sessionButton(ui.Plain, "restart_after_asking", d.askRestart).Compact())
}

func (d *Dock) askRestart(session string) {
	d.screen.Ask(ui.Question{
		Title: d.screen.Say("restart_title"), Confirm: d.screen.Say("restart"), Destructive: true,
		Content: []fyne.CanvasObject{ui.Paragraph(text.Body.Of(d.screen.Say("restart_means"))), ui.Paragraph(text.Body.Of(d.screen.Say("restart_drops_draft")))},
		Do: func(done func(error)) {
			done(nil)
			d.actions.Restart(session)
		},
	})
}

// transcriptGone keeps Resume on offer, because the user may put the file back.
func (d *Dock) transcriptGone() fyne.CanvasObject {
	fresh := d.sessionButton(ui.Primary, "new_conversation", d.actions.NewConversation)
	if d.session.State.Live() { // the card of the refused message has the whole explanation
		return strip(asking, icons.Alert, ui.Paragraph(statusStyle.Of(d.screen.Say("transcript_gone_short"))), fresh.Compact())
	}
	return strip(asking, icons.Alert, ui.Paragraph(statusStyle.Of(d.session.Error)), d.sessionButton(ui.Plain, "resume", d.actions.Resume), fresh)
}

// compactScreen drops the blank lines and the rules that fill most of a terminal.
func compactScreen(screen string) string {
	var kept strings.Builder
	for line := range strings.Lines(screen) {
		if strings.Trim(line, " ─╌\n") != "" {
			kept.WriteString(line)
		}
	}
	return kept.String()
}

func (d *Dock) limitReached() fyne.CanvasObject {
	said, _ := text.Head(d.session.Usage.Limit, 3, 400)
	words := ui.Column(0, ui.Paragraph(statusStyle.Of(d.screen.Say("limit_advice"))), ui.Paragraph(text.Quiet.Of(said)))
	goOn := d.sessionButton(ui.Plain, "go_on", func(session string) {
		d.Unsettle() // a double click sends one message
		d.actions.GoOn(session)
	})
	ui.ShowIf(len(d.session.Pending) == 0, goOn)
	return strip(asking, icons.Clock, words, goOn.Compact())
}

func (d *Dock) restartNeeded() fyne.CanvasObject {
	waiting := d.session.RestartFor
	changes := slices.DeleteFunc([]string{waiting.Model, d.screen.Effort(waiting.Effort), d.screen.Mode(waiting.Mode)}, func(name string) bool { return name == "" })
	words := d.screen.SayWith("restart_needed", api.Args{Value: strings.Join(changes, ", ")})
	return strip(calm, icons.Info, ui.Paragraph(statusStyle.Of(words)), d.sessionButton(ui.Plain, "restart", d.actions.Restart).Compact())
}

func (d *Dock) savedDraft() fyne.CanvasObject {
	words := ui.Line(statusStyle.Of(d.screen.Say("draft_saved")+"  "), text.Quiet.Of(d.session.SavedDraft))
	dismiss := ui.NewIconButton(icons.Close, d.screen.Say("dismiss"), d.settled(func() { d.actions.DropDraft(d.session.ID) }))
	return strip(calm, icons.Info, words, d.sessionButton(ui.Plain, "restore_draft", d.actions.RestoreDraft).Compact(), dismiss.Compact())
}
