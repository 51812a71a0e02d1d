package ui

import (
	"os"

	"fyne.io/fyne/v2"

	"kaiwu/engine/api"
)

// AskFile opens a dialog in which a click picks a file, beginning in a folder. A path can be typed too.
func AskFile(screen *Screen, title, confirm, folder string, picked func(path string)) {
	picker := NewFolderPicker(screen)
	dialog := screen.Ask(Question{
		Title: title, Content: []fyne.CanvasObject{picker.Field, picker.View}, Field: picker.Field, Confirm: confirm,
		Do: func(done func(error)) {
			path := FullPath(picker.Field.Value())
			switch info, err := os.Stat(path); {
			case err != nil:
				done(api.AttachmentUnreadable.With(api.Args{Path: path, Detail: Cause(err)}))
			case !info.Mode().IsRegular():
				done(api.AttachmentNotFile.With(api.Args{Path: path}))
			default:
				done(nil)
				picked(path)
			}
		},
	})
	picker.onFile = func(path string) {
		dialog.Close()
		picked(path)
	}
	picker.GoTo(folder)
	screen.Relayout()
}
