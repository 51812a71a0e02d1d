package ui_test

import (
	"slices"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/test"

	"kaiwu/app/inputmethod"
	"kaiwu/app/theme"
	"kaiwu/app/ui"
	"kaiwu/app/uitest"
)

const handle inputmethod.Window = 7

// typist sits at a window with two fields, and plays an input method that draws no composition.
type typist struct {
	*uitest.User
	t             *testing.T
	windows       *ui.InputWindows
	growing, line *ui.Entry
	// told is where the caret was when the input method last heard that it had moved.
	told inputmethod.Caret
}

func (u *typist) CaretMoved(window inputmethod.Window) { u.told, _ = u.windows.Caret(window) }

func newTypist(t *testing.T) *typist {
	u := &typist{User: uitest.New(t), t: t}
	u.windows = ui.UseInputMethod(func(inputmethod.Windows) inputmethod.System { return u })
	u.windows.Handle = func(window fyne.Window) inputmethod.Window {
		if window == u.Window {
			return handle
		}
		return 0
	}
	u.growing, u.line = ui.NewGrowingEntry(u.Screen, "a hint", 1, 3), ui.NewEntry(u.Screen, "")
	u.Open(container.NewVBox(u.line, u.growing))
	u.Window.Canvas().Focus(u.growing)
	return u
}

func (u *typist) compose(text string) {
	u.windows.Compose(handle, inputmethod.Composition{Text: text, Cursor: len([]rune(text))})
}

// caret returns where the caret is, once the input method has been told so.
func (u *typist) caret() inputmethod.Caret {
	u.t.Helper()
	u.Await("the input method to hear of the caret", func() bool {
		now, ok := u.windows.Caret(handle)
		return ok && now == u.told
	})
	return u.told
}

func (u *typist) expectDrawn(want ...string) {
	u.t.Helper()
	var got []string
	for _, drawn := range u.Texts() {
		if drawn.Text != "" {
			got = append(got, drawn.Text)
		}
	}
	if !slices.Equal(got, want) {
		u.t.Errorf("%q is drawn, want %q", got, want)
	}
}

func TestACompositionIsDrawnWithinTheTextAndIsNoPartOfIt(t *testing.T) {
	u := newTypist(t)
	u.compose("ni")
	u.expectDrawn("ni")
	u.compose("")
	u.expectDrawn("a hint")

	u.Type("你界")
	u.Press(fyne.KeyLeft)
	before := u.caret()
	u.growing.OnEdited = func() { t.Error("a composition counted as an edit") }
	u.compose("hao shi")
	u.expectDrawn("你hao shi界")
	if value, lines, caret := u.growing.Value(), u.Tinted(theme.Ink), u.caret(); value != "你界" || lines != 1 || caret != before {
		t.Errorf("the value is %q, with %d underlines; the candidates went from %v to %v", value, lines, before, caret)
	}

	u.growing.OnEdited = nil
	u.compose("")
	u.windows.Type(handle, "好\x1b世")
	u.expectDrawn("你好世界")
	if lines, caret := u.Tinted(theme.Ink), u.caret(); lines != 0 || caret.X <= before.X {
		t.Errorf("%d underlines are left; the caret went from %v to %v", lines, before, caret)
	}
}

func TestACompositionHidesTheSelectionAndGivesItBack(t *testing.T) {
	u := newTypist(t)
	u.Type("one two")
	u.Press(desktop.KeyShiftLeft, fyne.KeyLeft, fyne.KeyLeft, fyne.KeyLeft)
	u.compose("er")
	u.expectDrawn("one er")
	u.compose("")
	if selected := u.growing.SelectedText(); selected != "two" {
		t.Errorf("%q is selected", selected)
	}
}

func TestALongCompositionWrapsAndTheCandidatesFollowItsCursor(t *testing.T) {
	u := newTypist(t)
	u.Type("first ")
	before, height := u.caret(), u.growing.Size().Height
	u.compose(strings.Repeat("ni hao ", 25))
	if lines, caret := u.Tinted(theme.Ink), u.caret(); lines != 2 || caret.Y != before.Y+before.Height || caret.X >= before.X || u.growing.Size().Height <= height {
		t.Errorf("%d underlines; the candidates went from %v to %v, and the height from %v to %v", lines, before, caret, height, u.growing.Size().Height)
	}
}

func TestACompositionFollowsTheFocusAndOutlivesANewValue(t *testing.T) {
	u := newTypist(t)
	u.compose("ni")
	below := u.caret()
	u.Window.Canvas().Focus(u.line)
	u.line.SetValue("kept ")
	if caret := u.caret(); caret.Y >= below.Y {
		t.Errorf("the caret went from %v to %v", below, caret)
	}
	u.See("kept ni")
	u.expectDrawn("kept ni", "a hint")
}

func TestACompositionAsksForAFieldWhenNoneHasTheFocus(t *testing.T) {
	u := newTypist(t)
	canvas := u.Window.Canvas()
	canvas.AddShortcut(ui.TextExpected{}, func(fyne.Shortcut) { canvas.Focus(u.line) })
	u.compose("a")
	u.expectDrawn("a")
	u.compose("")
	canvas.Unfocus()
	u.compose("b")
	u.expectDrawn("b", "a hint")
}

func TestTheCaretStaysInItsFieldAsTheTextScrolls(t *testing.T) {
	u := newTypist(t)
	for field, value := range map[*ui.Entry]string{u.growing: strings.Repeat("line\n", 20), u.line: strings.Repeat("wide ", 100)} {
		u.Window.Canvas().Focus(field)
		field.SetValue(value)
		caret, corner := u.caret(), field.Position()
		right, bottom := int(corner.X+field.Size().Width), int(corner.Y+field.Size().Height)
		if gap := bottom - (caret.Y + caret.Height); gap < 0 || gap >= caret.Height || caret.X > right {
			t.Errorf("the caret is at %v, in a field that ends at %d, %d", caret, right, bottom)
		}
	}
}

func TestTheCaretIsScaledWithTheWindow(t *testing.T) {
	u := newTypist(t)
	u.Type("some text")
	plain := u.caret()
	u.Window.Canvas().(test.WindowlessCanvas).SetScale(2)
	doubled, _ := u.windows.Caret(handle)
	for _, difference := range []int{doubled.X - 2*plain.X, doubled.Y - 2*plain.Y, doubled.Height - 2*plain.Height} {
		if difference < -1 || difference > 1 {
			t.Fatalf("the caret went from %v to %v", plain, doubled)
		}
	}
}
