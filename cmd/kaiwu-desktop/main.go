// Kaiwu-desktop is Kaiwu's tray icon and window. Sessions do not live in it: it is a client of the engine.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"fyne.io/fyne/v2"
	fyneapp "fyne.io/fyne/v2/app"

	"kaiwu/app"
	"kaiwu/assets"
	"kaiwu/assets/icons"
	"kaiwu/engine/api"
	"kaiwu/hosts/native"
	"kaiwu/tray"
)

// patience bounds the wait for the session bus, and for another copy that is starting or ending.
const patience = 5 * time.Second

func main() {
	if err := run(); err != nil && !errors.Is(err, native.ErrAlreadyRunning) {
		fmt.Fprintln(os.Stderr, "kaiwu-desktop:", assets.Open(func() string { return "" }).Error(err))
		os.Exit(1)
	}
}

func run() error {
	if !native.HasDisplay() {
		return api.Code("desktop.error.no_display").Err()
	}
	home, err := api.FindHome()
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	if err := os.MkdirAll(home.Data, 0o700); err != nil {
		return err
	}
	instance, err := native.ClaimInstance(ctx, filepath.Join(home.SocketDir(), "desktop"))
	if err != nil {
		return err
	}
	defer instance.Release()

	fyneapp.SetMetadata(fyne.AppMetadata{
		ID: "app.kaiwu.desktop", Name: "Kaiwu", Migrations: map[string]bool{"fyneDo": true},
		Icon: fyne.NewStaticResource("kaiwu.png", icons.Logo.PNG(128)),
	})
	d := &desktop{fyne: fyneapp.NewWithID("app.kaiwu.desktop")}
	d.app = app.Start(app.Config{
		Fyne: d.fyne, Client: &api.Client{Home: home, Program: findKaiwu()}, Environment: os.Environ(),
		Do: fyne.Do, OnChanged: d.showStatus, OnClosed: d.quitWithoutTray,
	})
	defer d.app.Close()

	trayPossible, trayShown := native.FindTray(ctx)
	if trayPossible {
		var start, stop func()
		d.tray, start, stop = tray.New(func(action tray.Action) { fyne.Do(func() { d.act(action) }) })
		d.fyne.Lifecycle().SetOnStarted(start)
		defer stop()
	}
	if !trayShown || d.app.FirstLaunch() {
		d.app.Show()
	}
	go instance.OnLaunch(func() { fyne.Do(d.app.Show) })
	d.fyne.Run()
	return nil
}

// findKaiwu returns the kaiwu beside this executable, or else the one on PATH. If there is none, starting the engine says so.
func findKaiwu() string {
	self, _ := os.Executable()
	self, _ = filepath.EvalSymlinks(self)
	for _, candidate := range []string{filepath.Join(filepath.Dir(self), "kaiwu"), "kaiwu"} {
		if program, err := exec.LookPath(candidate); err == nil {
			return program
		}
	}
	return "kaiwu"
}

// desktop joins the window and the tray.
type desktop struct {
	fyne fyne.App
	app  *app.App
	tray *tray.Tray // nil where there can be none
}

func (d *desktop) showStatus(status app.Status) {
	if d.tray != nil {
		d.tray.Show(tray.State{Words: status.Words, Sessions: status.Sessions, Folders: status.Folders, Offline: status.Offline != nil}.Menu())
	}
}

// quitWithoutTray keeps the app from running on unseen once its window is closed.
func (d *desktop) quitWithoutTray() {
	go func() {
		ctx, cancel := context.WithTimeout(context.Background(), patience)
		defer cancel()
		if _, shown := native.FindTray(ctx); !shown {
			fyne.Do(d.fyne.Quit)
		}
	}()
}

func (d *desktop) act(action tray.Action) {
	switch action.Verb {
	case tray.Answer:
		answer := api.Answer{Request: action.Request, Choices: []api.Choice{{Options: []string{action.Option}}}}
		d.app.Answer(api.AnswerRequest{Ref: api.Ref{Session: action.Session}, Answer: answer}, d.app.Report)
	case tray.Show:
		d.app.ShowSession(action.Session, action.Request)
	case tray.OpenTerminal:
		d.app.OpenTerminal(action.Session)
	case tray.Interrupt:
		d.app.Interrupt(action.Session)
	case tray.Stop:
		d.app.Stop(action.Session)
	case tray.Resume:
		d.app.Resume(action.Session)
	case tray.NewSession:
		d.app.NewSession(action.Folder)
	case tray.ChooseFolder:
		d.app.AskNewSession()
	case tray.OpenWindow:
		d.app.Show()
	case tray.Quit:
		d.fyne.Quit()
	case tray.StopAllAndQuit:
		d.app.StopAll(d.fyne.Quit)
	}
}
