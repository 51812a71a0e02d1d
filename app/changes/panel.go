package changes

import (
	"fmt"
	"path"
	"slices"

	"fyne.io/fyne/v2"

	"kaiwu/app/extras"
	"kaiwu/app/text"
	"kaiwu/app/theme"
	"kaiwu/app/ui"
	"kaiwu/assets/icons"
	"kaiwu/engine/api"
)

const (
	rowHeight, barHeight float32 = 28, 48
	// A comment or finding shows this much of itself in the panel.
	glimpsedLines, glimpsedBytes = 3, 200
)

var (
	statusLetters = map[api.FileStatus]string{api.FileAdded: "A", api.FileModified: "M", api.FileDeleted: "D", api.FileRenamed: "R"}
	statusColors  = map[api.FileStatus]theme.Color{api.FileAdded: theme.Success, api.FileModified: theme.Warning, api.FileDeleted: theme.Danger, api.FileRenamed: theme.Function}
	heading       = text.Style{Size: theme.Control, Bold: true}
)

// Panel lists the changed files, the draft comments and the findings of reviews.
type Panel struct {
	*fyne.Container
	review *Review
	rows   *text.List
}

func newPanel(r *Review) *Panel {
	p := &Panel{review: r, rows: text.NewList()}
	back, edge := ui.Fill(&text.Box{Fill: theme.Sidebar}), ui.Fill(&text.Box{Fill: theme.Border})
	title := ui.Line(heading.Of(r.screen.Say("changes")))
	bar := ui.Row(title, title, ui.NewButton(ui.Quiet, r.screen.Say("refresh"), r.Reread).Compact())
	p.Container = ui.Arrange(func(_ []fyne.CanvasObject, size fyne.Size, place ui.Place) float32 {
		const top = theme.Pad + ui.SmallButtonHeight
		place(back, text.Rect{W: size.Width, H: size.Height})
		place(edge, text.Rect{W: 1, H: size.Height})
		place(bar, text.Rect{X: theme.Wide, Y: theme.Pad, W: size.Width - theme.Wide - theme.Gap, H: ui.SmallButtonHeight})
		place(p.rows.Scroller, text.Rect{Y: top, W: size.Width, H: size.Height - top})
		return size.Height
	}, back, edge, bar, p.rows.Scroller)
	return p
}

func (p *Panel) list() {
	r, screen := p.review, p.review.screen
	var rows []text.Row
	if findings := r.findings(); len(findings) > 0 {
		rows = append(rows, func(sheet *text.Sheet, width float32) {
			ui.Heading(screen.SayWith("findings", api.Args{Count: len(findings)}))(sheet, width)
			link(sheet, width-theme.Gap, theme.Gap, screen.Say("add_all"), func() { r.take(findings...) })
		})
		for _, found := range findings {
			rows = append(rows, p.remark(found.Comment, extras.Severity(screen, found.severity),
				text.Spot{Icon: icons.Plus, Tip: screen.Say("add_comment"), Tap: func() { r.take(found) }},
				text.Spot{Icon: icons.Close, Tip: screen.Say("dismiss"), Tap: func() { r.setAside(found) }}))
		}
	}
	if len(r.drafts) > 0 {
		rows = append(rows, ui.Heading(screen.Say("draft_comments")))
	}
	for _, draft := range r.drafts {
		label := text.Caption.In(theme.Warning).Of("")
		if draft.Outdated {
			label.Text = screen.Say("outdated") + "  "
		}
		rows = append(rows, p.remark(draft, label, text.Spot{Icon: icons.Close, Tip: screen.Say("discard"), Tap: func() { r.discard(draft) }}))
	}
	var area api.Area
	for _, file := range r.changes.Files {
		if file.Area != area {
			area = file.Area
			rows = append(rows, ui.Heading(screen.Say("area."+string(area))))
		}
		rows = append(rows, func(sheet *text.Sheet, width float32) { p.file(sheet, width, file) })
	}
	switch {
	case r.problem != nil:
		rows = append(rows, ui.Note(screen.Explain(r.problem)))
	case r.changes.Omitted > 0:
		rows = append(rows, ui.Note(screen.Words.Format("cli.changes.omitted", api.Args{Count: r.changes.Omitted})))
	case r.listed && len(r.changes.Files) == 0:
		rows = append(rows, ui.Note(screen.Say("no_changes")))
	}
	p.rows.Set(rows)
}

