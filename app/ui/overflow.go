package ui

import (
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"kaiwu/app/text"
	"kaiwu/app/theme"
)

// Overflow is as high as its content, which scrolls when there is less room.
type Overflow struct {
	*fyne.Container
	content fyne.CanvasObject
	scroll  *container.Scroll
	height  float32
	focused fyne.CanvasObject // the last control that it scrolled to
}

// NewOverflow returns an Overflow. Its Container goes into the window.
func NewOverflow(content fyne.CanvasObject) *Overflow {
	o := &Overflow{content: content}
	o.scroll = container.NewVScroll(container.New(overflowContent{o}, content))
	o.Container = Arrange(func(_ []fyne.CanvasObject, size fyne.Size, place Place) float32 {
		o.height = HeightFor(content, size.Width)
		place(o.scroll, text.Rect{W: size.Width, H: size.Height})
		return o.height
	}, o.scroll)
	return o
}

// ScrollToTop shows the start of the content.
func (o *Overflow) ScrollToTop() { o.scroll.ScrollToTop() }

type overflowContent struct{ *Overflow }

func (c overflowContent) MinSize([]fyne.CanvasObject) fyne.Size { return fyne.NewSize(0, c.height) }

func (c overflowContent) Layout(_ []fyne.CanvasObject, size fyne.Size) { c.content.Resize(size) }

// reveal scrolls a control that has just got the focus into sight, and tells the areas around it.
func reveal(control fyne.CanvasObject) {
	text.Use(control)
	canvas := canvasOf(control)
	if canvas == nil {
		return
	}
	root := canvas.Content()
	if dialog, open := canvas.Overlays().Top().(*Dialog); open {
		root = dialog.content
	}
	revealWithin(root, control)
}

// revealWithin returns how far below the top of object the control then is.
func revealWithin(object, control fyne.CanvasObject) (y float32, found bool) {
	var children []fyne.CanvasObject
	switch object := object.(type) {
	case *fyne.Container:
		children = object.Objects
	case *container.Scroll:
		children = []fyne.CanvasObject{object.Content}
	}
	if slices.Contains(children, control) {
		y, found = control.Position().Y, true
	}
	for i := 0; i < len(children) && !found; i++ {
		y, found = revealWithin(children[i], control)
		y += children[i].Position().Y
	}
	if box, ok := object.(*fyne.Container); ok && found {
		if overflow, ok := box.Layout.(overflowContent); ok {
			overflow.scrollTo(control, y)
		}
	}
	return y, found
}

func (o *Overflow) scrollTo(control fyne.CanvasObject, y float32) {
	room := o.scroll.Size().Height
	// A control also gets the focus back with its window. The page must then stay put under the click.
	if control == o.focused || room <= 0 {
		return
	}
	o.focused = control
	offset := min(max(o.scroll.Offset.Y, y+control.Size().Height+theme.Margin-room), y-theme.Margin)
	o.scroll.ScrollToOffset(fyne.NewPos(0, max(min(offset, o.height-room), 0)))
}
