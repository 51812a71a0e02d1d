// Package uitest lets a test use a view as a person would: by what is written on the screen.
package uitest

import (
	"slices"
	"strings"
	"testing"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/test"

	"kaiwu/app/theme"
	"kaiwu/app/ui"
	"kaiwu/assets"
)

const (
	patience = time.Minute
	// tick is how often Await looks again for what only the clock brings about.
	tick = 50 * time.Millisecond
)

// User sits at a window of Fyne's test driver. The test's goroutine is the UI thread.
type User struct {
	App    fyne.App
	Window fyne.Window
	// Screen has a clock that only Wait moves.
	Screen *ui.Screen

	t      testing.TB
	queue  chan func()
	now    time.Time
	timers []timer
}

type timer struct {
	due  time.Time
	then func()
}

// New returns a user at an empty window, in English.
func New(t testing.TB) *User {
	u := &User{App: test.NewTempApp(t), t: t, queue: make(chan func(), 4096), now: time.Now()}
	u.App.Settings().SetTheme(theme.Light)
	u.Window = u.App.NewWindow("")
	u.Window.SetPadded(false)
	u.Screen = &ui.Screen{
		Canvas: u.Window.Canvas(), Words: assets.Open(func() string { return "en" }), Do: u.Do,
		Now:   func() time.Time { return u.now },
		After: func(wait time.Duration, then func()) { u.timers = append(u.timers, timer{u.now.Add(wait), then}) },
	}
	return u
}

// Open fills the window with content.
func (u *User) Open(content fyne.CanvasObject) {
	u.Window.SetContent(content)
	u.Window.Resize(fyne.NewSize(800, 600))
}

// Do hands a function to the UI thread, which runs it during Await.
func (u *User) Do(then func()) { u.queue <- then }

// Wait moves the screen's clock on.
func (u *User) Wait(duration time.Duration) {
	u.now = u.now.Add(duration)
	for {
		at := slices.IndexFunc(u.timers, func(t timer) bool { return !t.due.After(u.now) })
		if at < 0 {
			return
		}
		then := u.timers[at].then
		u.timers = slices.Delete(u.timers, at, at+1)
		then()
	}
}

// Await runs the UI thread until done.
func (u *User) Await(what string, done func() bool) {
	u.t.Helper()
	for deadline := time.After(patience); !done(); {
		select {
		case then := <-u.queue:
			then()
		case <-time.After(tick):
		case <-deadline:
			u.t.Fatalf("timed out waiting for %s; the window shows:\n%s", what, u.Text())
		}
	}
}

// walk visits what the user can see and reach: the top dialog or menu if there is one, else the window.
func (u *User) walk(visit func(object fyne.CanvasObject, at fyne.Position)) {
	var descend func(fyne.CanvasObject, fyne.Position)
	descend = func(object fyne.CanvasObject, at fyne.Position) {
		if object == nil || !object.Visible() {
			return
		}
		at = at.Add(object.Position())
		visit(object, at)
		var children []fyne.CanvasObject
		switch object := object.(type) {
		case *fyne.Container:
			children = object.Objects
		case fyne.Widget:
			children = test.WidgetRenderer(object).Objects()
		}
		for _, child := range children {
			descend(child, at)
		}
	}
	if top := u.Window.Canvas().Overlays().Top(); top != nil {
		descend(top, fyne.Position{})
	} else {
		descend(u.Window.Canvas().Content(), fyne.Position{})
	}
}

// Texts returns every run of text that is drawn.
func (u *User) Texts() []*canvas.Text {
	var texts []*canvas.Text
	u.walk(func(object fyne.CanvasObject, _ fyne.Position) {
		if text, ok := object.(*canvas.Text); ok {
			texts = append(texts, text)
		}
	})
	return texts
}

// Text returns all that is written, with a line break wherever one run does not carry on from the last.
func (u *User) Text() string {
	var all strings.Builder
	var end fyne.Position
	u.walk(func(object fyne.CanvasObject, at fyne.Position) {
		// Bold Chinese is drawn twice, the second time between pixels.
		if text, ok := object.(*canvas.Text); ok && (!text.TextStyle.Bold || text.Position().X == float32(int(text.Position().X))) {
			if max(at.X-end.X, end.X-at.X) > theme.Tight || max(at.Y-end.Y, end.Y-at.Y) > theme.Gap {
				all.WriteString("\n")
			}
			all.WriteString(text.Text)
			end = at.AddXY(text.Size().Width, 0)
		}
	})
	return all.String()
}

// Sees reports whether words are written anywhere.
func (u *User) Sees(words string) bool { return strings.Contains(u.Text(), words) }