// link sets a word to click that ends at right, and returns where it starts.
func link(sheet *text.Sheet, right, y float32, label string, tap func()) float32 {
	span := text.Caption.In(theme.Accent).Of(label)
	at := text.Rect{Y: y, W: text.Width(span) + 2*theme.Gap, H: text.CopySize}
	at.X = right - at.W
	sheet.Spot(text.Spot{Rect: at, Tap: tap})
	sheet.Line(at, text.Center, span)
	return at.X
}

// remark is the row of a comment or a finding, with its buttons from right to left.
func (p *Panel) remark(comment api.Comment, label text.Span, buttons ...text.Spot) text.Row {
	return func(sheet *text.Sheet, width float32) {
		inner := width - theme.Wide - theme.Pad - text.CopySize
		words, whole := text.Head(comment.Text, glimpsedLines, glimpsedBytes)
		if !whole {
			words += "…"
		}
		sheet.Line(text.Rect{X: theme.Wide, Y: theme.Tight, W: inner - float32(len(buttons)-1)*text.CopySize, H: 18}, text.Left, label, text.Caption.In(theme.Accent).Of(path.Base(comment.Place())))
		sheet.Height = sheet.Paragraph(theme.Wide, theme.Tight+18, inner, text.Left, text.Style{Size: theme.Control}.Of(words)) + theme.Tight
		sheet.Spot(text.Spot{Rect: text.Rect{X: theme.Gap, W: inner + theme.Gap, H: sheet.Height}, Tap: func() { p.review.Jump(comment) }})
		for i, button := range buttons {
			button.Rect = text.Rect{X: theme.Wide + inner - float32(i)*text.CopySize, Y: 1, W: text.CopySize, H: text.CopySize}
			sheet.Spot(button)
		}
	}
}

func (p *Panel) file(sheet *text.Sheet, width float32, file api.FileChange) {
	diff, whole := p.review.Diff, text.Rect{X: theme.Gap, W: width - 2*theme.Gap, H: rowHeight}
	open := diff.Visible() && diff.file == file.ChangedFile
	if sheet.Height = rowHeight; open {
		sheet.Box(text.Box{Rect: whole, Fill: theme.Selected, Radius: theme.Radius})
	}
	sheet.Spot(text.Spot{Rect: whole, Chosen: open, Tap: func() { diff.open([]api.ChangedFile{file.ChangedFile}, nil) }})

	tally := []text.Span{text.Caption.In(theme.Success).Of(fmt.Sprintf("+%d", file.Added)), text.Caption.In(theme.Danger).Of(fmt.Sprintf(" −%d", file.Removed))}
	tally = slices.DeleteFunc(tally, func(span text.Span) bool { return span.Text == "+0" || span.Text == " −0" })
	if file.Binary {
		tally = []text.Span{text.Caption.In(theme.Faint).Of(p.review.screen.Words.Text("cli.changes.binary"))}
	}
	const letter = 18
	at := text.Rect{X: theme.Wide, W: width - 2*theme.Wide, H: rowHeight}
	sheet.Line(at, text.Left, text.Style{Size: theme.Small, Bold: true, Color: statusColors[file.Status]}.Of(statusLetters[file.Status]))
	if len(tally) > 0 {
		sheet.Line(at, text.Right, tally...)
		at.W -= text.Width(tally...) + theme.Gap
	}
	at.X, at.W = at.X+letter, at.W-letter
	folder, name := path.Split(file.Path)
	sheet.Line(at, text.Left, text.Style{Size: theme.Control}.Of(name), text.Caption.In(theme.Faint).Of("  "+folder))
}
