package terminal

import (
	"image"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/vt"

	"kaiwu/app/inputmethod"
	"kaiwu/app/theme"
	"kaiwu/hosts/grid"
)

const (
	inset = theme.Gap
	// A terminal that has no size yet gets a usual one, and none is made smaller than Claude can work in.
	usualCols, usualRows = 120, 36
	leastCols, leastRows = 20, 7
)

// scene is all that decides what the picture shows.
type scene struct {
	display     *grid.Display
	back        int
	focused     bool
	selection   selection
	composition inputmethod.Composition
}

// content is what one row shows.
type content struct {
	cells []uv.Cell
	marks marks
}

// marks are what is drawn over a row's cells.
type marks struct {
	// selected are the columns from From up to To.
	selected struct{ From, To int }
	cursor   cursorLook
	cursorAt int
}

type cursorLook int

const (
	noCursor cursorLook = iota
	blockCursor
	underlineCursor
	barCursor
	// hollowCursor shows that the keyboard is elsewhere.
	hollowCursor
)

// row is an image of its own, so that a change costs only the rows that it touches.
type row struct {
	content
	image *canvas.Raster
}

// picture is the view's canvas objects: its paper, and on that the rows.
type picture struct {
	objects []fyne.CanvasObject
	// cursor is the cell of the view that text goes to, also while the program hides it.
	cursor image.Point

	paper   *canvas.Rectangle
	rows    []*row
	size    fyne.Size
	painter painter
	// scale is the number of pixels to one of Fyne's units.
	scale float32
	spare []uv.Cell
}

// measure follows the window's scale and the theme.
func (p *picture) measure(on fyne.Canvas) {
	const far = 1000
	pixels, _ := on.PixelCoordinateForPosition(fyne.NewPos(far, 0)) // unlike Scale, it knows of Retina displays
	scale, colors := float32(pixels)/far, currentPalette()
	if scale == p.scale && colors == p.painter.palette {
		return
	}
	p.scale, p.painter = scale, painter{glyphs: glyphsFor(theme.Code * scale), palette: colors}
	p.paper, p.rows = canvas.NewRectangle(colors.paper), nil
	p.paper.Resize(p.size)
	p.objects = []fyne.CanvasObject{p.paper}
	canvas.Refresh(p.paper)
}

func (p *picture) cover(size fyne.Size) {
	if p.size = size; p.paper != nil {
		p.paper.Resize(size)
	}
}

// cell returns the size of a cell, which is a whole number of pixels.
func (p *picture) cell() fyne.Size {
	return fyne.NewSize(float32(p.painter.glyphs.cell.X)/p.scale, float32(p.painter.glyphs.cell.Y)/p.scale)
}

func (p *picture) cellsIn(size fyne.Size) (cols, rows int) {
	if size.Width <= 0 || size.Height <= 0 {
		return usualCols, usualRows
	}
	return max(int((size.Width-2*inset)/p.cell().Width), leastCols), max(int((size.Height-inset)/p.cell().Height), leastRows)
}

func (p *picture) cornerOf(cell image.Point) fyne.Position {
	return fyne.NewPos(inset+float32(cell.X)*p.cell().Width, inset/2+float32(cell.Y)*p.cell().Height)
}

// cellAt returns the cell under a place in the view, or the nearest one.
func (p *picture) cellAt(place fyne.Position) image.Point {
	cols, rows := p.cellsIn(p.size)
	x, y := int((place.X-inset)/p.cell().Width), int((place.Y-inset/2)/p.cell().Height)
	return image.Pt(max(min(x, cols-1), 0), max(min(y, rows-1), 0))
}

