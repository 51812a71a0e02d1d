package terminal

import (
	"image"
	"image/color"
	"image/draw"

	uv "github.com/charmbracelet/ultraviolet"
)

// painter turns rows into pixels.
type painter struct {
	glyphs  *glyphs
	palette palette
	// pixels is used again for every row: Fyne copies an image as soon as it has asked for it.
	pixels []uint8
}

// inks are the colours of one cell.
type inks struct {
	// shape is the foreground as the program gave it, for lines and blocks. text is that made readable.
	shape, text, back color.RGBA
}

func (p *painter) inksOf(style *uv.Style) inks {
	fore, back := p.palette.resolve(style.Fg, p.palette.ink), p.palette.resolve(style.Bg, p.palette.paper)
	if style.Attrs&uv.AttrReverse != 0 {
		fore, back = back, fore
	}
	return inks{shape: fore, back: back}.finished(style)
}

func (i inks) finished(style *uv.Style) inks {
	i.text = readable(i.shape, i.back)
	switch {
	case style.Attrs&uv.AttrConceal != 0:
		i.shape, i.text = i.back, i.back
	case style.Attrs&uv.AttrFaint != 0:
		const faded = 0.4
		i.shape, i.text = mix(i.shape, i.back, faded), mix(i.text, i.back, faded)
	}
	return i
}

func (p *painter) paint(row content) image.Image {
	cell, width := p.glyphs.cell, max(row.width(), 1)
	if needed := 4 * width * cell.X * cell.Y; len(p.pixels) < needed {
		p.pixels = make([]uint8, needed)
	}
	out := &image.RGBA{Pix: p.pixels[:4*width*cell.X*cell.Y], Stride: 4 * width * cell.X, Rect: image.Rect(0, 0, width*cell.X, cell.Y)}
	// All backgrounds come first, or they would cover the part of a glyph that reaches into the next cell.
	p.eachCell(row, func(box image.Rectangle, _ *uv.Cell, colors inks) {
		fill(out, image.Rect(box.Min.X, 0, box.Max.X, 1), colors.back)
	})
	for y := 1; y < cell.Y; y++ {
		copy(out.Pix[y*out.Stride:], out.Pix[:out.Stride])
	}
	p.eachCell(row, func(box image.Rectangle, c *uv.Cell, colors inks) { p.paintCell(out, box, c, colors) })
	p.paintCursor(out, row)
	return out
}

func (p *painter) eachCell(row content, visit func(image.Rectangle, *uv.Cell, inks)) {
	var style uv.Style
	styled := p.inksOf(&style)
	for x, width := 0, row.width(); x < width; {
		cell := &uv.EmptyCell
		if x < len(row.cells) && row.cells[x].Width > 0 {
			cell = &row.cells[x]
		}
		if cell.Style != style {
			style, styled = cell.Style, p.inksOf(&cell.Style)
		}
		colors := styled
		switch marks := row.marks; {
		case marks.cursor == blockCursor && x <= marks.cursorAt && marks.cursorAt < x+cell.Width:
			colors = inks{shape: p.palette.paper, text: p.palette.paper, back: p.palette.cursor}
		case marks.selected.From < x+cell.Width && x < marks.selected.To:
			colors = inks{shape: styled.shape, back: p.palette.selected}.finished(&style)
		}
		visit(image.Rect(x*p.glyphs.cell.X, 0, (x+cell.Width)*p.glyphs.cell.X, p.glyphs.cell.Y), cell, colors)
		x += cell.Width
	}
}

func (p *painter) paintCell(out *image.RGBA, box image.Rectangle, cell *uv.Cell, colors inks) {
	attrs := cell.Style.Attrs
	if attrs&uv.AttrConceal != 0 {
		return
	}
	if cell.Content != " " {
		switch g := p.glyphs.of(glyphKey{cell.Content, cell.Width, attrs&uv.AttrBold != 0, attrs&uv.AttrItalic != 0}); {
		case g.colored != nil:
			draw.Draw(out, g.colored.Rect.Add(box.Min), g.colored, g.colored.Rect.Min, draw.Over)
		case g.isShape:
			stamp(out, g.mask, box.Min, colors.shape)
		default:
			stamp(out, g.mask, box.Min, colors.text)
		}
	}
	rule := func(y int, ink color.RGBA) { fill(out, image.Rect(box.Min.X, y, box.Max.X, y+p.glyphs.stroke), ink) }
	if cell.Style.Underline != uv.UnderlineNone || cell.Link.URL != "" {
		rule(p.glyphs.baseline+p.glyphs.stroke, p.palette.resolve(cell.Style.UnderlineColor, colors.text))
	}
	if attrs&uv.AttrStrikethrough != 0 {
		rule(p.glyphs.cell.Y/2, colors.text)
	}
}

func (p *painter) paintCursor(out *image.RGBA, row content) {
	cell, stroke := p.glyphs.cell, p.glyphs.stroke
	left, right := row.marks.cursorAt*cell.X, (row.marks.cursorAt+1)*cell.X
	var edges []image.Rectangle
	switch row.marks.cursor {
	case underlineCursor:
		edges = append(edges, image.Rect(left, cell.Y-2*stroke, right, cell.Y))
	case barCursor:
		edges = append(edges, image.Rect(left, 0, left+2*stroke, cell.Y))
	case hollowCursor:
		edges = append(edges, image.Rect(left, 0, right, stroke), image.Rect(left, cell.Y-stroke, right, cell.Y),
			image.Rect(left, 0, left+stroke, cell.Y), image.Rect(right-stroke, 0, right, cell.Y))
	}
	for _, edge := range edges {
		fill(out, edge, p.palette.cursor)
	}
}

func fill(out *image.RGBA, area image.Rectangle, ink color.RGBA) {
	area = area.Intersect(out.Rect)
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for at, end := out.PixOffset(area.Min.X, y), out.PixOffset(area.Max.X, y); at < end; at += 4 {
			*(*[4]uint8)(out.Pix[at:]) = [4]uint8{ink.R, ink.G, ink.B, 0xff}
		}
	}
}

// stamp is draw.DrawMask for an opaque image. That one takes several times as long, and a screen has 10,000 cells.
func stamp(out *image.RGBA, mask *image.Alpha, corner image.Point, ink color.RGBA) {
	area := mask.Rect.Add(corner).Intersect(out.Rect)
	for y := area.Min.Y; y < area.Max.Y; y++ {
		covers, pixels := mask.Pix[mask.PixOffset(area.Min.X-corner.X, y-corner.Y):][:area.Dx()], out.Pix[out.PixOffset(area.Min.X, y):]
		for x, cover := range covers {
			if cover != 0 {
				pixel, share := (*[3]uint8)(pixels[4*x:]), uint32(cover)
				blend := func(under, over uint8) uint8 { return uint8((uint32(under)*(255-share) + uint32(over)*share) / 255) }
				pixel[0], pixel[1], pixel[2] = blend(pixel[0], ink.R), blend(pixel[1], ink.G), blend(pixel[2], ink.B)
			}
		}
	}
}
