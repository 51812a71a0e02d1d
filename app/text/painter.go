package text

import (
	"image"
	"image/color"
	"math"
	"net/url"
	"runtime"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"

	"kaiwu/app/theme"
	"kaiwu/assets/icons"
)

// pool hands out the objects of the last frame again before it makes new ones.
type pool[T any] struct {
	all  []*T
	used int
}

func (p *pool[T]) next() *T {
	if p.used == len(p.all) {
		p.all = append(p.all, new(T))
	}
	p.used++
	return p.all[p.used-1]
}

type tintedIcon struct {
	name   icons.Icon
	color  color.NRGBA
	pixels int
}

var drawnIcons = map[tintedIcon]image.Image{}

// painter turns sheets into canvas objects, in the order they are to be drawn.
type painter struct {
	objects []fyne.CanvasObject
	boxes   pool[canvas.Rectangle]
	texts   pool[canvas.Text]
	// A raster keeps its icon, because Fyne keeps its texture.
	images map[tintedIcon]*pool[canvas.Raster]
	// So does a photo, from one frame to the next.
	photos, lastPhotos map[photo]*canvas.Image
	// links are those of the last sheet drawn, in its own coordinates.
	links []*Spot
}

func (p *painter) begin() {
	p.objects, p.boxes.used, p.texts.used = p.objects[:0], 0, 0
	p.photos, p.lastPhotos = nil, p.photos
	for _, images := range p.images {
		images.used = 0
	}
}

// draw paints what shows of a sheet whose top is at y in a view of this height.
// Over the boxes and under the text goes highlight, if there is one.
func (p *painter) draw(sheet *Sheet, y, height float32, highlight *Spot, marks []Mark) {
	p.links = nil
	shows := func(r Rect) bool { return y+r.Y < height && y+r.Y+r.H > 0 }
	for _, box := range sheet.boxes {
		if shows(box.Rect) {
			const overhang = 2 * theme.CardRadius // keeps the corners of a cut box out of sight
			top, bottom := max(y+box.Y, -overhang), min(y+box.Y+box.H, height+overhang)
			p.box(Box{Rect{box.X, top, box.W, bottom - top}, box.Fill, box.Stroke, box.Radius})
		}
	}
	if highlight != nil && !highlight.link && !highlight.Chosen {
		p.box(Box{Rect: Rect{highlight.X, y + highlight.Y, highlight.W, highlight.H}, Fill: theme.Hover, Radius: theme.Radius})
	}
	for _, line := range sheet.lines {
		if shows(line.Rect) {
			p.line(line, y, marks)
		}
	}
	for _, photo := range sheet.photos {
		if shows(photo.Rect) {
			p.photo(photo, y)
		}
	}
	for _, icon := range sheet.icons {
		if shows(icon.Rect) {
			icon.Y += y
			p.icon(icon)
		}
	}
}

func (p *painter) place(object fyne.CanvasObject, at Rect) {
	round := func(v float32) float32 { return float32(math.Round(float64(v))) }
	object.Move(fyne.NewPos(round(at.X), round(at.Y)))
	object.Resize(fyne.NewSize(at.W, at.H))
	p.objects = append(p.objects, object)
}

func (p *painter) box(box Box) *canvas.Rectangle {
	rectangle := p.boxes.next()
	rectangle.FillColor, rectangle.CornerRadius = box.Fill.Value(), box.Radius
	rectangle.StrokeColor, rectangle.StrokeWidth = box.Stroke.Value(), 0
	if box.Stroke != theme.None {
		rectangle.StrokeWidth = 1
	}
	if box.Fill == theme.None && box.Stroke != theme.None { // Fyne 2.7 blends an outline with its fill, and transparent black darkens it
		unseen := box.Stroke.Value()
		unseen.A = 1
		rectangle.FillColor = unseen
	}
	p.place(rectangle, box.Rect)
	return rectangle
}

func (p *painter) line(line line, top float32, marks []Mark) {
	x, under := line.left(), len(p.objects)
	underlay := func(box Box) {
		rectangle := p.box(box)
		p.objects = slices.Insert(p.objects[:len(p.objects)-1], under, fyne.CanvasObject(rectangle))
		under++
	}
	middle := top + line.Y + line.H/2
	baseline := float32(math.Round(float64(middle + line.size*0.36))) // centres the capitals
	for _, span := range line.spans {
		if span.Color == theme.None {
			span.Color = theme.Ink
		}
		left := x
		span.Text = untab(span.Text)
		x = p.span(span, x+span.padding(), baseline) + span.padding()
		if span.Chip {
			underlay(Box{Rect: Rect{left, middle - 9, x - left, 19}, Fill: theme.Hover, Radius: theme.Tight})
		}
		if span.Strike {
			p.box(Box{Rect: Rect{left, middle + 1, x - left, 1}, Fill: span.Color})
		}
		if span.Link != "" {
			p.links = append(p.links, &Spot{Rect: Rect{left, line.Y, x - left, line.H}, link: true, Tap: func() { openLink(span.Link) }})
		}
	}
	for _, mark := range marks {
		if from, to := max(mark.From, line.start), min(mark.To, line.end); from < to {
			left := line.edge(from)
			underlay(Box{Rect: Rect{left, top + line.Y, line.edge(to) - left, line.H}, Fill: mark.Tint})
		}
	}
}

