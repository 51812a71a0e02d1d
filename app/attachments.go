package app

import (
	"crypto/rand"
	"os"
	"path/filepath"
	"time"

	"fyne.io/fyne/v2"

	"kaiwu/engine/api"
)

const pasteFailed api.Code = "desktop.error.paste_failed"

// pastedDir holds each pasted image until its message is accepted.
func (a *App) pastedDir() string { return filepath.Join(a.config.Client.Home.Data, "pasted") }

// PasteImage saves the image on the clipboard, if there is one.
func (a *App) PasteImage(saved func(path string)) {
	if a.config.ClipboardImage == nil {
		return
	}
	var path string
	a.background(func() error {
		png, err := a.config.ClipboardImage()
		if len(png) == 0 {
			return err
		}
		if err := os.MkdirAll(a.pastedDir(), 0o700); err != nil {
			return err
		}
		path = filepath.Join(a.pastedDir(), "pasted-"+time.Now().Format("150405-")+rand.Text()[:6]+".png")
		return os.WriteFile(path, png, 0o600)
	}, func(err error) {
		if err != nil {
			a.Report(pasteFailed.Because(err))
		} else if path != "" {
			saved(path)
		}
	})
}

// Release deletes those of the files that PasteImage saved.
func (a *App) Release(files []string) {
	for _, path := range files {
		if filepath.Dir(path) == a.pastedDir() {
			_ = os.Remove(path) // one that stays does no harm
		}
	}
}

func (w *window) dropped(_ fyne.Position, items []fyne.URI) {
	if !w.pane.Visible() {
		return
	}
	for _, item := range items {
		w.front().composer.Attach(filepath.FromSlash(item.Path()))
	}
	w.focusComposer()
}
