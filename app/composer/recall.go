package composer

import (
	"slices"

	"fyne.io/fyne/v2"
)

// recall is a walk through earlier prompts. It begins only in an empty field, and ends when one is edited.
type recall struct {
	prompts []string // newest first, after an empty one
	at      int
}

func (c *Composer) recallKey(key fyne.KeyName) bool {
	if (key != fyne.KeyUp && key != fyne.KeyDown) || c.Earlier == nil {
		return false
	}
	r, value := &c.recall, c.field.Value()
	if value == "" {
		*r = recall{prompts: slices.Compact(append([]string{""}, c.Earlier()...))}
	}
	switch {
	case r.prompts == nil || value != r.prompts[r.at]:
		return false
	case key == fyne.KeyUp && c.field.CursorRow == 0:
		r.at = min(r.at+1, len(r.prompts)-1)
	case key == fyne.KeyDown && c.field.BeforeCursor() == c.field.Text:
		r.at = max(r.at-1, 0)
	default:
		return false
	}
	c.setText(r.prompts[r.at])
	return true
}
