package ui

import (
	"cmp"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"kaiwu/app/text"
	"kaiwu/app/theme"
)

const dialogWidth float32 = 520

// Question describes a dialog that has one thing to confirm.
type Question struct {
	Title   string
	Content []fyne.CanvasObject
	Confirm string
	// Destructive marks the confirming button as one that loses something.
	Destructive bool
	// Field, if there is one, gets the focus and confirms with Enter. Otherwise Cancel has the focus.
	Field *Entry
	// Do acts on the confirmation and calls done on the UI thread. After an error the dialog stays open and shows it.
	Do func(done func(error))
	// Cancel and Width replace the usual ones.
	Cancel string
	Width  float32
}

// Dialog is a question shown over the window.
type Dialog struct {
	widget.BaseWidget
	screen   *Screen
	question Question
	first    fyne.Focusable
	confirm  *Button
	problem  *fyne.Container
	content  fyne.CanvasObject
	closed   bool
}

// Ask opens a dialog.
func (s *Screen) Ask(question Question) *Dialog {
	d := &Dialog{screen: s, question: question, problem: Column(0)}
	d.ExtendBaseWidget(d)
	d.confirm = NewButton(Primary, question.Confirm, d.Confirm)
	if question.Destructive {
		d.confirm.Emphasis = Destructive
	}
	cancel := NewButton(Plain, cmp.Or(question.Cancel, s.Say("cancel")), d.Close)
	body := Column(theme.Wide,
		Paragraph(text.Title.Of(question.Title)),
		Column(theme.Gap, question.Content...),
		d.problem,
		Flow(theme.Gap, text.Right, cancel, d.confirm))
	if d.first = cancel; question.Field != nil {
		d.first, question.Field.OnEnter = question.Field, d.Confirm
	}
	d.open(Fill(&text.Box{Fill: theme.Scrim}), body, theme.Margin, func(view, height float32) float32 { return (view - height) * 0.4 })
	return d
}

// Float opens a dialog with no buttons, which a click beside it closes. Its top stays put as body changes.
func (s *Screen) Float(body fyne.CanvasObject, field *Entry) *Dialog {
	d := &Dialog{screen: s, first: field}
	d.ExtendBaseWidget(d)
	d.open(newBackdrop(d.Close), body, theme.Gap, func(view, height float32) float32 { return min(view/8, view-height) })
	return d
}

type backdrop struct {
	text.Figure
	tapped func()
}

func newBackdrop(tapped func()) *backdrop {
	b := &backdrop{tapped: tapped}
	b.Extend(b, func(sheet *text.Sheet, size fyne.Size) {
		sheet.Box(text.Box{Rect: text.Rect{W: size.Width, H: size.Height}, Fill: theme.Scrim})
	})
	return b
}

func (b *backdrop) Tapped(*fyne.PointEvent) { b.tapped() }

func (d *Dialog) open(scrim, body fyne.CanvasObject, padding float32, top func(view, height float32) float32) {
	s := d.screen
	look := &text.Box{Fill: theme.Raised, Stroke: theme.Border, Radius: theme.CardRadius}
	card := NewOverflow(Panel(look, padding, padding, body)).Container
	d.content = Arrange(func(_ []fyne.CanvasObject, size fyne.Size, place Place) float32 {
		width := min(cmp.Or(d.question.Width, dialogWidth), size.Width-2*theme.Margin)
		height := min(HeightFor(card, width), size.Height-2*theme.Gap)
		place(scrim, text.Rect{W: size.Width, H: size.Height})
		place(card, text.Rect{X: (size.Width - width) / 2, Y: top(size.Height, height), W: width, H: height})
		return size.Height
	}, scrim, card)

	s.Canvas.Overlays().Add(d)
	d.Resize(s.Canvas.Size())
	s.Canvas.Focus(d.first)
}

// FocusDialog puts the focus back where the open dialog began with it, and reports whether one is open.
func (s *Screen) FocusDialog() bool {
	dialog, open := s.Canvas.Overlays().Top().(*Dialog)
	if open {
		s.Canvas.Focus(dialog.first)
	}
	return open
}

// Closed reports whether the dialog has been taken away.
func (d *Dialog) Closed() bool { return d.closed }

// Confirm does what the confirming button does.
func (d *Dialog) Confirm() {
	if d.confirm.Disabled {
		return
	}
	d.confirm.Disabled = true
	d.confirm.Refresh()
	d.question.Do(func(err error) {
		if err == nil {
			d.Close()
			return
		}
		d.confirm.Disabled = false
		d.problem.Objects = []fyne.CanvasObject{Paragraph(text.Quiet.In(theme.Danger).Of(d.screen.Explain(err)))}
		d.Refresh()
		d.screen.Canvas.Focus(d.first)
	})
}

// Close takes the dialog away.
func (d *Dialog) Close() {
	d.closed = true
	d.screen.Canvas.Overlays().Remove(d)
	if d.screen.Relayout(); d.screen.OnDialogClosed != nil {
		d.screen.OnDialogClosed()
	}
}

// CreateRenderer implements fyne.Widget.
func (d *Dialog) CreateRenderer() fyne.WidgetRenderer { return widget.NewSimpleRenderer(d.content) }
