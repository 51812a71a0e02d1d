package main

import (
	"context"
	"log/slog"
	"os"
	"sync"
	"time"

	"fyne.io/fyne/v2"

	"kaiwu/app"
	"kaiwu/app/clipboard"
	"kaiwu/app/settings"
	"kaiwu/app/system"
	"kaiwu/app/ui"
	"kaiwu/app/welcome"
	"kaiwu/engine/api"
	"kaiwu/engine/client"
	"kaiwu/hosts/native"
	"kaiwu/tray"
	"kaiwu/tray/banners"
)

// panelPatience is how long a panel gets to start, or to come back, before the window stands in for the tray.
const panelPatience = 10 * time.Second

// savePatience is how long quitting waits for the engine to take a setting that was still being written.
const savePatience = time.Second

// desktop joins the windows, the tray and the notifications. Its state belongs to the UI thread.
type desktop struct {
	fyne    fyne.App
	client  *client.Client
	atLogin bool

	app      *app.App
	link     *settings.Link
	settings *settings.Window
	welcome  *welcome.Screen // nil unless it is open
	tray     *tray.Tray      // nil where there can be none
	notifier *tray.Notifier
	ending   sync.Once

	status                app.Status
	trayShown, foreground bool
	// begun is set once enough is known to decide what to open.
	begun bool
	// startsAtLogin is the value of the setting that the desktop has been told.
	startsAtLogin string
}

func (d *desktop) run(trayPossible bool) {
	ctx, stop := context.WithCancel(context.Background())
	defer stop()
	d.link = settings.NewLink(ctx, d.client, os.Environ(), fyne.Do)
	d.app = app.Start(app.Config{
		Fyne: d.fyne, Client: d.client, Environment: os.Environ(), Do: fyne.Do, OnClosed: d.windowClosed,
		OnSettings: d.showSettings, OnShowing: system.ComeForward, ClipboardImage: clipboard.Image,
		OnChanged: func(status app.Status) {
			d.status = status
			d.link.Learn(status.State)
			d.update()
		},
	})
	ui.ReadClipboard = d.readClipboard
	d.settings = settings.NewWindow(d.fyne, d.link)
	d.settings.OnClosed = d.windowClosed

	act := func(action tray.Action) { fyne.Do(func() { d.act(action) }) }
	d.notifier = tray.NewNotifier(act, tray.Sender{
		App:      banners.App{ID: appID, Name: "Kaiwu", Icon: d.fyne.Icon().Content(), Dir: d.client.Home.Data},
		Fallback: func(title, body string) { d.fyne.SendNotification(fyne.NewNotification(title, body)) },
	})
	defer d.save()
	startTray := func() {}
	if trayPossible {
		var stopTray func()
		d.tray, startTray, stopTray = tray.New(act)
		defer stopTray()
	}
	d.fyne.Lifecycle().SetOnStarted(func() {
		startTray()
		d.joinSystem()
	})
	go native.WatchTray(ctx, func(shown bool) {
		if ctx.Err() == nil {
			fyne.Do(func() { d.trayChanged(shown) })
		}
	})
	d.fyne.Lifecycle().SetOnEnteredForeground(func() { d.setForeground(true) })
	d.fyne.Lifecycle().SetOnExitedForeground(func() { d.setForeground(false) })
	// Fyne 2.7 queues this hook while it closes the queue, and now and then waits for it for ever. It only saves preferences, and we keep none there.
	if lifecycle, ok := d.fyne.Lifecycle().(interface{ SetOnStoppedHookExecuted(hook func()) }); ok {
		lifecycle.SetOnStoppedHookExecuted(nil)
	}
	d.fyne.Run()
}

func (d *desktop) joinSystem() {
	err := system.Join(system.App{
		ID: appID, CloseLabel: d.link.Words.Text("desktop.close_window"),
		OnReopen: func() { fyne.Do(d.show) },
		OnEnding: func() {
			d.save()
			fyne.Do(d.fyne.Quit) // an installer that asks the app to close does not end it, as a logout does
		},
	})
	if err != nil {
		slog.Warn("the app will not hear of a logout", "error", err)
	}
}