func (p *painter) photo(shown photo, top float32) {
	picture := p.lastPhotos[shown]
	if delete(p.lastPhotos, shown); picture == nil { // two rows may show the same
		picture = canvas.NewImageFromImage(shown.image)
	}
	if p.photos == nil {
		p.photos = map[photo]*canvas.Image{}
	}
	p.photos[shown] = picture
	p.place(picture, Rect{shown.X, top + shown.Y, shown.W, shown.H})
}

// span draws text and returns where it ends. Fyne 2.7 takes a text's baseline from the font of its first
// character but its height from the theme's. Text that starts in Chinese therefore sits low, and in
// the monospace face loses its feet; so such a start is drawn by itself.
func (p *painter) span(span Span, x, baseline float32) float32 {
	isChinese := func(r rune) bool { return r >= '\u2e80' && r <= '\uffef' }
	rest := strings.TrimLeft(span.Text, " ")
	if after := strings.TrimLeftFunc(rest, isChinese); after != rest {
		if indent := span.Text[:len(span.Text)-len(rest)]; indent != "" {
			x = p.run(span.Of(indent), x, baseline)
		}
		start, lift := span.Of(rest[:len(rest)-len(after)]), float32(0)
		if start.Mono = false; runtime.GOOS == "linux" {
			lift = 1 // Noto Sans CJK is taller than the Chinese fonts of other systems
		}
		if x = p.run(start, x, baseline-lift); span.Bold {
			p.thicken()
		}
		if span.Text = after; after != "" {
			return p.span(span, x, baseline)
		}
		return x
	}
	if at := strings.IndexFunc(span.Text, isChinese); at > 0 && span.Bold {
		return p.span(span.Of(span.Text[at:]), p.run(span.Of(span.Text[:at]), x, baseline), baseline)
	}
	return p.run(span, x, baseline)
}

// thicken draws the last run once more, a hair to the right. Fyne 2.7 takes the regular Chinese face for bold text too.
func (p *painter) thicken() {
	last := p.texts.all[p.texts.used-1]
	again := p.texts.next()
	again.Text, again.TextSize, again.TextStyle, again.Color = last.Text, last.TextSize, last.TextStyle, last.Color
	again.Move(last.Position().AddXY(0.4, 0))
	again.Resize(last.Size())
	p.objects = append(p.objects, again)
}

func (p *painter) run(span Span, x, baseline float32) float32 {
	face := span.face()
	size, ascent := fyne.CurrentApp().Driver().RenderedTextSize(span.Text, face.size, face.style, nil)
	text := p.texts.next()
	text.Text, text.TextSize, text.TextStyle, text.Color = span.Text, face.size, face.style, span.Color.Value()
	p.place(text, Rect{x, baseline - float32(math.Ceil(float64(ascent))), size.Width, size.Height})
	return x + size.Width
}

func (p *painter) icon(icon icon) {
	key := tintedIcon{name: icon.name, color: icon.color.Value()}
	if p.images == nil {
		p.images = map[tintedIcon]*pool[canvas.Raster]{}
	}
	if p.images[key] == nil {
		p.images[key] = &pool[canvas.Raster]{}
	}
	raster := p.images[key].next()
	raster.Generator = key.draw
	p.place(raster, icon.Rect)
}

func (t tintedIcon) draw(pixels, _ int) image.Image {
	if t.pixels = pixels; drawnIcons[t] == nil {
		drawnIcons[t] = t.name.Draw(pixels, t.color)
	}
	return drawnIcons[t]
}

// Opens reports whether address is a link that a click may open.
func Opens(address string) bool {
	parsed, err := url.Parse(address)
	return err == nil && slices.Contains([]string{"http", "https", "mailto"}, parsed.Scheme)
}

func openLink(address string) {
	if parsed, _ := url.Parse(address); Opens(address) {
		if err := fyne.CurrentApp().OpenURL(parsed); err != nil {
			fyne.LogError("open a link", err)
		}
	}
}

// renderer is the fyne.WidgetRenderer of a widget that paints sheets.
type renderer struct {
	widget  fyne.CanvasObject
	painter *painter
	paint   func()
}

func (r renderer) Layout(fyne.Size)             { r.paint() }
func (r renderer) MinSize() fyne.Size           { return fyne.Size{} }
func (r renderer) Objects() []fyne.CanvasObject { return r.painter.objects }
func (r renderer) Destroy()                     {}

func (r renderer) Refresh() {
	r.paint()
	canvas.Refresh(r.widget)
}
