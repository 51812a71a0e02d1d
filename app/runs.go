package app

import (
	"fyne.io/fyne/v2"

	"kaiwu/app/text"
	"kaiwu/app/ui"
	"kaiwu/engine/api"
)

// OpenAgent shows the focused view of one of the present session's agents, or for none goes back to the lead.
func (a *App) OpenAgent(agent api.Agent) {
	a.window.agent = agent
	a.window.review.Diff.Close()
	a.window.appeared()
}

// StartRun starts a run and shows the panel that lists it.
func (a *App) StartRun(run api.NewRun, done func(error)) {
	a.background(func() error {
		run.Caller = a.caller()
		_, err := api.StartRun.Call(a.ctx, a.config.Client, run)
		return err
	}, func(err error) {
		switch done(err); {
		case !a.wanted:
		case err == nil:
			a.window.showSide(true)
			a.window.focusComposer()
		case api.OtherBackend.Is(err):
			a.askRestartFor(run, done)
		}
	})
}

// askRestartFor offers to move a session to the backend that its run would reach, and then starts the run.
func (a *App) askRestartFor(run api.NewRun, started func(error)) {
	screen := a.window.screen
	screen.Ask(ui.Question{
		Title:   screen.Say("run_backend_title"),
		Content: []fyne.CanvasObject{ui.Paragraph(text.Body.Of(screen.Say("run_backend_means")))},
		Confirm: screen.Say("restart_and_run"), Destructive: true,
		Do: func(done func(error)) {
			call(a, api.Restart, api.ResumeSession{Ref: run.Ref, Caller: run.Caller, AnyBackend: true}, func(err error) {
				if done(err); err == nil {
					a.StartRun(run, started)
				}
			})
		},
	})
}

// PassedOn reports whether a run's result has gone to the lead, or its finding has become a comment.
func (a *App) PassedOn(run api.AgentRef, words string) bool { return a.memory.passedOn(run, words) }

// SetPassedOn notes that, or takes it back. The note outlasts the app.
func (a *App) SetPassedOn(run api.AgentRef, words string, passed bool) {
	a.memory.setPassedOn(run, words, passed)
}

// StopRun ends a run.
func (a *App) StopRun(run api.AgentRef) { call(a, api.StopRun, run, a.Report) }

// ShareResult sends a run's result to the lead.
func (a *App) ShareResult(run api.AgentRef, done func(error)) { call(a, api.ShareResult, run, done) }
