package main

import "golang.design/x/clipboard"

// clipboardImage returns the image on the clipboard as a PNG, or nil. Fyne's own clipboard has only text.
func clipboardImage() ([]byte, error) {
	if err := clipboard.Init(); err != nil {
		return nil, err
	}
	return clipboard.Read(clipboard.FmtImage), nil
}
