package text

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"
)

// Figure is a widget that shows one whole sheet. Other widgets embed it and call Extend.
type Figure struct {
	widget.BaseWidget
	self    fyne.Widget
	draw    func(sheet *Sheet, size fyne.Size)
	painter painter
}

// NewFigure returns a widget that draw fills in whenever it is resized or refreshed.
func NewFigure(draw func(sheet *Sheet, size fyne.Size)) *Figure {
	f := &Figure{}
	f.Extend(f, draw)
	return f
}

// Extend makes the figure the base of self.
func (f *Figure) Extend(self fyne.Widget, draw func(sheet *Sheet, size fyne.Size)) {
	f.self, f.draw = self, draw
	f.ExtendBaseWidget(self)
}

// HeightFor returns the Height that draw gives its sheet at this width.
func (f *Figure) HeightFor(width float32) float32 {
	var sheet Sheet
	f.draw(&sheet, fyne.NewSize(width, 0))
	return sheet.Height
}

// CreateRenderer implements fyne.Widget.
func (f *Figure) CreateRenderer() fyne.WidgetRenderer {
	paint := func() {
		f.painter.begin()
		if size := f.Size(); size.Width > 0 {
			var sheet Sheet
			f.draw(&sheet, size)
			f.painter.draw(&sheet, 0, size.Height, nil, nil)
		}
	}
	paint() // Fyne drops the renderer of a widget that stays hidden, and does not lay out the next one
	return renderer{f.self, &f.painter, paint}
}

// Self returns the widget that the figure is the base of.
func (f *Figure) Self() fyne.Widget { return f.self }
