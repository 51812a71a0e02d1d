package terminal

import (
	"kaiwu/engine/claude/screen"
	"kaiwu/hosts/relay"
)

// display is what the terminal shows, as of the relay's latest frame.
type display struct {
	frame relay.State
	view  screen.View
	// frames counts the frames so far.
	frames int
	// boxSeen is true once Claude has drawn its input box, which it does when its start-up dialogs are over.
	boxSeen bool
}

func (d *display) show(frame relay.State, view screen.View) {
	d.frame, d.view = frame, view
	d.frames++
	d.boxSeen = d.boxSeen || view.Box != nil
}

// keys is the count of the keys that the user has pressed in this terminal.
func (d *display) keys() uint64 { return d.frame.Keys }

// picker returns the model picker, or nil if it is not on the screen.
func (d *display) picker() *screen.Dialog {
	if dialog := d.view.Dialog; dialog != nil && dialog.Kind == screen.ModelPicker && dialog.Focus >= 0 {
		return dialog
	}
	return nil
}

func boxIsOpen(view screen.View) bool { return view.Box != nil && !view.Covered }
