package app

import (
	"bytes"
	"crypto/rand"
	"errors"
	"image"
	"os"
	"path/filepath"
	"time"

	"kaiwu/engine/api"
)

const pasteFailed api.Code = "desktop.error.paste_failed"

// pastedImages keeps each image from the clipboard in a file until its message is accepted.
type pastedImages struct {
	engine *connection
	dir    string
	// clipboard is Config.ClipboardImage.
	clipboard func() ([]byte, error)
}

// PasteImage saves the image on the clipboard, if there is one.
func (p *pastedImages) PasteImage(saved func(path string)) {
	if p.clipboard == nil {
		return
	}
	var path string
	p.engine.background(func() error {
		file, err := p.clipboard()
		if len(file) == 0 {
			return err
		}
		_, format, err := image.DecodeConfig(bytes.NewReader(file))
		if err != nil {
			return err
		}
		if err := os.MkdirAll(p.dir, 0o700); err != nil {
			return err
		}
		path = filepath.Join(p.dir, "pasted-"+time.Now().Format("150405-")+rand.Text()[:6]+"."+format)
		return os.WriteFile(path, file, 0o600)
	}, func(err error) {
		if problem, worded := errors.AsType[*api.Problem](err); worded {
			p.engine.Report(problem)
		} else if err != nil {
			p.engine.Report(pasteFailed.Because(err))
		} else if path != "" {
			saved(path)
		}
	})
}

// Release deletes those of the files that PasteImage saved.
func (p *pastedImages) Release(files []string) {
	for _, path := range files {
		if filepath.Dir(path) == p.dir {
			_ = os.Remove(path) // one that stays does no harm
		}
	}
}
