package app

import (
	"fyne.io/fyne/v2"

	"kaiwu/app/text"
	"kaiwu/app/ui"
	"kaiwu/engine/api"
)

// remove removes a session, or asks what is to become of a worktree that cannot simply go with it.
func (h *header) remove(session api.Session, done func(error)) {
	ref := api.Ref{Session: session.ID}
	h.app.window.removing = session.ID
	call(h.app, api.Remove, ref, func(err error) {
		if !api.AsksAboutWorktree(err) && !api.WorktreeInUse.Is(err) {
			done(err)
			return
		}
		done(nil)
		fate := "keep"
		h.screen.Ask(ui.Question{
			Title: h.screen.Say("worktree_title"),
			Content: []fyne.CanvasObject{
				ui.Paragraph(text.Body.Of(h.screen.Explain(err))),
				ui.Segments(h.screen, []string{"keep", "discard"}, &fate, "worktree", nil),
			},
			Confirm: h.screen.Say("remove_confirm"), Destructive: true,
			Do: func(done func(error)) {
				call(h.app, api.RemoveDeciding, api.WorktreeDecision{Ref: ref, Discard: fate == "discard"}, done)
			},
		})
	})
}
