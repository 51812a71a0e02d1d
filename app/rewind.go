package app

import (
	"strconv"
	"strings"

	"fyne.io/fyne/v2"

	"kaiwu/app/markdown"
	"kaiwu/app/text"
	"kaiwu/app/ui"
	"kaiwu/engine/api"
)

// askRewind shows which files would be put back as they were before a prompt, and does it if the user agrees.
func (w *window) askRewind(prompt api.Entry) {
	session, _ := w.app.engine.Session(w.shown)
	wanted := api.RewindFiles{Ref: api.Ref{Session: w.shown}, Message: prompt.ID}
	fetch(w.app.engine, api.Rewind, wanted, func(preview api.Checkpoint, err error) {
		if err == nil && len(preview.Files) == 0 {
			err = api.NoticeNothingToRewind.With(api.Args{Detail: prompt.Excerpt()})
		}
		if w.app.Report(err); err != nil {
			return
		}
		for i, file := range preview.Files {
			preview.Files[i] = ui.PathFrom(session.Dir, file)
		}
		files := ui.Excerpt(160, func(sheet *text.Sheet, width float32) float32 {
			return markdown.CodeBlock{Code: strings.Join(preview.Files, "\n")}.Set(sheet, 0, 0, width)
		})
		lines := api.Args{Value: strconv.Itoa(preview.Insertions), Detail: strconv.Itoa(preview.Deletions)}
		wanted.Apply = true
		w.screen.Ask(ui.Question{
			Title: w.screen.Say("rewind_title"), Confirm: w.screen.Say("rewind"), Destructive: true,
			Content: []fyne.CanvasObject{
				ui.Paragraph(text.Body.Of(w.screen.SayWith("rewind_means", api.Args{Value: prompt.Excerpt()}))),
				files, ui.Paragraph(text.Quiet.Of(w.screen.SayWith("rewind_limits", lines))),
			},
			Do: func(done func(error)) {
				call(w.app.engine, api.Rewind, wanted, func(err error) {
					done(err)
					w.review.Reread()
				})
			},
		})
	})
}
