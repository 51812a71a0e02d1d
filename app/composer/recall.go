package composer

import (
	"slices"

	"fyne.io/fyne/v2"

	"kaiwu/app/ui"
)

// recall is a walk through earlier prompts. It begins only in an empty field, and ends when one is edited.
type recall struct {
	prompts []string // newest first, after an empty one
	at      int
}

// key returns the prompt that Up or Down brings into the field, if the key is for that.
func (r *recall) key(key fyne.KeyName, field *ui.Entry, earlier func() []string) (prompt string, used bool) {
	if (key != fyne.KeyUp && key != fyne.KeyDown) || earlier == nil {
		return "", false
	}
	value := field.Value()
	if value == "" {
		*r = recall{prompts: slices.Compact(append([]string{""}, earlier()...))}
	}
	switch {
	case r.prompts == nil || value != r.prompts[r.at]:
		return "", false
	case key == fyne.KeyUp && field.CursorRow == 0:
		r.at = min(r.at+1, len(r.prompts)-1)
	case key == fyne.KeyDown && field.BeforeCursor() == field.Text:
		r.at = max(r.at-1, 0)
	default:
		return "", false
	}
	return r.prompts[r.at], true
}
