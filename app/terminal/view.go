// Package terminal is a terminal inside the window. It runs a command that attaches to a session's terminal or shell,
// so to the session it is one more terminal app, and it needs no engine once it is attached.
package terminal

import (
	"context"
	"sync/atomic"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"kaiwu/app/inputmethod"
	"kaiwu/app/theme"
	"kaiwu/app/ui"
	"kaiwu/engine/api"
	"kaiwu/hosts/grid"
)

const (
	notSent api.Code = "desktop.terminal_view.not_sent"

	// rest is the least time between two looks at a screen that keeps changing. Fyne draws 60 frames a second.
	rest = 8 * time.Millisecond
	// framePatience is how long a change that the program has not finished may stay unseen.
	framePatience = 200 * time.Millisecond
)

// View is the widget. Its methods are for the UI thread.
type View struct {
	widget.BaseWidget
	// OnEnded is told that the attach has ended by itself. The error is nil if the user detached or the program ended.
	OnEnded func(error)
	OnFocus func(focused bool)
	// OnInput is told of each key and paste that is sent.
	OnInput func()
	// Suspendable says that Ctrl+Z would suspend the attach itself. Nothing here could bring it back, so that key is ignored.
	Suspendable bool

	screen  *ui.Screen
	picture picture
	pointer pointer
	link    *link // nil while detached; one that has ended stays for its last screen
	// back is how many rows of history the view is scrolled up by.
	back        int
	focused     bool
	composition inputmethod.Composition

	// unseen is set from a change of the screen until the next look, and lookDue until the rest after that.
	unseen, lookDue atomic.Bool
	// unfinishedSince is when a look first met a change that the program had not finished, or zero.
	unfinishedSince time.Time
	lastEchoWait    time.Time

	// lastDown is the last key that went down here, and hasTyped says that something was sent. Both begin anew with the focus.
	lastDown fyne.KeyName
	hasTyped bool
	// cutOff means that the terminal went away while the user was typing. The rest of the sentence is not for the next one.
	cutOff    bool
	lastInput time.Time
	// history is how many rows of it there were at the last look.
	history int
}

// New returns a view that is not attached.
func New(screen *ui.Screen) *View {
	v := &View{screen: screen, OnEnded: func(error) {}, OnFocus: func(bool) {}, OnInput: func() {}}
	v.pointer.view = v
	v.ExtendBaseWidget(v)
	return v
}

// Attach runs the command that the function returns, in place of any earlier one. The function runs off the UI thread.
func (v *View) Attach(command func(context.Context) (api.AttachCommand, error)) {
	v.Detach()
	v.picture.measure(v.screen.Canvas)
	display := grid.NewDisplay(v.picture.cellsIn(v.Size()))
	display.Ink, display.Paper = theme.Ink.Value(), theme.Page.Value()
	l := newLink(display, v.changed)
	v.link = l
	go func() {
		unsent, err := l.run(command)
		v.screen.Do(func() {
			if v.link != l {
				return
			}
			if unsent != "" {
				err = notSent.With(api.Args{Value: unsent, Detail: v.explain(err)})
			}
			v.cutOff = true
			v.look()
			v.OnEnded(err)
		})
	}()
}

func (v *View) explain(err error) string {
	if err == nil {
		return ""
	}
	return v.screen.Explain(err)
}

// Detach leaves the terminal, after the keys that have been pressed so far. OnEnded is not told.
func (v *View) Detach() {
	if v.link != nil {
		v.link.leave()
		v.link, v.back, v.pointer.selection, v.cutOff = nil, 0, selection{}, true
		v.look()
	}
}

// Text returns the rows that are in view.
func (v *View) Text() string { return v.picture.text() }

// changed may be called on any goroutine. However fast output comes, the UI thread looks at it once and then has a rest.
func (v *View) changed() {
	if v.unseen.Store(true); !v.lookDue.CompareAndSwap(false, true) {
		return
	}
	v.screen.Do(func() {
		v.look()
		time.AfterFunc(rest, func() {
			if v.lookDue.Store(false); v.unseen.Load() {
				v.changed()
			}
		})
	})
}

// look brings the picture up to date.
func (v *View) look() {
	if v.unseen.Store(false); v.link == nil {
		v.picture.show(nil)
		return
	}
	var copied string
	var hidden bool
	before := v.picture.cursor
	v.link.with(func(display *grid.Display) {
		if copied, hidden = display.TakeCopied(), v.hidesChange(display); hidden {
			return
		}
		v.stayInPlace(display)
		v.pointer.keepOnText(display)
		v.picture.show(&scene{display: display, back: v.back, focused: v.focused, selection: v.pointer.selection, composition: v.composition})
	})
	if v.pointer.programCopies(copied); hidden {
		v.changed() // the rest may never come
	}
	if v.focused && v.picture.cursor != before {
		v.screen.CaretMoved()
	}
}

// stayInPlace keeps a view that is scrolled up on the same text while more arrives.
func (v *View) stayInPlace(display *grid.Display) {
	if added := display.History() - v.history; v.back > 0 && added > 0 {
		v.back += added
		v.pointer.moveUp(added)
	}
	display.KeepMore(v.back > 0)
	v.history = display.History()
	v.back = min(v.back, v.history)
}

// hidesChange reports whether the program is in the middle of a change, and has not been for long.
func (v *View) hidesChange(display *grid.Display) bool {
	if !display.Updating() {
		v.unfinishedSince = time.Time{}
		return false
	}
	if v.unfinishedSince.IsZero() {
		v.unfinishedSince = time.Now()
	}
	return time.Since(v.unfinishedSince) < framePatience
}

// fit gives the terminal the view's size. A view with no room, as before its first layout, leaves it as it is.
func (v *View) fit() {
	v.picture.measure(v.screen.Canvas)
	if size := v.Size(); v.link != nil && size.Width > 0 && size.Height > 0 {
		v.link.resize(v.picture.cellsIn(size))
	}
	v.look()
}

// FocusGained implements fyne.Focusable.
func (v *View) FocusGained() { v.setFocused(true) }

// FocusLost implements fyne.Focusable.
func (v *View) FocusLost() { v.setFocused(false) }

func (v *View) setFocused(focused bool) {
	v.lastDown, v.hasTyped, v.cutOff = "", false, false
	if v.focused = focused; v.link != nil {
		v.link.send(input{encode: func(display *grid.Display) string { return display.Focus(focused) }})
	}
	v.look()
	v.screen.CaretMoved()
	v.OnFocus(focused)
}

// Caret implements ui.TextInput.
func (v *View) Caret() (top fyne.Position, height float32) {
	return v.picture.cornerOf(v.picture.cursor), v.picture.cell().Height
}

// Compose implements ui.TextInput.
func (v *View) Compose(composition inputmethod.Composition) {
	if composition != v.composition {
		v.composition = composition
		v.look()
	}
}

// CreateRenderer implements fyne.Widget.
func (v *View) CreateRenderer() fyne.WidgetRenderer {
	v.fit()
	return renderer{v}
}

type renderer struct{ view *View }

func (r renderer) Destroy()                     {}
func (r renderer) MinSize() fyne.Size           { return fyne.Size{} }
func (r renderer) Objects() []fyne.CanvasObject { return r.view.picture.objects }
func (r renderer) Layout(fyne.Size)             { r.Refresh() }

func (r renderer) Refresh() {
	r.view.picture.cover(r.view.Size())
	r.view.fit()
}
