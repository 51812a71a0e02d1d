package terminal

import (
	"image"
	"net/url"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/widget"
	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"

	"kaiwu/hosts/grid"
)

const (
	clickGap = 400 * time.Millisecond
	// copyWindow is how long after a click or drag the program may set the clipboard, as it does with what was selected in it.
	// At any other time the request could come from a file that is only being shown.
	copyWindow = 2 * time.Second
	// notch is what Fyne reports for one step of a wheel, and rowsPerNotch how far that scrolls the history.
	notch        = 25
	rowsPerNotch = 3
)

// pointer is the mouse. It is the program's if that has asked for it and Shift is not held. Otherwise it selects and scrolls.
type pointer struct {
	view      *View
	selection selection

	// pressed is the button that the program has been told is down, and told the cell where it last heard of the mouse.
	pressed ansi.MouseButton
	told    image.Point
	// released is when the program was last told that a button went up.
	released time.Time

	selecting bool
	anchor    image.Point
	by        unit
	lastClick time.Time
	// turned is the part of a notch that a trackpad has scrolled.
	turned float32
}

// inScreen returns the screen's cell under a place in the view.
func (p *pointer) inScreen(place fyne.Position) image.Point {
	return p.view.picture.cellAt(place).Sub(image.Pt(0, p.view.back))
}

func (p *pointer) goesToProgram(held fyne.KeyModifier) (wanted bool) {
	p.view.link.with(func(display *grid.Display) { wanted = display.WantsMouse() })
	return wanted && held&fyne.KeyModifierShift == 0 && p.view.back == 0
}

func (p *pointer) tell(action grid.MouseAction, button ansi.MouseButton, held fyne.KeyModifier, at image.Point) {
	p.told = at
	p.view.link.send(input{encode: func(display *grid.Display) string { return display.Mouse(action, button, modifiers(held), at.X, at.Y) }})
}

func (p *pointer) down(event *desktop.MouseEvent) {
	at, now := p.inScreen(event.Position), p.view.screen.Now()
	var address *url.URL
	p.view.link.with(func(display *grid.Display) { address = addressAt(display, at) })
	switch {
	case event.Button == desktop.MouseButtonSecondary:
		p.showMenu(event.AbsolutePosition, address)
	case event.Button == desktop.MouseButtonPrimary && event.Modifier == fyne.KeyModifierShortcutDefault && address != nil:
		open(address)
	case p.goesToProgram(event.Modifier):
		if p.pressed, p.selection = ansi.MouseLeft, (selection{}); event.Button == desktop.MouseButtonTertiary {
			p.pressed = ansi.MouseMiddle
		}
		p.tell(grid.Press, p.pressed, event.Modifier, at)
	case event.Button == desktop.MouseButtonPrimary:
		if p.by = (p.by + 1) % units; at != p.anchor || now.Sub(p.lastClick) > clickGap {
			p.by = byCell
		}
		p.selecting, p.anchor, p.lastClick, p.selection = true, at, now, selection{}
		if p.by != byCell {
			p.extendTo(at)
		}
	}
	p.view.look()
}

func (p *pointer) extendTo(at image.Point) {
	p.view.link.with(func(display *grid.Display) { p.selection = selectBetween(display, p.anchor, at, p.by) })
}

func (p *pointer) move(place fyne.Position) {
	if p.selecting { // past an edge, the history follows
		if place.Y < 0 {
			p.view.scroll(1)
		} else if place.Y > p.view.Size().Height {
			p.view.scroll(-1)
		}
	}
	switch at := p.inScreen(place); {
	case p.selecting && (at != p.anchor || p.selection.text != ""):
		p.extendTo(at)
		p.view.look()
	case !p.selecting && at != p.told && (p.pressed != ansi.MouseNone || p.goesToProgram(heldNow())):
		p.tell(grid.Motion, p.pressed, heldNow(), at)
	}
}

func (p *pointer) up() {
	if p.selecting = false; p.pressed != ansi.MouseNone {
		p.tell(grid.Release, p.pressed, heldNow(), p.told)
		p.pressed, p.released = ansi.MouseNone, p.view.screen.Now()
	}
}

