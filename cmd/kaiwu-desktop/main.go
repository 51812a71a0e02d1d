// Kaiwu-desktop is Kaiwu's tray icon and windows. Sessions do not live in it: it is a client of the engine.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"time"

	"fyne.io/fyne/v2"
	fyneapp "fyne.io/fyne/v2/app"

	"kaiwu"
	"kaiwu/app/inputmethod/system"
	"kaiwu/app/ui"
	"kaiwu/assets"
	"kaiwu/assets/icons"
	"kaiwu/engine/api"
	"kaiwu/engine/client"
	"kaiwu/engine/homedir"
	"kaiwu/hosts/native"
)

const appID = "app.kaiwu.desktop"

// patience bounds the wait for the session bus, and for another copy that is starting or ending.
const patience = 5 * time.Second

func main() {
	// Most of the heap is fonts, which last. By default as much garbage again would be let to gather.
	debug.SetGCPercent(40)
	words := assets.Open(func() string { return "" })
	flag.Usage = func() { fmt.Fprintln(os.Stderr, words.Text("preferences.usage")) }
	atLogin, home := flag.Bool("at-login", false, ""), flag.String("home", "", "")
	flag.Bool("Embedding", false, "") // Windows passes it when a click on a notification starts the app
	flag.Parse()
	if err := run(*home, *atLogin); err != nil && !errors.Is(err, native.ErrAlreadyRunning) {
		fmt.Fprintln(os.Stderr, "kaiwu-desktop:", words.Error(err))
		os.Exit(1)
	}
}

func run(homeDir string, atLogin bool) (err error) {
	defer explainDisplay(&err)
	if !native.HasDisplay() {
		return api.Code("desktop.error.no_display").Err()
	}
	if homeDir != "" {
		if err := os.Setenv(homedir.Variable, homeDir); err != nil {
			return err
		}
	}
	home, err := homedir.Find()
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
		ID: appID, Name: "Kaiwu", Migrations: map[string]bool{"fyneDo": true},
		Icon: fyne.NewStaticResource("kaiwu.png", icons.Logo.PNG(128)),
	})
	engine := &client.Client{Home: home, Program: findKaiwu(), Version: kaiwu.Version()}
	ui.UseInputMethod(system.Start)
	d := &desktop{fyne: fyneapp.NewWithID(appID), client: engine, atLogin: atLogin}
	trayPossible, trayShown := native.FindTray(ctx)
	d.trayShown = trayShown
	go instance.OnLaunch(func() { fyne.Do(d.show) })
	d.run(trayPossible)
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
