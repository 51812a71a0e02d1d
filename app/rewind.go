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
func (p *place) askRewind(prompt api.Entry) {
	session, _ := p.app.engine.Session(p.session)
	wanted := api.RewindFiles{Ref: api.Ref{Session: p.session}, Message: prompt.ID}
	fetch(p.app.engine, api.Rewind, wanted, func(preview api.Checkpoint, err error) {
		if err == nil && len(preview.Files) == 0 {
			err = api.NoticeNothingToRewind.With(api.Args{Detail: prompt.Excerpt()})
		}
		if p.app.Report(err); err != nil {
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
		p.screen.Ask(ui.Question{
			Title: p.screen.Say("rewind_title"), Confirm: p.screen.Say("rewind"), Destructive: true,
			Content: []fyne.CanvasObject{
				ui.Paragraph(text.Body.Of(p.screen.SayWith("rewind_means", api.Args{Value: prompt.Excerpt()}))),
				files, ui.Paragraph(text.Quiet.Of(p.screen.SayWith("rewind_limits", lines))),
			},
			Do: func(done func(error)) {
				call(p.app.engine, api.Rewind, wanted, func(err error) {
					done(err)
					p.review.Reread()
				})
			},
		})
	})
}
