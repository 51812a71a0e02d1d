// Package app is Kaiwu's windows for sessions. It is a client of the engine and knows only what the engine tells it.
// Its state belongs to the UI thread: calls run on their own goroutines and come back through Config.Do.
package app

import (
	"cmp"
	"context"
	"path/filepath"

	"fyne.io/fyne/v2"

	"kaiwu/app/theme"
	"kaiwu/assets"
	"kaiwu/engine/api"
	"kaiwu/engine/client"
)

// Config is what the app is made from.
type Config struct {
	Fyne   fyne.App
	Client *client.Client
	// Environment is the app's own; sessions get it as the user's login shell extends it.
	Environment []string
	// Do runs a function on the UI thread.
	Do func(func())
	// OnChanged is told, on the UI thread, each time the Status may have changed.
	OnChanged func(Status)
	// OnShowing, if set, is told that a window is about to open or come to the front.
	OnShowing func()
	// OnClosed is told that the user has closed a window.
	OnClosed func()
	// OnSettings opens the settings.
	OnSettings func()
	// ClipboardImage returns the image on the clipboard as a file that Claude takes, or nil. It is called off the UI thread.
	ClipboardImage func() ([]byte, error)
}

// Status is what the app knows, for the tray and the other windows.
type Status struct {
	client.State
	Words   *assets.Catalog
	Folders []string // most recent first
}

// App is the running app. It follows the engine, and opens and closes the windows.
// Its methods and those of its parts are for the UI thread, and none blocks.
type App struct {
	Lifecycle     *Lifecycle
	Conversations *Conversations
	Terminals     *Terminals

	config Config
	stop   context.CancelFunc
	engine *connection
	memory *memory
	pasted *pastedImages
	unread unreadCounter
	words  *assets.Catalog
	heard  bool // the engine has answered, or has been found missing

	windows *windows
}

// Start connects to the engine, starting it if need be. It shows no window.
func Start(config Config) *App {
	ctx, stop := context.WithCancel(context.Background())
	a := &App{config: config, stop: stop, memory: recall(config.Client.Home), words: assets.Open(func() string { return "" })}
	a.engine = &connection{
		ctx: ctx, client: config.Client, shell: &loginShell{own: config.Environment}, onUI: config.Do, report: a.Report,
		listed: map[string]bool{}, arrivals: map[string]func(){},
	}
	a.Conversations = &Conversations{engine: a.engine, memory: a.memory, lastCall: map[string]chan struct{}{}}
	a.Terminals = &Terminals{engine: a.engine}
	a.pasted = &pastedImages{engine: a.engine, dir: filepath.Join(config.Client.Home.Data, "pasted"), clipboard: config.ClipboardImage}
	a.unread = unreadCounter{memory: a.memory, inTurn: map[string]bool{}}
	config.Fyne.Settings().SetTheme(theme.System)
	a.windows = newWindows(a)
	a.Lifecycle = &Lifecycle{engine: a.engine, windows: a.windows}
	go config.Client.Mirror(ctx, func(now client.State) { a.engine.do(ctx, func() { a.learn(now) }) })
	return a
}

// Close ends the app's calls and saves the drafts. Sessions go on running.
func (a *App) Close() {
	a.stop()
	a.memory.save()
}

// FirstLaunch reports whether the app has never run in this home before.
func (a *App) FirstLaunch() bool { return a.memory.blank }

// Show opens the main window and brings it to the front.
func (a *App) Show() { a.windows.main.raise() }

// ShowSession brings a session to the front and, unless it is "", one of its requests.
// If the user is in the middle of a sentence, the keyboard stays where it is.
func (a *App) ShowSession(session, request string) {
	if !a.heard {
		a.Show()
		return
	}
	typing := a.windows.typing()
	if p := a.windows.showUnasked(session); p != nil && request != "" {
		if p.dock.ShowRequest(request); !typing {
			p.uncover()
		}
	}
}

// Report shows an error in the window that the user last turned to, unless it is nil.
func (a *App) Report(err error) {
	if err == nil {
		return
	}
	if !a.windows.used.open {
		a.Show()
	}
	a.windows.used.showProblem(err)
}

// learn takes the mirror's next state.
func (a *App) learn(now client.State) {
	before := a.engine.State
	connected := now.Offline == nil && (!a.heard || before.Offline != nil)
	a.engine.State = now
	a.noteSessions(before.Sessions, now.Sessions)
	a.applyTheme()
	if language := now.Preferences.Value(api.KeyLanguage); language != before.Preferences.Value(api.KeyLanguage) {
		a.switchLanguage(language)
	}
	if !a.heard {
		if a.heard = true; a.windows.main.open {
			a.Show()
		}
	}
	a.engine.noteArrivals()
	a.windows.update()
	if mistake := now.Preferences.Problem; connected && mistake != nil { // one made later shows in the settings window
		a.Report(mistake)
	}
	a.tell()
}

// noteSessions brings what the app keeps about sessions up to date: unread counts, recent folders and drafts.
func (a *App) noteSessions(before, now []api.Session) {
	states := make(map[string]api.State, len(before))
	for i := range before {
		states[before[i].ID] = before[i].State
	}
	for i := range now {
		session := &now[i]
		was, known := states[session.ID]
		delete(states, session.ID)
		a.unread.step(session.ID, cmp.Or(was, session.State), session.State)
		if !known && session.Worktree == nil {
			a.memory.noteFolder(session.Dir, session.Created)
		}
	}
	for removed := range states {
		a.pasted.Release(a.memory.forget(removed))
		delete(a.Conversations.lastCall, removed)
	}
}

func (a *App) switchLanguage(language string) {
	a.words = assets.Open(func() string { return language })
	for _, w := range a.windows.all() {
		w.translate()
	}
}

func (a *App) tell() {
	a.config.OnChanged(Status{State: a.engine.State, Words: a.words, Folders: a.memory.folders()})
}
