package app

import "kaiwu/engine/api"

// Send stores a message for a session.
func (a *App) Send(message api.Message, done func(error)) {
	a.window.sent()
	a.memory.setSending(&message, true)
	session, _ := a.session(message.Session)
	offline := a.offline != nil // the engine that takes it may have had to stop the session
	a.inTurn(message.Session, func() error {
		if session.Dormant || offline {
			message.Caller = new(a.caller())
		}
		_, err := a.config.Client.SendText(a.ctx, message)
		return err
	}, func(err error) {
		a.memory.setSending(&message, false)
		done(err)
		a.window.review.Reread() // the draft comments may have gone with it
	})
}

// GoOn sends the one word that its button says. Draft comments stay behind.
func (a *App) GoOn(session string) {
	a.Send(api.Message{Ref: api.Ref{Session: session}, Text: a.window.screen.Say("go_on"), Comments: api.WithoutComments}, a.Report)
}

// Set changes a session's model, effort or mode before any message that is sent after it.
func (a *App) Set(controls api.SetControls, done func(error)) {
	a.inTurn(controls.Session, func() error {
		_, err := api.Set.Call(a.ctx, a.config.Client, controls)
		return err
	}, done)
}

// Answer settles a request.
func (a *App) Answer(answer api.AnswerRequest, done func(error)) { call(a, api.Reply, answer, done) }

// EditQueue changes a pending message.
func (a *App) EditQueue(edit api.QueueEdit, done func(error)) { call(a, api.EditQueue, edit, done) }

// Interrupt aborts the turn.
func (a *App) Interrupt(session string) { call(a, api.Interrupt, api.Ref{Session: session}, a.Report) }

// Commands lists a session's slash commands.
func (a *App) Commands(session string, found func([]api.Command)) {
	fetch(a, api.ListCommands, api.Ref{Session: session}, func(commands []api.Command, _ error) { found(commands) })
}

// Files lists the paths that what was typed after an @ may mean.
func (a *App) Files(query api.FileQuery, found func([]string)) {
	fetch(a, api.CompleteFile, query, func(paths []string, _ error) { found(paths) })
}
