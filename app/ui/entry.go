package ui

import (
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/driver/desktop"
	fynetheme "fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"kaiwu/app/text"
)

// Entry is a text field, and a TextInput. Read and write it through Value and SetValue.
type Entry struct {
	widget.Entry
	// OnEnter is called for Enter. Without it, and with Shift, Enter breaks the line.
	OnEnter func()
	// OnEdited is called when the value has changed, and OnFocus when the focus comes or goes.
	OnEdited func()
	OnFocus  func(focused bool)
	// OnKey sees each key, and reports whether it has used it.
	OnKey func(fyne.KeyName) (used bool)
	// OnPasteOther is called for a paste when the clipboard holds no text.
	OnPasteOther func()
	// KeepsTab gives Tab to OnKey. EnterBreaks leaves OnEnter to Ctrl or Cmd with Enter.
	KeepsTab, EnterBreaks bool
	// Bare leaves out the border and background. Set it before the entry is first used.
	Bare bool

	screen            *Screen
	rows, least, most int
	folded            []string // marker, text, marker, text, ...
	before            string   // the text before the latest change
	shift             bool
	scroll            *container.Scroll // holds the text; nil until the entry is first drawn
	preview           *preview          // nil unless there is a composition
}

// NewEntry returns a field of one line.
func NewEntry(screen *Screen, placeholder string) *Entry {
	e := &Entry{screen: screen}
	e.PlaceHolder, e.Wrapping = placeholder, fyne.TextWrap(fyne.TextTruncateClip)
	e.OnChanged = func(now string) {
		if mended := e.mendMarkers(now); mended != now {
			e.SetText(mended)
			return
		}
		e.before = now
		if e.fitRows() {
			screen.Relayout()
		}
		if e.OnEdited != nil {
			e.OnEdited()
		}
	}
	e.OnCursorChanged = screen.CaretMoved // Fyne calls it at each refresh, so also when the focus comes or goes
	e.ExtendBaseWidget(e)
	return e
}

// NewGrowingEntry returns a field that grows with its text from least to most lines.
func NewGrowingEntry(screen *Screen, placeholder string, least, most int) *Entry {
	e := NewEntry(screen, placeholder)
	e.MultiLine, e.Wrapping, e.least, e.most = true, fyne.TextWrapWord, least, most
	return e
}

// Value returns the text, with whatever its markers stand for.
func (e *Entry) Value() string { return strings.NewReplacer(e.folded...).Replace(e.Text) }

// SetValue replaces the text and puts the cursor at its end.
func (e *Entry) SetValue(value string) {
	e.folded, e.before = nil, ""
	e.SetText(e.fold(value))
	e.Entry.TypedKey(&fyne.KeyEvent{Name: fyne.KeyPageDown})
}

// BeforeCursor returns what is written up to the cursor.
func (e *Entry) BeforeCursor() string {
	all := []rune(e.Text)
	return string(all[:min(e.CursorTextOffset(), len(all))])
}

// Complete replaces typed, which ends at the cursor.
func (e *Entry) Complete(typed, whole string) {
	changed := e.OnChanged
	e.OnChanged = nil
	for range typed {
		e.Entry.TypedKey(&fyne.KeyEvent{Name: fyne.KeyBackspace})
	}
	for _, r := range whole {
		e.TypedRune(r)
	}
	e.OnChanged = changed
	changed(e.Text)
}

func (e *Entry) fitRows() (changed bool) {
	rows := e.least
	if width := e.Size().Width - 3*fynetheme.InnerPadding(); e.MultiLine && width > 0 {
		shown := e.Text
		if e.preview != nil {
			shown = e.preview.Text
		}
		head, _ := text.Head(shown, e.most, longestText)
		rows = min(max(len(text.Wrap(width, text.Body.Of(head+" "))), e.least), e.most)
	}
	if rows == e.rows {
		return false
	}
	e.rows = rows
	e.SetMinRowsVisible(rows)
	return true
}

// HeightFor returns the height of as many lines as the entry now shows.
func (e *Entry) HeightFor(float32) float32 {
	if e.rows == 0 {
		e.fitRows()
	}
	return e.MinSize().Height
}

// Resize implements fyne.CanvasObject.
func (e *Entry) Resize(size fyne.Size) {
	if size != e.Size() {
		defer e.screen.CaretMoved()
	}
	e.Entry.Resize(size)
	if e.fitRows() {
		e.screen.After(0, e.screen.Relayout) // not from within a layout
	}
}

// The objects of Fyne's renderer begin with these.
const (
	backgroundIndex = iota
	borderIndex
	scrollIndex
)

