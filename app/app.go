// Package app is Kaiwu's window. It is a client of the engine and knows only what the engine tells it.
// Its state belongs to the UI thread: calls run on their own goroutines and come back through Config.Do.
package app

import (
	"context"
	"slices"

	"fyne.io/fyne/v2"

	"kaiwu/app/theme"
	"kaiwu/assets"
	"kaiwu/engine/api"
)

// Config is what the app is made from.
type Config struct {
	Fyne   fyne.App
	Client *api.Client
	// Environment is the app's own; sessions get it as the user's login shell extends it.
	Environment []string
	// Do runs a function on the UI thread.
	Do func(func())
	// OnChanged is told, on the UI thread, each time the Status may have changed.
	OnChanged func(Status)
	// OnClosed is told that the user has closed the window.
	OnClosed func()
	// OnSettings opens the settings.
	OnSettings func()
	// ClipboardImage returns the image on the clipboard as a PNG, or nil. It is called off the UI thread.
	ClipboardImage func() ([]byte, error)
}

// Status is what the app knows, for the tray.
type Status struct {
	Words    *assets.Catalog
	Sessions []api.Session // oldest first
	Folders  []string      // most recent first
	// Offline is why the engine cannot be reached. Sessions is then out of date.
	Offline error
}

// App is the running app. Its methods are for the UI thread, and none blocks.
type App struct {
	config Config
	ctx    context.Context //nolint:containedctx // it ends every call when the app does
	stop   context.CancelFunc
	memory *memory
	shell  *loginShell

	words    *assets.Catalog
	settings map[string]string
	profiles []api.Profile
	sessions []api.Session
	heard    bool // from the engine, or of its failure
	offline  error

	frame  fyne.Window
	window *window // nil until it is first shown
	wanted bool    // the window is open, or will be once the language is known
	// inOrder holds, for each session, a channel that closes when its last message or control has been taken.
	inOrder map[string]chan struct{}
	// turning holds the sessions whose turn has begun and not ended.
	turning map[string]bool
}

// Start connects to the engine, starting it if need be. It shows no window.
func Start(config Config) *App {
	a := &App{config: config, shell: &loginShell{own: config.Environment}, inOrder: map[string]chan struct{}{}}
	a.ctx, a.stop = context.WithCancel(context.Background())
	a.turning = map[string]bool{}
	a.memory = recall(config.Client.Home)
	a.words = assets.Open(func() string { return "" })
	config.Fyne.Settings().SetTheme(theme.System)

	a.frame = config.Fyne.NewWindow("Kaiwu")
	a.frame.SetPadded(false)
	a.frame.SetCloseIntercept(a.hide)
	go a.stayConnected()
	return a
}

// Close ends the app's calls and saves the drafts. Sessions go on running.
func (a *App) Close() {
	a.stop()
	a.memory.save()
}

// FirstLaunch reports whether the app has never run in this home before.
func (a *App) FirstLaunch() bool { return a.memory.blank }

// Show opens the window and brings it to the front.
func (a *App) Show() {
	if a.wanted = true; !a.heard {
		return
	}
	if a.window == nil {
		a.window = newWindow(a)
		a.frame.Resize(fyne.NewSize(1040, 720))
		a.frame.CenterOnScreen()
	}
	a.frame.Show()
	a.frame.RequestFocus()
	a.window.appeared()
}

// ShowSession opens the window at a session and, unless it is "", at one of its requests.
func (a *App) ShowSession(session, request string) {
	if a.memory.setSelected(session); a.window != nil {
		a.window.history.Close()
	}
	a.Show()
	if a.window != nil && request != "" {
		a.window.dock.ShowRequest(request)
	}
}

func (a *App) hide() {
	a.wanted = false
	a.frame.Hide()
	a.window.rest()
	a.window.shown, a.window.bereft = "", false
	a.config.OnClosed()
}

// Report shows an error in the window, unless it is nil.
func (a *App) Report(err error) {
	if err == nil {
		return
	}
	if !a.wanted {
		a.Show()
	}
	if a.window != nil {
		a.window.showProblem(err)
	}
}

func (a *App) session(id string) (api.Session, bool) {
	if at := slices.IndexFunc(a.sessions, func(s api.Session) bool { return s.ID == id }); at >= 0 {
		return a.sessions[at], true
	}
	return api.Session{}, false
}

func (a *App) applySettings(settings []api.Setting) {
	before := a.settings["language"]
	a.settings = map[string]string{}
	for _, setting := range settings {
		a.settings[setting.Key] = setting.Value
	}
	a.applyTheme()
	if language := a.settings["language"]; language != before {
		a.words = assets.Open(func() string { return language })
		if a.window != nil {
			a.window.rest()
			a.window.history.Close()
			a.window = newWindow(a)
			if a.wanted {
				a.window.appeared()
			}
		}
	}
}

// applyChange takes a step of the engine's stream; the first after connecting replaces all that was known.
func (a *App) applyChange(change api.Change, first bool) {
	if first {
		a.sessions, a.offline = nil, nil
	}
	for _, session := range change.Sessions {
		a.learn(session)
	}
	a.sessions = slices.DeleteFunc(a.sessions, func(s api.Session) bool { return slices.Contains(change.Removed, s.ID) })
	for _, id := range change.Removed {
		a.Release(a.memory.forget(id))
		delete(a.inOrder, id)
	}
	a.changed()
}

func (a *App) learn(session api.Session) {
	if at := slices.IndexFunc(a.sessions, func(s api.Session) bool { return s.ID == session.ID }); at >= 0 {
		a.countUnread(a.sessions[at], session)
		a.sessions[at] = session
		return
	}
	a.countUnread(session, session)
	a.sessions = append(a.sessions, session)
	if session.Worktree == nil {
		a.memory.noteFolder(session.Dir, session.Created)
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

func (a *App) changed() {
	if !a.heard {
		if a.heard = true; a.wanted {
			a.Show()
		}
	}
	if a.wanted {
		a.window.update()
	}
	a.tell()
}

func (a *App) tell() {
	a.config.OnChanged(Status{Words: a.words, Sessions: a.sessions, Folders: a.memory.folders(), Offline: a.offline})
}
