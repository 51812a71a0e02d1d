// Package clipboard reads text and images from the system's clipboard.
//
// On every system the program that copied may be asked for the content only when somebody pastes.
// That program may hang, so each read here has a deadline.
package clipboard

import (
	"context"
	"errors"
	"time"

	"kaiwu/engine/api"
)

const (
	// textPatience is short because the window waits for text, so that keys typed after a paste come after it.
	textPatience = time.Second
	// imagePatience leaves an editor the time to encode a large picture.
	imagePatience = 10 * time.Second

	// mostBytes is the largest image that Claude takes, at four bytes a pixel and with room for a header.
	mostBytes = 4*api.MaxImagePixels*api.MaxImagePixels + 1<<20
)

// The problems that a read can have, besides the system's own errors.
const (
	Silent   api.Code = "desktop.error.clipboard_silent"
	Overfull api.Code = "desktop.error.clipboard_overfull"
	TooLarge api.Code = "desktop.error.clipboard_image_too_large"
	Damaged  api.Code = "desktop.error.clipboard_image_damaged"
)

var errOverfull = Overfull.With(api.Args{Limit: mostBytes >> 20})

// ErrAskToolkit means that the text is to be had from the toolkit that draws the windows, and not from here.
var ErrAskToolkit = errors.New("the toolkit has the clipboard's text")

// Text returns the clipboard's text, or "". ownWindow is any X11 window of the caller's toolkit, or 0.
func Text(ownWindow uintptr) (string, error) {
	return within(textPatience, func(ctx context.Context) (string, error) { return readText(ctx, ownWindow) })
}

// Image returns the clipboard's image as a file that Claude takes, or nil if there is none.
func Image() ([]byte, error) {
	content, err := within(imagePatience, readImage)
	if len(content) == 0 {
		return nil, err
	}
	return attachable(content)
}

// within leaves read behind if it takes too long: Windows and macOS have no way to call it off.
func within[T any](patience time.Duration, read func(context.Context) (T, error)) (T, error) {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	var content, nothing T
	done := make(chan error, 1)
	go func() {
		var err error
		content, err = read(ctx)
		done <- err
	}()
	select {
	case err := <-done:
		if ctx.Err() == nil {
			return content, err
		}
	case <-ctx.Done():
	}
	return nothing, Silent.Err()
}