// CreateRenderer implements fyne.Widget.
func (e *Entry) CreateRenderer() fyne.WidgetRenderer {
	renderer := e.Entry.CreateRenderer()
	objects := renderer.Objects()
	if e.Bare { // a theme override would do it too, but loads every font a second time
		objects[backgroundIndex].Hide()
		objects[borderIndex].Hide()
	}
	e.scroll = objects[scrollIndex].(*container.Scroll)
	return &entryRenderer{WidgetRenderer: renderer, entry: e}
}

// AcceptsTab implements fyne.Tabbable: Tab usually moves on.
func (e *Entry) AcceptsTab() bool { return e.KeepsTab }

func isShift(key fyne.KeyName) bool {
	return key == desktop.KeyShiftLeft || key == desktop.KeyShiftRight
}

// IsEnter is true for both keys of that name.
func IsEnter(key fyne.KeyName) bool { return key == fyne.KeyReturn || key == fyne.KeyEnter }

// KeyDown implements desktop.Keyable.
func (e *Entry) KeyDown(key *fyne.KeyEvent) {
	e.shift = e.shift || isShift(key.Name)
	e.Entry.KeyDown(key)
}

// KeyUp implements desktop.Keyable.
func (e *Entry) KeyUp(key *fyne.KeyEvent) {
	e.shift = e.shift && !isShift(key.Name)
	e.Entry.KeyUp(key)
}

// followShift goes by the modifiers that came with a key or click. Shift's own events are not enough:
// an input method takes some of them to change its language, and a release can overtake earlier keys.
func (e *Entry) followShift(modifiers fyne.KeyModifier) {
	switch held, key := modifiers&fyne.KeyModifierShift != 0, (&fyne.KeyEvent{Name: desktop.KeyShiftLeft}); {
	case held && !e.shift:
		e.KeyDown(key)
	case !held && e.shift:
		e.KeyUp(key)
	}
}

func (e *Entry) followKeyboard() {
	if keyboard, ok := fyne.CurrentApp().Driver().(desktop.Driver); ok {
		e.followShift(keyboard.CurrentKeyModifiers())
	}
}

// MouseDown implements desktop.Mouseable.
func (e *Entry) MouseDown(click *desktop.MouseEvent) {
	e.followShift(click.Modifier)
	e.Entry.MouseDown(click)
}

// TypedKey implements fyne.Focusable.
func (e *Entry) TypedKey(key *fyne.KeyEvent) {
	e.followKeyboard()
	switch {
	case !e.shift && e.OnKey != nil && e.OnKey(key.Name):
	case key.Name == fyne.KeyTab:
	case IsEnter(key.Name) && !e.shift && !e.EnterBreaks && e.OnEnter != nil:
		e.OnEnter()
	case key.Name == fyne.KeyEscape:
		passOn(e, key)
	default:
		e.Entry.TypedKey(key)
	}
}

// TypedShortcut implements fyne.Shortcutable.
func (e *Entry) TypedShortcut(shortcut fyne.Shortcut) {
	keys, _ := shortcut.(fyne.KeyboardShortcut)
	e.followKeyboard()
	switch shortcut := shortcut.(type) {
	case *fyne.ShortcutPaste:
		e.paste(shortcut.Clipboard)
	case *fyne.ShortcutCopy:
		if e.SelectedText() == "" {
			copySelected(shortcut)
		}
		e.Entry.TypedShortcut(&fyne.ShortcutCopy{Clipboard: foldingClipboard{shortcut.Clipboard, e}})
	case *fyne.ShortcutCut:
		e.Entry.TypedShortcut(&fyne.ShortcutCut{Clipboard: foldingClipboard{shortcut.Clipboard, e}})
	default:
		switch bound := e.screen.bound[shortcut.ShortcutName()]; {
		case bound != nil:
			e.KeyUp(&fyne.KeyEvent{Name: desktop.KeyShiftLeft}) // the real one may go to a dialog that opens now
			bound()
		case keys == nil || !IsEnter(keys.Key()) || keys.Mod() != fyne.KeyModifierShortcutDefault:
			e.Entry.TypedShortcut(shortcut)
		case e.OnEnter != nil:
			e.OnEnter()
		}
	}
}

// FocusGained implements fyne.Focusable.
func (e *Entry) FocusGained() {
	e.Entry.FocusGained()
	if reveal(e); e.OnFocus != nil {
		e.OnFocus(true)
	}
}

// FocusLost implements fyne.Focusable.
func (e *Entry) FocusLost() {
	e.shift = false
	e.Entry.FocusLost()
	if e.OnFocus != nil {
		e.OnFocus(false)
	}
}
