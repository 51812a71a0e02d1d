package app

import "kaiwu/engine/api"

// OpenAgent shows the focused view of one of the present session's agents, or for none goes back to the lead.
func (a *App) OpenAgent(agent api.Agent) {
	a.window.agent = agent
	a.window.review.Diff.Close()
	a.window.appeared()
}

// StartRun starts a run and shows the panel that lists it.
func (a *App) StartRun(run api.NewRun, done func(error)) {
	a.background(func() error {
		run.Env = a.shell.recent(a.ctx)
		_, err := api.StartRun.Call(a.ctx, a.config.Client, run)
		return err
	}, func(err error) {
		if done(err); err == nil && a.wanted {
			a.window.showSide(true)
			a.window.focusComposer()
		}
	})
}

// StopRun ends a run.
func (a *App) StopRun(run api.AgentRef) { call(a, api.StopRun, run, a.Report) }

// ShareResult sends a run's result to the lead.
func (a *App) ShareResult(run api.AgentRef, done func(error)) { call(a, api.ShareResult, run, done) }