// show draws the rows that differ from the scene. Without a scene there are none.
func (p *picture) show(s *scene) {
	if s == nil {
		p.setRows(0)
		return
	}
	cols, rows := s.display.Size()
	// A view that is too small for its terminal shows the rows that fit, and nothing outside itself.
	if p.size.Height > 0 {
		rows = max(min(rows, int((p.size.Height-inset/2)/p.cell().Height)), 0)
		cols = max(min(cols, int((p.size.Width-inset)/p.cell().Width)), 0)
	}
	p.setRows(rows)
	cursor := s.display.Cursor()
	p.cursor = image.Pt(cursor.X, cursor.Y+s.back)
	for y, r := range p.rows {
		next := content{cells: s.display.Row(p.spare[:0], y-s.back)}
		next.marks.selected.From, next.marks.selected.To = s.selection.columns(y-s.back, cols)
		if y == p.cursor.Y {
			next.marks.cursor, next.marks.cursorAt = lookOf(cursor, s.focused), cursor.X
			next.compose(s.composition, cols)
		}
		if p.spare = next.cells; len(next.cells) > cols {
			next.cells = next.cells[:cols]
		}
		if next.marks != r.marks || !slices.Equal(next.cells, r.cells) {
			p.spare, r.content = r.cells, next
			// Drawing is paid by the pixel where there is no graphics card, so an image is only as wide as its row's text.
			r.image.Resize(fyne.NewSize(float32(r.width())*p.cell().Width, p.cell().Height))
			r.image.Hidden = r.width() == 0
			if canvas.Refresh(r.image); r.image.Hidden || p.drawnOn(r) == nil {
				canvas.Refresh(p.paper) // Fyne does not know of an image until it has drawn it
			}
		}
	}
}

func (p *picture) drawnOn(r *row) fyne.Canvas {
	return fyne.CurrentApp().Driver().CanvasForObject(r.image)
}

func (p *picture) setRows(count int) {
	if count == len(p.rows) {
		return
	}
	for y := len(p.rows); y < count; y++ {
		r := &row{}
		r.image = canvas.NewRaster(func(int, int) image.Image { return p.painter.paint(r.content) })
		r.image.ScaleMode, r.image.Hidden = canvas.ImageScalePixels, true
		r.image.Move(p.cornerOf(image.Pt(0, y)))
		p.rows, p.objects = append(p.rows, r), append(p.objects, r.image)
	}
	p.rows, p.objects = slices.Delete(p.rows, count, len(p.rows)), slices.Delete(p.objects, count+1, len(p.objects))
	canvas.Refresh(p.paper)
}

func (p *picture) text() string {
	lines := make([]string, len(p.rows))
	for y, r := range p.rows {
		lines[y] = textOf(r.cells)
	}
	return strings.Join(lines, "\n")
}

func lookOf(cursor grid.Cursor, focused bool) cursorLook {
	switch {
	case cursor.Hidden:
		return noCursor
	case !focused:
		return hollowCursor
	case cursor.Shape == vt.CursorUnderline:
		return underlineCursor
	case cursor.Shape == vt.CursorBar:
		return barCursor
	}
	return blockCursor
}

// width is the number of columns that have something to draw.
func (c *content) width() int {
	width := max(len(c.cells), c.marks.selected.To)
	if c.marks.cursor != noCursor {
		width = max(width, c.marks.cursorAt+1)
	}
	return width
}

// compose writes a composition over the cells at the cursor, or as far before it as it takes to fit.
func (c *content) compose(composition inputmethod.Composition, cols int) {
	if composition.Text == "" {
		return
	}
	x := max(min(c.marks.cursorAt, cols-1-ansi.StringWidth(composition.Text)), 0)
	c.marks.cursor, c.marks.cursorAt = barCursor, x+ansi.StringWidth(string([]rune(composition.Text)[:composition.Cursor]))
	for rest := composition.Text; rest != ""; {
		character, width := ansi.FirstGraphemeCluster(rest, ansi.GraphemeWidth)
		for len(c.cells) < x+max(width, 1) {
			c.cells = append(c.cells, uv.EmptyCell)
		}
		clear(c.cells[x : x+width])
		c.cells[x] = uv.Cell{Content: character, Width: width, Style: uv.Style{Underline: uv.UnderlineSingle}}
		x, rest = x+width, rest[len(character):]
	}
}
