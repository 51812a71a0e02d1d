package terminal

import (
	"image"
	"image/color"
	"math"
	"strings"

	"github.com/go-text/render"
	"github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/language"
	"github.com/go-text/typesetting/shaping"
	"golang.org/x/image/draw"
	"golang.org/x/image/math/f64"
	"golang.org/x/image/math/fixed"
)

// mostGlyphs bounds the memory that a flood of different characters can take.
const mostGlyphs = 20_000

// longestCharacter, in bytes, is above any emoji. Marks can be piled on a letter without end.
const longestCharacter = 64

// glyphs are the pictures of characters at one size. Like widgets, they belong to the UI thread.
type glyphs struct {
	// All are in pixels. stroke is the width of a thin line.
	size             float32
	cell             image.Point
	baseline, stroke int

	shaper shaping.HarfbuzzShaper
	drawn  map[glyphKey]glyph
}

type glyphKey struct {
	character    string
	cells        int
	bold, italic bool
}

// glyph is placed by its bounds, from the top left corner of its cell. An emoji is colored, and any other is a mask.
type glyph struct {
	mask    *image.Alpha
	colored *image.RGBA
	// isShape marks lines and blocks, which make up drawings and are not read.
	isShape bool
}

// glyphSets has a set for each size that a window has needed.
var glyphSets = map[float32]*glyphs{}

func glyphsFor(size float32) *glyphs {
	if glyphSets[size] == nil {
		// These are the fixed face's proportions, with room for Chinese characters in a row.
		const width, height, ascent = 0.602, 1.3, 1
		pixels := func(share float32) int { return max(int(math.Round(float64(size*share))), 1) }
		glyphSets[size] = &glyphs{
			size: size, cell: image.Pt(pixels(width), pixels(height)), baseline: pixels(ascent), stroke: pixels(1.0 / 13), drawn: map[glyphKey]glyph{},
		}
	}
	return glyphSets[size]
}

func (g *glyphs) of(key glyphKey) glyph {
	if len(key.character) > longestCharacter {
		key.character = strings.Clone(key.character[:longestCharacter])
	}
	found, ok := g.drawn[key]
	if !ok {
		if len(g.drawn) >= mostGlyphs {
			clear(g.drawn)
		}
		found = g.draw(key)
		g.drawn[key] = found
	}
	return found
}

func (g *glyphs) draw(key glyphKey) glyph {
	runes, box := []rune(key.character), image.Rect(0, 0, key.cells*g.cell.X, g.cell.Y)
	if len(runes) == 0 {
		return glyph{mask: &image.Alpha{}}
	}
	if mask := drawShape(runes[0], g.cell, g.stroke); mask != nil && key.cells == 1 {
		return glyph{mask: trimmed(mask), isShape: true}
	}
	face, size := faceFor(runes[0], key.cells > 1), g.size
	if key.cells > 1 {
		size *= 1.08 // two cells are wider than a square character
	}
	run := g.shape(runes, face, size)
	if advance := float32(run.Advance) / 64; advance > float32(box.Dx()+g.stroke) { // it comes from a font with other widths
		size *= float32(box.Dx()+g.stroke) / advance
		run = g.shape(runes, face, size)
	}
	// A glyph may lean into its neighbours' cells.
	margin := g.cell.X
	sheet := image.NewRGBA(image.Rect(0, 0, box.Dx()+2*margin, box.Dy()))
	pen, left := render.Renderer{FontSize: size, Color: color.White}, margin+(box.Dx()-run.Advance.Round())/2
	pen.DrawShapedRunAt(run, sheet, left, g.baseline)
	if len(run.Glyphs) > 0 {
		if _, plain := face.GlyphData(run.Glyphs[0].GlyphID).(font.GlyphOutline); !plain {
			sheet.Rect = sheet.Rect.Sub(image.Pt(margin, 0))
			return glyph{colored: sheet}
		}
	}
	return glyph{mask: trimmed(g.styled(sheet, margin, key))}
}

func (g *glyphs) shape(runes []rune, face *font.Face, size float32) shaping.Output {
	// The shaper rounds a size up to whole pixels, so it works at a large one and the result is scaled down.
	const large = 1000
	run := g.shaper.Shape(shaping.Input{Text: runes, RunEnd: len(runes), Face: face, Size: fixed.I(large), Script: language.LookupScript(runes[0])})
	scale := func(lengths ...*fixed.Int26_6) {
		for _, length := range lengths {
			*length = fixed.Int26_6(float32(*length) * size / large)
		}
	}
	scale(&run.Advance)
	for i := range run.Glyphs {
		one := &run.Glyphs[i]
		scale(&one.XAdvance, &one.XOffset, &one.YOffset, &one.XBearing, &one.YBearing, &one.Width, &one.Height)
	}
	return run
}

// styled makes bold and italic from the regular face, as there is no other.
func (g *glyphs) styled(sheet *image.RGBA, margin int, key glyphKey) *image.Alpha {
	mask := image.NewAlpha(sheet.Rect.Sub(image.Pt(margin, 0)))
	slant, shifts := 0.0, []float64{0}
	if key.italic {
		slant = 0.2
	}
	if key.bold {
		shifts = append(shifts, 0.6*float64(g.stroke))
	}
	for _, shift := range shifts {
		left := math.Round(slant*float64(g.baseline)*0.7) - float64(margin) + shift
		draw.BiLinear.Transform(mask, f64.Aff3{1, -slant, left, 0, 1, 0}, sheet, sheet.Rect, draw.Over, nil)
	}
	return mask
}

// trimmed returns the part of a mask that covers anything.
func trimmed(mask *image.Alpha) *image.Alpha {
	var used image.Rectangle
	for y := mask.Rect.Min.Y; y < mask.Rect.Max.Y; y++ {
		for x := mask.Rect.Min.X; x < mask.Rect.Max.X; x++ {
			if mask.AlphaAt(x, y).A != 0 {
				used = used.Union(image.Rect(x, y, x+1, y+1))
			}
		}
	}
	part := image.NewAlpha(used)
	draw.Draw(part, used, mask, used.Min, draw.Src)
	return part
}