// See waits until each of these is written.
func (u *User) See(all ...string) {
	u.t.Helper()
	for _, words := range all {
		u.Await(words, func() bool { return u.Sees(words) })
	}
}

// SeeNo waits until words are written nowhere.
func (u *User) SeeNo(words string) {
	u.t.Helper()
	u.Await(words+" to go", func() bool { return !u.Sees(words) })
}

// Find returns the middle of the last text, or button without text, that reads exactly so.
func (u *User) Find(label string) fyne.Position {
	u.t.Helper()
	var found []fyne.Position
	u.walk(func(object fyne.CanvasObject, at fyne.Position) {
		text, isText := object.(*canvas.Text)
		button, isButton := object.(*ui.Button)
		if (isText && strings.TrimSpace(text.Text) == label) || (isButton && button.Label == label) {
			found = append(found, at.AddXY(object.Size().Width/2, object.Size().Height/2))
		}
	})
	if found == nil {
		u.t.Fatalf("there is no %q; the window shows:\n%s", label, u.Text())
	}
	return found[len(found)-1]
}

// Click clicks where Find finds label.
func (u *User) Click(label string) {
	u.t.Helper()
	u.ClickAt(u.Find(label))
}

// ClickAt clicks at a place in the window.
func (u *User) ClickAt(place fyne.Position) {
	var field fyne.Focusable
	u.walk(func(object fyne.CanvasObject, at fyne.Position) {
		within := place.Subtract(at)
		if min(within.X, within.Y) < 0 || within.X >= object.Size().Width || within.Y >= object.Size().Height {
			return
		}
		if _, takesText := object.(fyne.Shortcutable); takesText {
			field, _ = object.(fyne.Focusable)
		} else if _, isButton := object.(*ui.Button); isButton {
			field = nil // it lies in front
		}
	})
	if field != nil { // it takes the focus when the button goes down, which the test driver leaves out
		u.Window.Canvas().Focus(field)
		return
	}
	test.TapCanvas(u.Window.Canvas(), place)
}

// Images returns the size of each image that is drawn.
func (u *User) Images() (sizes []fyne.Size) {
	u.walk(func(object fyne.CanvasObject, _ fyne.Position) {
		if _, ok := object.(*canvas.Image); ok {
			sizes = append(sizes, object.Size())
		}
	})
	return sizes
}

// Tinted counts the boxes of a colour.
func (u *User) Tinted(color theme.Color) (count int) {
	u.walk(func(object fyne.CanvasObject, _ fyne.Position) {
		if box, ok := object.(*canvas.Rectangle); ok && box.FillColor == color.Value() {
			count++
		}
	})
	return count
}

// Outlined counts the boxes whose border has a colour.
func (u *User) Outlined(color theme.Color) (count int) {
	u.walk(func(object fyne.CanvasObject, _ fyne.Position) {
		if box, ok := object.(*canvas.Rectangle); ok && box.StrokeWidth > 0 && box.StrokeColor == color.Value() {
			count++
		}
	})
	return count
}

// Use presses a shortcut, which goes where the desktop driver would send it.
func (u *User) Use(keys ui.Keys) {
	target, ok := u.Window.Canvas().Focused().(fyne.Shortcutable)
	if !ok {
		target = u.Window.Canvas().(fyne.Shortcutable)
	}
	target.TypedShortcut(keys.Shortcut())
}

// Field returns the text field that has the focus.
func (u *User) Field() *ui.Entry {
	u.t.Helper()
	field, ok := u.Window.Canvas().Focused().(*ui.Entry)
	if !ok {
		u.t.Fatal("no field has the focus")
	}
	return field
}

// Type types into what has the focus or, if nothing has, into the window.
func (u *User) Type(text string) {
	u.t.Helper()
	for _, r := range text {
		if canvas := u.Window.Canvas(); canvas.Focused() == nil && canvas.OnTypedRune() != nil {
			canvas.OnTypedRune()(r)
		} else {
			canvas.Focused().TypedRune(r)
		}
	}
}

// Press holds keys down one after the other and then lets them go, with the events that the desktop driver sends.
func (u *User) Press(keys ...fyne.KeyName) {
	u.t.Helper()
	focused := u.Window.Canvas().Focused()
	for _, key := range keys {
		event := &fyne.KeyEvent{Name: key}
		if keyable, ok := focused.(desktop.Keyable); ok {
			keyable.KeyDown(event)
			defer keyable.KeyUp(event)
		}
		if focused == nil {
			u.Window.Canvas().OnTypedKey()(event)
		} else {
			focused.TypedKey(event)
		}
	}
}
