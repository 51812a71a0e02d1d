package settings

import (
	"fyne.io/fyne/v2"

	"kaiwu/app/text"
	"kaiwu/app/theme"
	"kaiwu/app/ui"
	"kaiwu/assets/icons"
	"kaiwu/engine/api"
)

// liveCheck is the row that runs a live check and shows its report.
func (f *Form) liveCheck() fyne.CanvasObject {
	findings, run := ui.Column(theme.Gap), ui.NewButton(ui.Plain, f.Text("live_run"), nil)
	row := f.row("live", run, findings)
	findings.Hide()
	show := func(label string, running bool, report []fyne.CanvasObject, err error) {
		run.Label, run.Disabled, findings.Objects = f.Text(label), running, report
		ui.ShowIf(report != nil, findings)
		run.Refresh()
		row.report(err)
	}
	run.OnTapped = func() {
		show("live_running", true, nil, nil)
		asUser(f.Link, func(caller api.Caller) (api.LiveReport, error) {
			return api.LiveCheck.Call(f.Link.ctx, f.Link.client, caller)
		}, func(report api.LiveReport, err error) {
			if err != nil {
				show("live_run", false, nil, err)
				return
			}
			show("live_run", false, f.liveReport(report), nil)
		})
	}
	return row.Container
}

func (f *Form) liveReport(report api.LiveReport) []fyne.CanvasObject {
	var copyIt *ui.Button
	copyIt = ui.NewButton(ui.Plain, f.Text("live_copy"), func() {
		fyne.CurrentApp().Clipboard().SetContent(f.Words.LiveReport(report))
		copyIt.With(icons.Check).Refresh()
	}).With(icons.Copy)
	lines := []fyne.CanvasObject{beside(ui.Paragraph(text.Strong.Of(f.Words.LiveVerdict(report))), copyIt)}
	line := func(icon icons.Icon, color theme.Color, words string) {
		lines = append(lines, ui.WithIcon(icon, color, text.Body.LineHeight(), ui.Paragraph(text.Body.Of(words))))
	}
	for _, finding := range f.Words.LiveFindings(report) {
		if finding.Held {
			line(icons.Check, theme.Success, finding.Text)
		} else {
			line(icons.Alert, theme.Danger, finding.Text)
		}
	}
	for _, note := range report.Notes {
		line(icons.Info, theme.Muted, f.Explain(&note))
	}
	return append(lines, ui.Paragraph(text.Caption.Of(f.Words.LiveHeading(report))))
}
