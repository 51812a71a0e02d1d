// Package extras draws what goes with a message: thumbnails, file chips and review comments.
package extras

import (
	"image"

	"kaiwu/app/markdown"
	"kaiwu/app/text"
	"kaiwu/app/theme"
	"kaiwu/app/ui"
	"kaiwu/assets/icons"
	"kaiwu/engine/api"
)

const (
	thumbnailWidth, thumbnailHeight float32 = 128, 64
	inset, gap                      float32 = 3, 6
	chipHeight, widestChip          float32 = 30, 240
	widestCard                      float32 = 460
	snippetLines, snippetBytes              = 4, 400
)

// Painter sets extras on sheets.
type Painter struct {
	Screen *ui.Screen
	Photos *markdown.Photos
	Align  text.Align
	// OnComment, if set, goes to a comment's line.
	OnComment func(api.Comment)
	// OnRemove, if set, gives each attachment a button that takes it away.
	OnRemove func(api.Attachment)
}

// Set lays extras out, each part with a gap below it, and returns where they end. There may be none.
func (p Painter) Set(sheet *text.Sheet, x, y, width float32, extras *api.Extras) float32 {
	if extras == nil {
		return y
	}
	for rest := extras.Attachments; len(rest) > 0; {
		var used, height float32
		var line []text.Rect
		for _, attachment := range rest {
			at := p.size(attachment)
			if at.X = used; used > 0 && used+at.W > width {
				break
			}
			line, used, height = append(line, at), used+at.W+gap, max(height, at.H)
		}
		for i, at := range line {
			at.X, at.Y = at.X+x+(width-used+gap)*float32(p.Align), y+height-at.H
			p.attachment(sheet, at, rest[i])
		}
		rest, y = rest[len(line):], y+height+gap
	}
	if card := min(width, widestCard); len(extras.Comments) > 0 {
		y = p.comments(sheet, x+(width-card)*float32(p.Align), y, card, extras.Comments) + gap
	}
	return y
}

func name(attachment api.Attachment) text.Span { return text.Caption.In(theme.Ink).Of(attachment.Name) }

func (p Painter) buttonRoom() float32 {
	if p.OnRemove == nil {
		return 0
	}
	return text.CopySize
}

// thumbnail has no picture for a file that is shown by its name.
func (p Painter) thumbnail(attachment api.Attachment) (picture image.Image, width, height float32) {
	if attachment.Image == "" {
		return nil, 0, 0
	}
	return p.Photos.Thumbnail(attachment.Path, thumbnailWidth, thumbnailHeight)
}

func (p Painter) size(attachment api.Attachment) text.Rect {
	if picture, width, height := p.thumbnail(attachment); picture != nil {
		return text.Rect{W: width + 2*inset + p.buttonRoom(), H: max(height+2*inset, chipHeight)}
	}
	return text.Rect{W: min(text.Width(name(attachment))+ui.IconIndent+2*theme.Gap+1, widestChip) + p.buttonRoom(), H: chipHeight}
}

func (p Painter) attachment(sheet *text.Sheet, at text.Rect, attachment api.Attachment) {
	sheet.Box(text.Box{Rect: at, Fill: theme.Sunken, Stroke: theme.Border, Radius: theme.Radius})
	if at.W -= p.buttonRoom(); p.OnRemove != nil {
		button := text.Rect{X: at.X + at.W - inset, Y: at.Y + inset, W: text.CopySize, H: text.CopySize}
		sheet.Spot(text.Spot{Rect: button, Icon: icons.Close, Tap: func() { p.OnRemove(attachment) }})
	}
	if picture, width, height := p.thumbnail(attachment); picture != nil {
		sheet.Photo(text.Rect{X: at.X + inset, Y: at.Y + (at.H-height)/2, W: width, H: height}, picture)
		return
	}
	icon := icons.File
	if attachment.Image != "" {
		icon = icons.Image
	}
	sheet.Icon(text.Rect{X: at.X + theme.Gap, Y: at.Y, W: theme.IconSize, H: at.H}, icon, theme.Muted)
	sheet.Line(text.Rect{X: at.X + theme.Gap + ui.IconIndent, Y: at.Y, W: at.W - ui.IconIndent - 2*theme.Gap, H: at.H}, text.Left, name(attachment))
}

func (p Painter) comments(sheet *text.Sheet, x, y, width float32, comments []api.Comment) float32 {
	card := sheet.Box(text.Box{Rect: text.Rect{X: x, Y: y, W: width}, Fill: theme.Raised, Stroke: theme.Border, Radius: theme.CardRadius})
	heading := text.Style{Size: theme.Control, Bold: true}.Of(p.Screen.SayWith("review_comments", api.Args{Count: len(comments)}))
	y = sheet.Paragraph(x+theme.Pad, y+theme.Gap, width-2*theme.Pad, text.Left, heading) + theme.Gap
	for _, comment := range comments {
		top := y
		sheet.Box(text.Box{Rect: text.Rect{X: x, Y: y, W: width, H: 1}, Fill: theme.Border})
		y = Comment(sheet, x+theme.Pad, y+theme.Gap, width-2*theme.Pad, comment) + theme.Gap
		if p.OnComment != nil {
			sheet.Spot(text.Spot{Rect: text.Rect{X: x + 3, Y: top + 3, W: width - 6, H: y - top - 6}, Tap: func() { p.OnComment(comment) }})
		}
	}
	card.H = y - card.Y
	return y
}

// Comment sets a comment under its place and its lines, and returns where it ends.
func Comment(sheet *text.Sheet, x, y, width float32, comment api.Comment) float32 {
	snippet, _ := text.Head(comment.Snippet, snippetLines, snippetBytes)
	y = sheet.Paragraph(x, y, width, text.Left, text.Caption.In(theme.Accent).Of(comment.Place()))
	y = sheet.Paragraph(x, y, width, text.Left, text.Style{Size: theme.Small, Mono: true, Color: theme.Muted}.Of(snippet))
	return sheet.Paragraph(x, y+2, width, text.Left, text.Body.Of(comment.Text))
}

var severityColors = map[string]theme.Color{"high": theme.Danger, "medium": theme.Warning, "low": theme.Muted}

// Severity is the label before a finding's place. One that we do not know keeps the reviewer's word for it.
func Severity(screen *ui.Screen, level string) text.Span {
	style := text.Style{Size: theme.Small, Bold: true, Color: theme.Muted}
	if color, known := severityColors[level]; known {
		style.Color, level = color, screen.Say("severity."+level)
	}
	return style.Of(level + "  ")
}