// save keeps what the user has written, and withdraws the notifications. It is the last thing that the app does.
func (d *desktop) save() {
	d.ending.Do(func() {
		d.app.Close()
		if d.settings.Open() {
			d.settings.Frame.Canvas().Unfocus() // which saves the field that is being edited
		}
		ctx, cancel := context.WithTimeout(context.Background(), savePatience)
		defer cancel()
		d.link.Finish(ctx)
		d.notifier.Close()
	})
}

// quit saves first, while the windows still exist.
func (d *desktop) quit() {
	d.save()
	d.fyne.Quit()
}

func (d *desktop) setForeground(foreground bool) {
	if d.foreground = foreground; foreground {
		d.app.Refresh()
	}
	d.update()
}

// update passes on what is known to the tray, the notifications and the desktop's start-up entry.
func (d *desktop) update() {
	preferences := d.status.Preferences
	if d.status.Words == nil { // the engine has not been heard yet
		return
	}
	state := tray.State{
		Words: d.status.Words, Sessions: d.status.Sessions, Folders: d.status.Folders, Offline: d.status.Offline != nil,
		Notifications: preferences.Value(api.KeyNotifications),
	}
	if d.foreground {
		state.InFront = d.app.InFront()
	}
	if d.notifier.Show(state); d.tray != nil {
		d.tray.Show(state.Menu())
	}
	if wanted := preferences.Value(api.KeyStartAtLogin); wanted != d.startsAtLogin && preferences.Problem == nil {
		d.startsAtLogin = wanted
		d.settings.SetLoginProblem(setStartAtLogin(d.client.Home, wanted == "true"))
	}
	if !d.begun {
		d.begun = true
		d.begin()
	}
}

func (d *desktop) begin() {
	switch {
	case d.atLogin && d.startsAtLogin == "false": // it was turned off while the app was not running
		d.quit()
	case d.atLogin:
	case d.app.FirstLaunch() && len(d.status.Sessions) == 0 && d.status.Offline == nil:
		system.ComeForward()
		d.welcome = welcome.Show(welcome.Config{
			Fyne: d.fyne, Link: d.link, Start: d.app.Lifecycle.StartSession,
			ShowProfiles: d.settings.UseProfile,
			OnDone: func() {
				d.welcome = nil
				d.app.Show()
			},
		})
	case !d.trayShown || d.app.FirstLaunch() || system.HasDock:
		d.app.Show()
	}
}

func (d *desktop) show() {
	if d.welcome != nil {
		system.ComeForward()
		d.welcome.Frame.RequestFocus()
	} else {
		d.app.Show()
	}
}

func (d *desktop) showSettings() {
	system.ComeForward()
	d.settings.Show("")
}

func (d *desktop) hasWindow() bool { return d.app.Open() || d.settings.Open() || d.welcome != nil }

// unseen reports whether the user has no way to reach the app.
func (d *desktop) unseen() bool { return !d.trayShown && !d.hasWindow() }

func (d *desktop) windowClosed() {
	if d.unseen() {
		d.quit()
	} else if !d.hasWindow() {
		system.StepBack()
	}
	d.update()
}

func (d *desktop) trayChanged(shown bool) {
	if d.trayShown = shown; !shown {
		time.AfterFunc(panelPatience, func() {
			fyne.Do(func() {
				if d.unseen() {
					d.app.Show()
				}
			})
		})
	}
}

func (d *desktop) act(action tray.Action) {
	switch action.Verb {
	case tray.Answer:
		d.app.Conversations.Answer(api.AnswerRequest{Ref: api.Ref{Session: action.Session}, Answer: api.AnswerWith(action.Request, action.Option)}, d.app.Report)
	case tray.Show:
		d.app.ShowSession(action.Session, action.Request)
	case tray.OpenTerminal:
		d.app.Terminals.OpenTerminal(action.Session)
	case tray.Interrupt:
		d.app.Conversations.Interrupt(action.Session)
	case tray.Stop:
		d.app.Lifecycle.Stop(action.Session)
	case tray.Resume:
		d.app.Lifecycle.Resume(action.Session)
	case tray.NewSession:
		d.app.Lifecycle.NewSession(action.Folder)
	case tray.ChooseFolder:
		d.app.AskNewSession()
	case tray.OpenWindow:
		d.show()
	case tray.OpenSettings:
		d.showSettings()
	case tray.Quit:
		d.quit()
	case tray.StopAllAndQuit:
		d.app.Lifecycle.StopAll(d.quit)
	}
}
