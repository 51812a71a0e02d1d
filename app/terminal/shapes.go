package terminal

import (
	"image"
	"image/color"
	"image/draw"
	"math"
	"strings"
)

// Lines and blocks are drawn here and not taken from a font, so that they meet their neighbours at every size.
// So are a few of Claude's signs, which common fonts lack or have only as emoji.

// lines has each character with the weights of its arms: up, right, down and left.
const lines = `
	─0101 ━0202 │1010 ┃2020 ┌0110 ┍0210 ┎0120 ┏0220 ┐0011 ┑0012 ┒0021 ┓0022 └1100 ┕1200 ┖2100 ┗2200
	┘1001 ┙1002 ┚2001 ┛2002 ├1110 ┝1210 ┞2110 ┟1120 ┠2120 ┡2210 ┢1220 ┣2220 ┤1011 ┥1012 ┦2011 ┧1021
	┨2021 ┩2012 ┪1022 ┫2022 ┬0111 ┭0112 ┮0211 ┯0212 ┰0121 ┱0122 ┲0221 ┳0222 ┴1101 ┵1102 ┶1201 ┷1202
	┸2101 ┹2102 ┺2201 ┻2202 ┼1111 ┽1112 ┾1211 ┿1212 ╀2111 ╁1121 ╂2121 ╃2112 ╄2211 ╅1122 ╆1221 ╇2212
	╈1222 ╉2122 ╊2221 ╋2222 ═0303 ║3030 ╒0310 ╓0130 ╔0330 ╕0013 ╖0031 ╗0033 ╘1300 ╙3100 ╚3300 ╛1003
	╜3001 ╝3003 ╞1310 ╟3130 ╠3330 ╡1013 ╢3031 ╣3033 ╤0313 ╥0131 ╦0333 ╧1303 ╨3101 ╩3303 ╪1313 ╫3131
	╬3333 ╭0110 ╮0011 ╯1001 ╰1100 ╴0001 ╵1000 ╶0100 ╷0010 ╸0002 ╹2000 ╺0200 ╻0020 ╼0201 ╽1020 ╾0102
	╿2010`

// The weights of an arm.
const (
	noArm = '0' + iota
	lightArm
	heavyArm
	doubleArm
)

// dashed has the light and heavy dashed lines, each with the solid one that it is cut from and the number of dashes.
var dashed = map[rune]struct {
	solid  rune
	dashes int
}{
	'╌': {'─', 2}, '╍': {'━', 2}, '╎': {'│', 2}, '╏': {'┃', 2}, '┄': {'─', 3}, '┅': {'━', 3},
	'┆': {'│', 3}, '┇': {'┃', 3}, '┈': {'─', 4}, '┉': {'━', 4}, '┊': {'│', 4}, '┋': {'┃', 4},
}

// stencil is the mask of one cell.
type stencil struct {
	*image.Alpha
	cell   image.Point
	stroke int
}

// drawShape returns the mask of a character that is drawn here, or nil.
func drawShape(character rune, cell image.Point, stroke int) *image.Alpha {
	if character < '⎿' {
		return nil
	}
	s := stencil{image.NewAlpha(image.Rectangle{Max: cell}), cell, stroke}
	if s.line(character) || s.block(character) || s.sign(character) {
		return s.Alpha
	}
	return nil
}

func (s stencil) set(area image.Rectangle, cover uint8) {
	draw.Draw(s.Alpha, area, image.NewUniform(color.Alpha{A: cover}), image.Point{}, draw.Src)
}

// trace covers each pixel by how much of it is inside a figure.
func (s stencil) trace(inside func(x, y float64) bool) {
	const samples = 4
	for y := range s.cell.Y {
		for x := range s.cell.X {
			covered := 0
			for i := range samples * samples {
				if inside(float64(x)+(float64(i%samples)+0.5)/samples, float64(y)+(float64(i/samples)+0.5)/samples) {
					covered++
				}
			}
			s.SetAlpha(x, y, color.Alpha{A: uint8(covered * 0xff / (samples * samples))})
		}
	}
}

// crossing is where two lines of this width meet in the middle of the cell.
func (s stencil) crossing(width int) image.Rectangle {
	corner := s.cell.Sub(image.Pt(width, width)).Div(2)
	return image.Rectangle{Min: corner, Max: corner.Add(image.Pt(width, width))}
}

