package ui

import (
	"slices"
	"strings"
	"unicode/utf8"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	fynetheme "fyne.io/fyne/v2/theme"

	"kaiwu/app/inputmethod"
	"kaiwu/app/text"
	"kaiwu/app/theme"
)

// preview is an entry's text with a composition in it. It is a second entry, whose text is drawn in
// place of the first one's. So the value, the selection and what can be undone stay as they are.
type preview struct {
	*Entry
	composition inputmethod.Composition
	// source is what it was made from, and start where the composition begins in its own text.
	source previewSource
	start  int
	// spans has the part of the composition on each row, before scrolling. The cursor is in spans[current].
	spans   []text.Rect
	current int
}

type previewSource struct {
	before, after string
	size          fyne.Size
}

// Compose implements TextInput.
func (e *Entry) Compose(composition inputmethod.Composition) {
	switch {
	case composition.Text == "" && e.preview == nil:
		return
	case composition.Text == "":
		e.preview = nil
	case e.preview == nil:
		e.preview = newPreview(e)
		fallthrough
	default:
		if !e.preview.update(composition, e.previewSource()) {
			return
		}
	}
	if e.fitRows() {
		e.screen.Relayout()
	}
	e.Refresh()
}

// previewSource leaves out what is selected, since the finished text will replace it.
func (e *Entry) previewSource() previewSource {
	before, selected := e.BeforeCursor(), e.SelectedText()
	after := e.Text[len(before):]
	if rest, found := strings.CutSuffix(before, selected); found {
		return previewSource{rest, after, e.Size()}
	}
	return previewSource{before, strings.TrimPrefix(after, selected), e.Size()}
}

func newPreview(of *Entry) *preview {
	p := &preview{Entry: &Entry{}}
	p.MultiLine, p.Wrapping, p.Password, p.TextStyle = of.MultiLine, of.Wrapping, of.Password, of.TextStyle
	p.ExtendBaseWidget(p.Entry)
	p.Text = of.Text
	p.Entry.Entry.Resize(of.Size())
	p.Entry.Entry.FocusGained() // to show the cursor
	if of.scroll != nil {
		p.scroll.ScrollToOffset(of.scroll.Offset)
	}
	return p
}

func (p *preview) update(composition inputmethod.Composition, source previewSource) (changed bool) {
	if composition == p.composition && source == p.source {
		return false
	}
	p.composition, p.source, p.start = composition, source, utf8.RuneCountInString(source.before)
	p.Entry.Entry.Resize(source.size)
	p.Text = source.before + composition.Text + source.after
	p.Refresh()
	p.measure()
	p.Refresh()
	return true
}

// measure finds the composition's spans, and leaves the cursor at its place.
// Fyne tells where a character is only of the cursor, so that is moved about.
func (p *preview) measure() {
	cursor, end := p.start+p.composition.Cursor, p.start+utf8.RuneCountInString(p.composition.Text)
	starts := p.rowStarts()
	moveTo := func(row, offset int) fyne.Position {
		p.CursorRow, p.CursorColumn = row, offset-starts[row]
		return p.CursorPosition()
	}
	rowOf := func(offset int) int {
		next, _ := slices.BinarySearch(starts, offset+1)
		return next - 1
	}
	p.spans, p.current = nil, rowOf(cursor)-rowOf(p.start)
	for row := rowOf(p.start); row <= rowOf(end); row++ {
		last := end
		if row < rowOf(end) {
			last = starts[row+1]
		}
		left, right := moveTo(row, max(p.start, starts[row])), moveTo(row, last)
		p.spans = append(p.spans, text.Rect{X: left.X, Y: left.Y, W: right.X - left.X, H: p.lineHeight()})
	}
	moveTo(rowOf(cursor), cursor)
}

// rowStarts returns the offset of each row's first character. For a row that is not there, Fyne answers 0.
func (p *preview) rowStarts() []int {
	starts := []int{0}
	for p.CursorRow, p.CursorColumn = 1, 0; p.CursorTextOffset() > 0; p.CursorRow++ {
		starts = append(starts, p.CursorTextOffset())
	}
	return starts
}

// underlines returns a line below each span that is in view.
func (p *preview) underlines() (lines []fyne.CanvasObject) {
	for _, span := range p.spans {
		y := span.Y + span.H - 1
		left, right := p.inView(fyne.NewPos(span.X, y), 1), p.inView(fyne.NewPos(span.X+span.W, y), 1)
		if y >= p.scroll.Offset.Y && y < p.scroll.Offset.Y+p.scroll.Size().Height {
			line := canvas.NewRectangle(theme.Ink.Value())
			line.Move(left)
			line.Resize(fyne.NewSize(right.X-left.X, 1))
			lines = append(lines, line)
		}
	}
	return lines
}

// Caret implements TextInput. During a composition it stays where that begins on the cursor's row, so the candidates stand still.
func (e *Entry) Caret() (top fyne.Position, height float32) {
	height = e.lineHeight()
	if p := e.preview; p != nil {
		return p.inView(fyne.NewPos(p.spans[p.current].X, p.spans[p.current].Y), height), height
	}
	return e.inView(e.CursorPosition(), height), height
}

func (e *Entry) lineHeight() float32 {
	return fyne.MeasureText("M", fynetheme.TextSize(), e.TextStyle).Height
}

// inView turns a place in the text into one in the entry. A place that has been scrolled away stays at the edge.
func (e *Entry) inView(place fyne.Position, height float32) fyne.Position {
	if e.scroll == nil { // it has never been drawn
		return place
	}
	place, size := place.Subtract(e.scroll.Offset), e.scroll.Size()
	return e.scroll.Position().AddXY(max(min(place.X, size.Width), 0), max(min(place.Y, size.Height-height), 0))
}

// entryRenderer is Fyne's, with the preview in place of the text during a composition.
type entryRenderer struct {
	fyne.WidgetRenderer
	entry      *Entry
	underlines []fyne.CanvasObject
}

func (r *entryRenderer) Refresh() {
	r.WidgetRenderer.Refresh()
	if r.underlines = nil; r.entry.preview != nil {
		r.underlines = r.entry.preview.underlines()
	}
}

func (r *entryRenderer) Objects() []fyne.CanvasObject {
	objects := r.WidgetRenderer.Objects()
	if r.entry.preview == nil {
		return objects
	}
	objects = slices.Concat(objects, r.underlines)
	objects[scrollIndex] = r.entry.preview.scroll
	return objects
}
