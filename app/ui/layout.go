package ui

import (
	"slices"

	"fyne.io/fyne/v2"

	"kaiwu/app/text"
	"kaiwu/app/theme"
)

// Fyne's layouts know only a minimum size, but the height of wrapped text depends on its width.
// The layouts here ask each object for its height at the width that it will get.

// HeightFor returns the height that object needs at this width.
func HeightFor(object fyne.CanvasObject, width float32) float32 {
	switch object := object.(type) {
	case interface{ HeightFor(float32) float32 }:
		return object.HeightFor(width)
	case *fyne.Container:
		if arrange, ok := object.Layout.(arrangement); ok {
			return arrange(visible(object.Objects), fyne.NewSize(width, 0), func(fyne.CanvasObject, text.Rect) {})
		}
	}
	return object.MinSize().Height
}

// Place puts an object somewhere.
type Place func(object fyne.CanvasObject, at text.Rect)

// arrangement places the visible objects and returns the height they need. It is also run, with
// no height and a Place that does nothing, only to learn that height.
type arrangement func(objects []fyne.CanvasObject, size fyne.Size, place Place) (height float32)

// Arrange returns a container with a layout of its own.
func Arrange(arrange func(objects []fyne.CanvasObject, size fyne.Size, place Place) float32, objects ...fyne.CanvasObject) *fyne.Container {
	return &fyne.Container{Layout: arrangement(arrange), Objects: objects}
}

func (a arrangement) Layout(objects []fyne.CanvasObject, size fyne.Size) {
	if size.Width <= 0 {
		return
	}
	a(visible(objects), size, func(object fyne.CanvasObject, at text.Rect) {
		object.Move(fyne.NewPos(float32(int(at.X)), float32(int(at.Y))))
		object.Resize(fyne.NewSize(at.W, at.H))
	})
}

func (arrangement) MinSize([]fyne.CanvasObject) fyne.Size { return fyne.Size{} }

func visible(objects []fyne.CanvasObject) []fyne.CanvasObject {
	return slices.DeleteFunc(slices.Clone(objects), func(object fyne.CanvasObject) bool { return !object.Visible() })
}

// Column stacks objects at full width.
func Column(gap float32, objects ...fyne.CanvasObject) *fyne.Container {
	return Arrange(func(objects []fyne.CanvasObject, size fyne.Size, place Place) (y float32) {
		for _, object := range objects {
			height := HeightFor(object, size.Width)
			if place(object, text.Rect{Y: y, W: size.Width, H: height}); height > 0 {
				y += height + gap
			}
		}
		return max(y-gap, 0)
	}, objects...)
}

// Row centres objects on one line. Each has its own width but grows, which takes the rest.
func Row(grows fyne.CanvasObject, objects ...fyne.CanvasObject) *fyne.Container {
	return Arrange(func(objects []fyne.CanvasObject, size fyne.Size, place Place) (height float32) {
		rest := size.Width
		for _, object := range objects {
			if object != grows {
				rest -= object.MinSize().Width + theme.Gap
			}
		}
		cells := make([]text.Rect, len(objects))
		for i, object := range objects {
			if cells[i].W = object.MinSize().Width; object == grows {
				cells[i].W = max(rest, 1)
			}
			cells[i].H = HeightFor(object, cells[i].W)
			height = max(height, cells[i].H)
		}
		var x float32
		for i, cell := range cells {
			cell.X, cell.Y = x, (height-cell.H)/2
			place(objects[i], cell)
			x += cell.W + theme.Gap
		}
		return height
	}, objects...)
}

// Flow sets objects side by side, and starts a new line when one is full.
func Flow(gap float32, align text.Align, objects ...fyne.CanvasObject) *fyne.Container {
	return Arrange(func(objects []fyne.CanvasObject, size fyne.Size, place Place) (y float32) {
		for len(objects) > 0 {
			var line []text.Rect
			var x, height float32
			for _, object := range objects {
				own := object.MinSize()
				if x > 0 && x+own.Width > size.Width {
					break
				}
				line = append(line, text.Rect{X: x, Y: y, W: min(own.Width, size.Width), H: own.Height})
				x, height = x+min(own.Width, size.Width)+gap, max(height, own.Height)
			}
			for i, cell := range line {
				cell.X += (size.Width - x + gap) * float32(align)
				place(objects[i], cell)
			}
			objects, y = objects[len(line):], y+height+gap
		}
		return max(y-gap, 0)
	}, objects...)
}

// Panel puts content in a box that fills the panel, with padding at the sides and at the top and bottom.
func Panel(look *text.Box, padX, padY float32, content fyne.CanvasObject) *fyne.Container {
	back := Fill(look)
	return Arrange(func(_ []fyne.CanvasObject, size fyne.Size, place Place) float32 {
		inner := size.Width - 2*padX
		height := HeightFor(content, inner)
		place(back, text.Rect{W: size.Width, H: size.Height})
		place(content, text.Rect{X: padX, Y: padY, W: inner, H: height})
		return height + 2*padY
	}, back, content)
}

// Fill returns a box that takes whatever size it is given.
func Fill(look *text.Box) *text.Figure {
	return text.NewFigure(func(sheet *text.Sheet, size fyne.Size) {
		sheet.Box(*look).Rect = text.Rect{W: size.Width, H: size.Height}
	})
}