func (s stencil) line(character rune) bool {
	if cut, ok := dashed[character]; ok {
		s.line(cut.solid)
		for dash := 1; dash <= cut.dashes; dash++ {
			gap := s.cell.Mul(dash).Div(cut.dashes)
			if cut.solid == '─' || cut.solid == '━' {
				s.set(image.Rect(gap.X-s.stroke, 0, gap.X, s.cell.Y), 0)
			} else {
				s.set(image.Rect(0, gap.Y-2*s.stroke, s.cell.X, gap.Y), 0)
			}
		}
		return true
	}
	_, arms, found := strings.Cut(lines, string(character))
	switch {
	case !found:
	case '╭' <= character && character <= '╰':
		s.arc(arms[1] != noArm, arms[2] != noArm)
	default:
		// A double line is a wide one with its middle taken out. Other arms go over that.
		s.arms(arms, doubleArm, 3*s.stroke, 0xff)
		s.arms(arms, doubleArm, s.stroke, 0)
		s.arms(arms, heavyArm, 2*s.stroke, 0xff)
		s.arms(arms, lightArm, s.stroke, 0xff)
	}
	return found
}

func (s stencil) arms(arms string, weight byte, width int, cover uint8) {
	middle := s.crossing(width)
	for i, arm := range []image.Rectangle{
		image.Rect(middle.Min.X, 0, middle.Max.X, middle.Max.Y), image.Rect(middle.Min.X, middle.Min.Y, s.cell.X, middle.Max.Y),
		image.Rect(middle.Min.X, middle.Min.Y, middle.Max.X, s.cell.Y), image.Rect(0, middle.Min.Y, middle.Max.X, middle.Max.Y),
	} {
		if arms[i] == weight {
			s.set(arm, cover)
		}
	}
}

// arc is a round corner.
func (s stencil) arc(toRight, toBottom bool) {
	half := float64(s.stroke) / 2
	middle := s.crossing(s.stroke).Min
	radius := float64(middle.X)
	s.trace(func(x, y float64) bool {
		x, y = x-float64(middle.X)-half, y-float64(middle.Y)-half
		if !toRight {
			x = -x
		}
		if !toBottom {
			y = -y
		}
		return math.Abs(math.Hypot(min(x-radius, 0), min(y-radius, 0))-radius) < half
	})
}

func (s stencil) block(character rune) bool {
	eighths := func(left, top, right, bottom int) {
		s.set(image.Rect((s.cell.X*left+4)/8, (s.cell.Y*top+4)/8, (s.cell.X*right+4)/8, (s.cell.Y*bottom+4)/8), 0xff)
	}
	switch {
	case character == '▀':
		eighths(0, 0, 8, 4)
	case '▁' <= character && character <= '█':
		eighths(0, int('█'-character), 8, 8)
	case '▉' <= character && character <= '▏':
		eighths(0, 0, 8-int(character-'█'), 8)
	case character == '▐':
		eighths(4, 0, 8, 8)
	case '░' <= character && character <= '▓':
		s.set(s.Rect, uint8(64*(character-'░'+1)))
	case character == '▔':
		eighths(0, 0, 8, 1)
	case character == '▕':
		eighths(7, 0, 8, 8)
	case '▖' <= character && character <= '▟':
		for i, having := range []string{"▘▙▚▛▜", "▛▜▝▞▟", "▖▙▛▞▟", "▗▙▚▜▟"} {
			if strings.ContainsRune(having, character) {
				eighths(i%2*4, i/2*4, i%2*4+4, i/2*4+4)
			}
		}
	default:
		return false
	}
	return true
}

func (s stencil) sign(character rune) bool {
	width, height := float64(s.cell.X), float64(s.cell.Y)
	// centred draws a figure that reaches from -1 to 1 across the cell.
	centred := func(inside func(x, y float64) bool) {
		s.trace(func(x, y float64) bool { return inside(2*x/width-1, 2*(y-height/2)/width) })
	}
	switch {
	case character == '⎿':
		left, bottom := s.crossing(s.stroke).Min.X, s.cell.Y*3/4
		s.set(image.Rect(left, 0, left+s.stroke, bottom), 0xff)
		s.set(image.Rect(left, bottom-s.stroke, s.cell.X, bottom), 0xff)
	case character == '⏺':
		centred(func(x, y float64) bool { return math.Hypot(x, y) < 0.95 })
	case character == '⏵':
		centred(func(x, y float64) bool { return x > -0.75 && math.Abs(y) < (0.85-x)*0.6 })
	case character == '⏸':
		centred(func(x, y float64) bool { return math.Abs(math.Abs(x)-0.5) < 0.25 && math.Abs(y) < 1 })
	case '⠀' <= character && character <= '⣿': // Braille, which spinners and graphs are made of
		bits := [4][2]int{{0, 3}, {1, 4}, {2, 5}, {6, 7}}
		s.trace(func(x, y float64) bool {
			column, row := int(2*x/width), int(4*y/height)
			away := math.Hypot(x-(float64(column)+0.5)*width/2, y-(float64(row)+0.5)*height/4)
			return character>>bits[row][column]&1 != 0 && away < width/6
		})
	default:
		return false
	}
	return true
}