func (p *pointer) turn(event *fyne.ScrollEvent) {
	p.turned += event.Scrolled.DY / notch
	notches := int(p.turned)
	p.turned -= float32(notches)
	button, arrow := ansi.MouseWheelUp, uv.KeyUp
	if notches < 0 {
		button, arrow = ansi.MouseWheelDown, uv.KeyDown
	}
	switch count := max(notches, -notches); {
	case p.goesToProgram(heldNow()):
		for range count {
			p.tell(grid.Press, button, heldNow(), p.inScreen(event.Position))
		}
	case !p.view.scroll(notches * rowsPerNotch):
		// A pager that fills the screen scrolls with the arrows. A program that takes text, as Claude does, would move its cursor or choice.
		for range count * rowsPerNotch {
			p.view.link.send(input{encode: func(display *grid.Display) string {
				if !display.FullScreen() || display.WantsMouse() || display.TakesPastes() {
					return ""
				}
				return display.Key(arrow, 0)
			}})
		}
	}
}

// moveUp follows the text, which has scrolled up by some rows.
func (p *pointer) moveUp(rows int) {
	p.anchor.Y, p.selection.first.Y, p.selection.last.Y = p.anchor.Y-rows, p.selection.first.Y-rows, p.selection.last.Y-rows
}

// keepOnText drops a selection whose cells have changed, since it would mark other text than a copy gives.
func (p *pointer) keepOnText(display *grid.Display) {
	if p.selection.text != "" && !p.selecting && p.selection.read(display) != p.selection.text {
		p.selection = selection{}
	}
}

func (p *pointer) copy() {
	if p.selection.text != "" {
		fyne.CurrentApp().Clipboard().SetContent(p.selection.text)
	}
}

func (p *pointer) programCopies(text string) {
	if text != "" && p.view.screen.Now().Sub(p.released) < copyWindow {
		fyne.CurrentApp().Clipboard().SetContent(text)
	}
}

func open(address *url.URL) {
	if err := fyne.CurrentApp().OpenURL(address); err != nil {
		fyne.LogError("opening a link", err)
	}
}

func (p *pointer) showMenu(at fyne.Position, address *url.URL) {
	item := func(id string, action func()) *fyne.MenuItem {
		return fyne.NewMenuItem(p.view.screen.Say("terminal_view."+id)+"    ", action) // Fyne leaves no room after the longest label
	}
	selected := p.selection.text
	items := []*fyne.MenuItem{item("copy", func() { fyne.CurrentApp().Clipboard().SetContent(selected) }), item("paste", p.view.paste)}
	if items[0].Disabled = selected == ""; address != nil {
		items = append(items, fyne.NewMenuItemSeparator(), item("open_link", func() { open(address) }),
			item("copy_link", func() { fyne.CurrentApp().Clipboard().SetContent(address.String()) }))
	}
	widget.ShowPopUpMenuAtPosition(fyne.NewMenu("", items...), p.view.screen.Canvas, at)
}

// MouseDown implements desktop.Mouseable.
func (v *View) MouseDown(event *desktop.MouseEvent) {
	if v.screen.Canvas.Focus(v); v.link != nil {
		v.pointer.down(event)
	}
}

// MouseUp implements desktop.Mouseable.
func (v *View) MouseUp(*desktop.MouseEvent) { v.DragEnd() }

// DragEnd implements fyne.Draggable.
func (v *View) DragEnd() {
	if v.link != nil {
		v.pointer.up()
	}
}

// Dragged implements fyne.Draggable.
func (v *View) Dragged(event *fyne.DragEvent) {
	v.MouseMoved(&desktop.MouseEvent{PointEvent: event.PointEvent})
}

// MouseMoved implements desktop.Hoverable.
func (v *View) MouseMoved(event *desktop.MouseEvent) {
	if v.link != nil {
		v.pointer.move(event.Position)
	}
}

// MouseIn implements desktop.Hoverable.
func (*View) MouseIn(*desktop.MouseEvent) {}

// MouseOut implements desktop.Hoverable.
func (*View) MouseOut() {}

// Scrolled implements fyne.Scrollable.
func (v *View) Scrolled(event *fyne.ScrollEvent) {
	if v.link != nil {
		v.pointer.turn(event)
	}
}

// Cursor implements desktop.Cursorable.
func (*View) Cursor() desktop.Cursor { return desktop.TextCursor }
