package app

import (
	"slices"
	"strings"

	"fyne.io/fyne/v2"

	"kaiwu/app/text"
	"kaiwu/app/theme"
	"kaiwu/app/ui"
	"kaiwu/engine/api"
)

func (h *header) menu(session api.Session) []*fyne.MenuItem {
	a, screen := h.app, h.screen
	power, again, method := fyne.NewMenuItem(screen.Say("resume"), func() { a.Lifecycle.Resume(session.ID) }), screen.Say("resume_under"), api.Resume
	if session.Allows(api.StopAction) {
		power, again, method = fyne.NewMenuItem(screen.Say("stop"), func() { a.Lifecycle.Stop(session.ID) }), screen.Say("restart_under"), api.Restart
	}
	items := []*fyne.MenuItem{power, fyne.NewMenuItem(again, func() { h.askRuntime(session, method) }), fyne.NewMenuItem(screen.Say("rename"), func() { h.askName(session) })}
	var places []*fyne.MenuItem
	if session.Allows(api.OpenTerminalAction) {
		places = append(places, fyne.NewMenuItem(screen.Say("open_terminal"), func() { a.Terminals.OpenTerminal(session.ID) }))
	}
	for _, c := range placeCommands(h.place) {
		if c.usable {
			places = append(places, fyne.NewMenuItem(c.label, func() {
				if now, _ := h.place.current(); now.ID == session.ID && h.place.onScreen() {
					c.do()
				}
			}))
		}
	}
	remove := fyne.NewMenuItem(screen.Say("remove"), func() { h.askRemove(session) })
	return slices.Concat(places, []*fyne.MenuItem{fyne.NewMenuItemSeparator()}, items, []*fyne.MenuItem{fyne.NewMenuItemSeparator(), remove})
}

// askRuntime starts a session again, with its conversation, under the runtime that the user picks.
func (h *header) askRuntime(session api.Session, method api.Method[api.ResumeSession, api.Session]) {
	screen, chosen, confirm := h.screen, api.Terminal, h.screen.Say("resume")
	if session.Runtime == api.Terminal {
		chosen = api.SDK
	}
	content := []fyne.CanvasObject{ui.Segments(screen, []api.Runtime{api.Terminal, api.SDK, api.Legacy}, &chosen, "runtime", nil)}
	if session.State.Live() {
		content, confirm = append(content, ui.Paragraph(text.Quiet.Of(screen.Say("restart_means")))), screen.Say("restart")
	}
	screen.Ask(ui.Question{
		Title: screen.Say("runtime_title"), Content: content, Confirm: confirm,
		Do: func(done func(error)) {
			done(nil)
			h.app.Lifecycle.startAgain(method, session.ID, chosen)
		},
	})
}

func (h *header) askName(session api.Session) {
	field := ui.NewEntry(h.screen, "")
	h.screen.Ask(ui.Question{
		Title: h.screen.Say("rename_title"), Content: []fyne.CanvasObject{field}, Field: field, Confirm: h.screen.Say("save"),
		Do: func(done func(error)) {
			call(h.app.engine, api.Rename, api.RenameSession{Ref: api.Ref{Session: session.ID}, Name: strings.TrimSpace(field.Value())}, done)
		},
	})
	field.SetValue(session.Name)
	field.TypedShortcut(&fyne.ShortcutSelectAll{})
}

func (h *header) askRemove(session api.Session) {
	content := []fyne.CanvasObject{ui.Paragraph(text.Body.Of(h.screen.Say("remove_means")))}
	if session.Worktree != nil {
		content[0] = ui.Paragraph(text.Body.Of(h.screen.SayWith("remove_worktree_means", api.Args{Name: session.Worktree.Branch})))
	}
	if pending := len(session.Pending); pending > 0 {
		content = append(content, ui.Paragraph(text.Body.In(theme.Danger).Of(h.screen.SayWith("remove_loses", api.Args{Count: pending}))))
	}
	h.screen.Ask(ui.Question{
		Title: h.screen.SayWith("remove_title", api.Args{Name: session.Name}), Content: content,
		Confirm: h.screen.Say("remove_confirm"), Destructive: true,
		Do: func(done func(error)) { h.remove(session, done) },
	})
}

// remove removes a session, or asks what is to become of a worktree that cannot simply go with it.
func (h *header) remove(session api.Session, done func(error)) {
	ref := api.Ref{Session: session.ID}
	removeBy(h.app, api.Remove, session.ID, ref, func(err error) {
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
				removeBy(h.app, api.RemoveDeciding, session.ID, api.WorktreeDecision{Ref: ref, Discard: fate == "discard"}, done)
			},
		})
	})
}

// removeBy tells the windows that the session's going is the user's own doing.
func removeBy[In, Out any](a *App, method api.Method[In, Out], session string, in In, done func(error)) {
	a.windows.removing = session
	call(a.engine, method, in, func(err error) {
		if err != nil {
			a.windows.removing = ""
		}
		done(err)
	})
}
