package app

import (
	"fyne.io/fyne/v2"

	"kaiwu/app/text"
	"kaiwu/app/ui"
	"kaiwu/engine/api"
)

// passedOn remembers which results have gone to the lead and which findings have become comments, also across starts of the app.
type passedOn struct{ memory *memory }

// PassedOn reports whether these words of a run have been passed on.
func (p passedOn) PassedOn(run api.AgentRef, words string) bool { return p.memory.passedOn(run, words) }

// SetPassedOn notes that they have, or takes the note back.
func (p passedOn) SetPassedOn(run api.AgentRef, words string, passed bool) {
	p.memory.setPassedOn(run, words, passed)
}

// runs serves the panel of agents.
type runs struct {
	engine *connection
	place  *place
	passedOn
}

// Report shows an error in the window, unless it is nil.
func (r runs) Report(err error) { r.engine.Report(err) }

// OpenAgent shows an agent's own view.
func (r runs) OpenAgent(agent api.Agent) { r.place.openAgent(agent) }

// StartRun starts a run and shows the panel that lists it.
func (r runs) StartRun(run api.NewRun, done func(error)) {
	r.engine.background(func() error {
		run.Caller = r.engine.caller()
		_, err := api.StartRun.Call(r.engine.ctx, r.engine.client, run)
		return err
	}, func(err error) {
		switch done(err); {
		case !r.place.onScreen() || r.place.session != run.Session:
		case err == nil:
			r.place.showPanel(agentsPanel)
		case api.OtherBackend.Is(err):
			r.askRestartFor(run, done)
		}
	})
}

// askRestartFor offers to move a session to the backend that its run would reach, and then starts the run.
func (r runs) askRestartFor(run api.NewRun, started func(error)) {
	screen := r.place.screen
	screen.Ask(ui.Question{
		Title:   screen.Say("run_backend_title"),
		Content: []fyne.CanvasObject{ui.Paragraph(text.Body.Of(screen.Say("run_backend_means")))},
		Confirm: screen.Say("restart_and_run"), Destructive: true,
		Do: func(done func(error)) {
			call(r.engine, api.Restart, api.ResumeSession{Ref: run.Ref, Caller: run.Caller, AnyBackend: true}, func(err error) {
				if done(err); err == nil {
					r.StartRun(run, started)
				}
			})
		},
	})
}

// StopRun ends a run.
func (r runs) StopRun(run api.AgentRef) { call(r.engine, api.StopRun, run, r.engine.Report) }

// ShareResult sends a run's result to the lead.
func (r runs) ShareResult(run api.AgentRef, done func(error)) {
	call(r.engine, api.ShareResult, run, done)
}
