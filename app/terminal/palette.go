package terminal

import (
	"image/color"
	"math"

	"github.com/charmbracelet/x/ansi"

	"kaiwu/app/theme"
)

// leastContrast keeps text readable that a program has coloured for another background. Claude's own theme is dark by default.
const leastContrast = 3

// palette is the theme's colours as a terminal needs them.
type palette struct {
	ink, paper, cursor, selected color.RGBA
	named                        [16]color.RGBA
}

// The sixteen named colours, as 0xRRGGBB: black, red, green, yellow, blue, magenta, cyan and white, and then their bright forms.
var (
	onLight = [16]uint32{
		0x1d2226, 0xc2302b, 0x1d7a3a, 0xa86200, 0x1f5fc0, 0x8a3ab9, 0x0c7a70, 0xc9ced3,
		0x5a636b, 0xdd4640, 0x2a9449, 0xbd7a10, 0x3676dc, 0xa154d0, 0x149488, 0xffffff,
	}
	onDark = [16]uint32{
		0x212529, 0xe5695f, 0x5bbd77, 0xdca040, 0x5f9ced, 0xbd85e6, 0x3cc5b4, 0xc9ced3,
		0x767f88, 0xf58a83, 0x93d19a, 0xf0c674, 0x82b6f7, 0xcf9cf2, 0x62d6c7, 0xffffff,
	}
)

func currentPalette() palette {
	p := palette{ink: solid(theme.Ink.Value()), paper: solid(theme.Page.Value()), cursor: solid(theme.Accent.Value())}
	p.selected = mix(p.paper, p.cursor, 0.3)
	named := onLight
	if luminance(p.paper) < luminance(p.ink) {
		named = onDark
	}
	for i, rgb := range named {
		p.named[i] = color.RGBA{R: uint8(rgb >> 16), G: uint8(rgb >> 8), B: uint8(rgb), A: 0xff}
	}
	return p
}

// resolve returns a program's colour, or the default for none.
func (p *palette) resolve(given color.Color, otherwise color.RGBA) color.RGBA {
	switch given := given.(type) {
	case nil:
		return otherwise
	case ansi.BasicColor:
		return p.named[given%16]
	case ansi.IndexedColor:
		if int(given) < len(p.named) {
			return p.named[given]
		}
	}
	return solid(given)
}

func solid(c color.Color) color.RGBA {
	r, g, b, _ := c.RGBA()
	return color.RGBA{R: uint8(r >> 8), G: uint8(g >> 8), B: uint8(b >> 8), A: 0xff}
}

// mix goes that share of the way from one colour to another.
func mix(from, to color.RGBA, share float64) color.RGBA {
	between := func(a, b uint8) uint8 { return uint8(math.Round(float64(a) + share*(float64(b)-float64(a)))) }
	return color.RGBA{R: between(from.R, to.R), G: between(from.G, to.G), B: between(from.B, to.B), A: 0xff}
}

// luminance is close to that of the accessibility guidelines, from 0 to 1.
func luminance(c color.RGBA) float64 {
	light := func(value uint8) float64 { return float64(value) * float64(value) / (255 * 255) }
	return 0.2126*light(c.R) + 0.7152*light(c.G) + 0.0722*light(c.B)
}

func contrast(a, b color.RGBA) float64 {
	const flare = 0.05
	one, other := luminance(a)+flare, luminance(b)+flare
	return max(one, other) / min(one, other)
}

// readable darkens or lightens ink as far as it takes to be read on paper.
func readable(ink, paper color.RGBA) color.RGBA {
	towards, black := color.RGBA{R: 0xff, G: 0xff, B: 0xff, A: 0xff}, color.RGBA{A: 0xff}
	if contrast(black, paper) > contrast(towards, paper) {
		towards = black
	}
	changed := ink
	for share := 0.1; contrast(changed, paper) < leastContrast && share < 1; share += 0.1 {
		changed = mix(ink, towards, share)
	}
	return changed
}
