package app

import (
	"kaiwu/app/peek"
	"kaiwu/engine/api"
)

// fetch runs a method and gives its result to then, on the UI thread.
func fetch[In, Out any](a *App, method api.Method[In, Out], in In, then func(Out, error)) {
	var out Out
	a.background(func() (err error) {
		out, err = method.Call(a.ctx, a.config.Client, in)
		return err
	}, func(err error) { then(out, err) })
}

// Commands lists a session's slash commands.
func (a *App) Commands(session string, found func([]api.Command)) {
	fetch(a, api.ListCommands, api.Ref{Session: session}, func(commands []api.Command, _ error) { found(commands) })
}

// Files lists the paths that what was typed after an @ may mean.
func (a *App) Files(query api.FileQuery, found func([]string)) {
	fetch(a, api.CompleteFile, query, func(paths []string, _ error) { found(paths) })
}

// ReadScreen reads what a session's terminal shows.
func (a *App) ReadScreen(session string, read func(string, error)) {
	fetch(a, api.Screen, api.Ref{Session: session}, read)
}

// ReadDraft reads what the user has typed in the terminal.
func (a *App) ReadDraft(session string, read func(api.Draft)) {
	fetch(a, api.ReadDraft, api.Ref{Session: session}, func(draft api.Draft, err error) {
		if a.Report(err); err == nil {
			read(draft)
		}
	})
}

// Peek shows a session's terminal in the window.
func (a *App) Peek(id string) {
	if session, ok := a.session(id); ok {
		peek.Open(a.window.screen, a, session)
	}
}

// countUnread notes a turn that has ended, or a session that has failed. The window clears the count of the one it shows.
func (a *App) countUnread(before, now api.Session) {
	ended := a.turning[now.ID] && now.State == api.Idle
	if ended || (now.State == api.Failed && before.State != api.Failed) {
		a.memory.setUnread(now.ID, a.memory.unread(now.ID)+1)
	}
	if now.State == api.Busy {
		a.turning[now.ID] = true
	} else if now.State != api.Waiting {
		delete(a.turning, now.ID)
	}
}
