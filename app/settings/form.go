package settings

import (
	"fyne.io/fyne/v2"

	"kaiwu/app/text"
	"kaiwu/app/theme"
	"kaiwu/app/ui"
	"kaiwu/engine/api"
)

const fieldWidth float32 = 280

// Form makes the rows of one page, and keeps them in step with the settings.
type Form struct {
	*ui.Screen
	Link *Link

	refreshers []func()
}

// NewForm returns a form for a window, in the present language.
func NewForm(link *Link, canvas fyne.Canvas) *Form {
	return &Form{Screen: ui.NewScreen(canvas, link.Words, link.do), Link: link}
}

// Text returns one of the messages of the settings and the first run.
func (f *Form) Text(id string) string { return f.format(id, api.Args{}) }

func (f *Form) format(id string, args api.Args) string {
	return f.Words.Format("preferences."+id, args)
}

// Follow runs refresh now and at each Refresh.
func (f *Form) Follow(refresh func()) {
	f.refreshers = append(f.refreshers, refresh)
	refresh()
}

// Refresh makes every row show the present state.
func (f *Form) Refresh() {
	for _, refresh := range f.refreshers {
		refresh()
	}
	f.Relayout()
}

func (f *Form) value(key string) string { return f.Link.Preferences.Value(key) }

// note is a paragraph whose text can change. An empty one takes no room.
type note struct {
	*text.Figure
	span text.Span
}

func newNote(span text.Span) *note {
	n := &note{span: span}
	n.Figure = text.NewFigure(func(sheet *text.Sheet, size fyne.Size) {
		if n.span.Text != "" {
			sheet.Height = sheet.Paragraph(0, 0, size.Width, text.Left, n.span)
		}
	})
	return n
}

// Row is a label and a line of help, with a control beside or below them.
type Row struct {
	*fyne.Container
	form          *Form
	help, problem *note
}

// row lays out the message id, and id_help, around a control.
func (f *Form) row(id string, control fyne.CanvasObject, below ...fyne.CanvasObject) *Row {
	r := &Row{form: f, help: newNote(text.Caption.Of(f.Text(id + "_help"))), problem: newNote(text.Caption.In(theme.Danger).Of(""))}
	var top fyne.CanvasObject = ui.Column(0, ui.Paragraph(text.Body.Of(f.Text(id))), r.help.Figure)
	if control != nil {
		top = beside(top, control)
	}
	r.Container = ui.Column(theme.Gap, append(append([]fyne.CanvasObject{top}, below...), r.problem.Figure)...)
	return r
}

// beside puts a control at the right of words, and centres the two on each other.
func beside(words, control fyne.CanvasObject) *fyne.Container {
	return ui.Arrange(func(_ []fyne.CanvasObject, size fyne.Size, place ui.Place) float32 {
		right := text.Rect{W: control.MinSize().Width}
		if _, isField := control.(*ui.Entry); isField {
			right.W = min(fieldWidth, size.Width/2)
		}
		left := text.Rect{W: size.Width - right.W - theme.Wide}
		left.H, right.H = ui.HeightFor(words, left.W), ui.HeightFor(control, right.W)
		height := max(left.H, right.H)
		left.Y, right.X, right.Y = (height-left.H)/2, size.Width-right.W, (height-right.H)/2
		place(words, left)
		place(control, right)
		return height
	}, words, control)
}

// report shows an error under the row, or takes the last one away.
func (r *Row) report(err error) {
	if r.problem.span.Text = ""; err != nil {
		r.problem.span.Text = r.form.Explain(err)
	}
	r.form.Relayout()
}

// Card frames rows, with a line between each two.
func Card(rows ...fyne.CanvasObject) *fyne.Container {
	var parts []fyne.CanvasObject
	for _, row := range rows {
		parts = append(parts, ui.Fill(&text.Box{Fill: theme.Border}), row)
	}
	divided := ui.Arrange(func(_ []fyne.CanvasObject, size fyne.Size, place ui.Place) (y float32) {
		for i := 0; i < len(parts); i += 2 {
			line, row := parts[i], parts[i+1]
			if place(line, text.Rect{}); !row.Visible() {
				continue
			}
			if y > 0 {
				place(line, text.Rect{Y: y, W: size.Width, H: 1})
			}
			height := ui.HeightFor(row, size.Width)
			place(row, text.Rect{Y: y + theme.Pad, W: size.Width, H: height})
			y += height + 2*theme.Pad
		}
		return y
	}, parts...)
	return ui.Panel(&text.Box{Fill: theme.Page, Stroke: theme.Border, Radius: theme.CardRadius}, theme.Wide, 0, divided)
}

// section is a card under a heading, and under a sentence about all of its rows unless that is empty.
func (f *Form) section(heading, about string, rows ...fyne.CanvasObject) *fyne.Container {
	return ui.Column(theme.Gap, ui.Column(0, ui.Line(text.Title.Of(heading)), newNote(text.Caption.Of(about)).Figure), Card(rows...))
}

// page stacks sections under a title.
func page(title string, sections ...fyne.CanvasObject) *fyne.Container {
	heading := ui.Line(text.Style{Size: theme.Display, Bold: true}.Of(title))
	return ui.Column(theme.Margin, append([]fyne.CanvasObject{heading}, sections...)...)
}

// Centred scrolls content in a column that is at most this wide.
func Centred(widest float32, content fyne.CanvasObject) *ui.Overflow {
	return ui.NewOverflow(ui.Arrange(func(_ []fyne.CanvasObject, size fyne.Size, place ui.Place) float32 {
		width := min(widest, size.Width-2*theme.Margin)
		height := ui.HeightFor(content, width)
		place(content, text.Rect{X: (size.Width - width) / 2, Y: theme.Margin, W: width, H: height})
		return height + 2*theme.Margin
	}, content))
}
