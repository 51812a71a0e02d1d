package changes

import (
	"slices"
	"strconv"
	"strings"

	"fyne.io/fyne/v2"

	"kaiwu/app/extras"
	"kaiwu/app/text"
	"kaiwu/app/theme"
	"kaiwu/app/ui"
	"kaiwu/assets/icons"
	"kaiwu/engine/api"
)

const (
	signWidth   float32 = 22
	widestDraft float32 = 560
)

var (
	signs  = map[api.LineKind]text.Span{api.AddedLine: text.Code.In(theme.Success).Of("+"), api.RemovedLine: text.Code.In(theme.Danger).Of("−")}
	washes = map[api.LineKind]theme.Color{api.AddedLine: theme.SuccessWash, api.RemovedLine: theme.DangerWash, api.HunkLine: theme.Sunken}
	aside  = text.Style{Size: theme.Small, Mono: true, Color: theme.Faint}
)

// Diff shows the changed lines of one file. Its first row holds what belongs to no line.
type Diff struct {
	*fyne.Container
	review   *Review
	scroller *text.Scroller

	file    api.ChangedFile
	diff    api.Diff
	problem error
	gutters [2]float32            // where the old and the new numbers end
	colours map[int][][]text.Span // by block; nil while it is being coloured
	asked   int                   // counts the requests, so that only the last is heeded
	opening bool
	// The user came for the line in row marked, or for the comment lost, whose line is not in the diff.
	marked int
	lost   *api.Comment
}

func newDiff(r *Review) *Diff {
	d := &Diff{review: r}
	d.scroller = text.NewScroller(d.row)
	d.scroller.Marks = d.marks
	title := text.NewFigure(func(sheet *text.Sheet, size fyne.Size) {
		spans := []text.Span{heading.Of(d.file.Path)}
		if d.file.OldPath != "" {
			spans = append(spans, text.Caption.Of("   "+r.screen.SayWith("renamed_from", api.Args{Path: d.file.OldPath})))
		}
		if d.file.Area != "" {
			spans = append(spans, text.Caption.Of("   "+r.screen.Say("area."+string(d.file.Area))))
		}
		sheet.Height = ui.SmallButtonHeight
		sheet.Line(text.Rect{W: size.Width, H: sheet.Height}, text.Left, append(spans, text.Caption.In(theme.Faint).Of("   "+r.screen.Say("click_a_line")))...)
	})
	bar, edge := ui.Row(title, ui.NewButton(ui.Plain, r.screen.Say("back"), func() { d.Close() }).With(icons.Left).Compact(), title), ui.Rule()
	foot := ui.Rule()
	d.Container = ui.Arrange(func(_ []fyne.CanvasObject, size fyne.Size, place ui.Place) float32 {
		place(bar, text.Rect{X: theme.Wide, Y: (barHeight - ui.SmallButtonHeight) / 2, W: size.Width - 2*theme.Wide, H: ui.SmallButtonHeight})
		place(edge, text.Rect{Y: barHeight - 1, W: size.Width, H: 1})
		place(d.scroller, text.Rect{Y: barHeight, W: size.Width, H: size.Height - barHeight - 1})
		place(foot, text.Rect{Y: size.Height - 1, W: size.Width, H: 1})
		return size.Height
	}, bar, edge, d.scroller, foot)
	return d
}

// Close hides the diff, and reports whether it was open.
func (d *Diff) Close() bool {
	open := d.Visible()
	if d.forget(); open {
		d.review.Panel.list()
		d.review.OnChanged()
	}
	return open
}

// Key turns the page, and reports whether it used the key.
func (d *Diff) Key(key fyne.KeyName) bool { return d.Visible() && d.scroller.TurnPage(key) }

func (d *Diff) forget() {
	d.Hide()
	d.asked++
	d.diff, d.colours, d.opening = api.Diff{}, nil, false
	d.scroller.SetRows(0, 0)
}

func (d *Diff) read(file api.ChangedFile, then func(api.Diff, error)) {
	d.asked++
	asked := d.asked
	d.review.actions.ReadDiff(api.DiffRequest{Ref: d.review.ref(), ChangedFile: file}, func(diff api.Diff, err error) {
		if asked == d.asked {
			then(diff, err)
		}
	})
}

// open shows the first of files that has the sought comment's line, or else the last.
func (d *Diff) open(files []api.ChangedFile, sought *api.Comment) {
	d.opening = true
	d.read(files[0], func(diff api.Diff, err error) {
		row := 0
		if sought != nil {
			row = lineOf(diff.Lines, *sought) + 1
		}
		if row == 0 && len(files) > 1 {
			d.open(files[1:], sought)
			return
		}
		d.forget()
		if d.file, d.marked, d.lost = files[0], row, nil; row == 0 {
			d.lost = sought
		}
		d.Show()
		d.take(diff, err)
		d.review.Panel.list()
		d.review.OnChanged()
		if row > 0 {
			d.scroller.RevealRow(row)
		}
	})
}

func (d *Diff) reread() {
	if d.Visible() && !d.opening {
		d.read(d.file, d.take)
	}
}

func (d *Diff) take(diff api.Diff, err error) {
	if d.colours != nil && diff.Revision != d.diff.Revision {
		d.colours, d.marked = nil, 0
	}
	if d.diff, d.problem = diff, err; d.colours == nil {
		d.colours = map[int][][]text.Span{}
	}
	var lastOld, lastNew int
	for _, line := range diff.Lines {
		lastOld, lastNew = max(lastOld, line.Old), max(lastNew, line.New)
	}
	right := theme.Gap
	for side, last := range []int{lastOld, lastNew} {
		if last > 0 {
			right += text.Width(aside.Of(strconv.Itoa(last))) + theme.Gap
		}
		d.gutters[side] = right
	}
	d.redraw(0)
}

func (d *Diff) redraw(from int) {
	if d.Visible() {
		d.scroller.SetRows(len(d.diff.Lines)+1, from)
	}
}

func (d *Diff) codeLeft() float32 { return d.gutters[1] + signWidth }

// lineOf returns the index of the line that a comment is on, or -1. A sent comment's line may have moved since.
func lineOf(lines []api.DiffLine, comment api.Comment) int {
	first, _, _ := strings.Cut(comment.Snippet, "\n")
	found, nearest := -1, 0
	for i, line := range lines {
		number := line.New
		if comment.Removed {
			number = line.Old
		}
		distance := max(number-comment.Line, comment.Line-number)
		same := strings.TrimSpace(line.Text) == strings.TrimSpace(first)
		if comment.Snippet == "" { // a finding, or a blank line
			same = distance == 0
		}
		if slices.Contains(line.Comments, comment.ID) {
			return i
		} else if number > 0 && same && (found < 0 || distance < nearest) {
			found, nearest = i, distance
		}
	}
	return found
}

func (d *Diff) row(index int, width float32) *text.Sheet {
	sheet := &text.Sheet{}
	if index == 0 {
		d.preface(sheet, width)
		return sheet
	}
	line, height := d.diff.Lines[index-1], text.Code.LineHeight()
	wash := sheet.Box(text.Box{Rect: text.Rect{W: width}, Fill: washes[line.Kind]})
	if line.Kind == api.HunkLine {
		wash.H, sheet.Height = rowHeight, rowHeight
		sheet.Line(text.Rect{X: d.codeLeft(), W: width - d.codeLeft() - theme.Wide, H: rowHeight}, text.Left, aside.Of(line.Text))
		return sheet
	}
	if index == d.marked {
		wash.Fill = theme.Found
	}
	for side, number := range []int{line.Old, line.New} {
		if number > 0 {
			sheet.Line(text.Rect{W: d.gutters[side], H: height}, text.Right, aside.Of(strconv.Itoa(number)))
		}
	}
	if sign, changed := signs[line.Kind]; changed {
		sheet.Line(text.Rect{X: d.gutters[1], W: signWidth, H: height}, text.Center, sign)
	}
	spans := d.spans(index - 1)
	if line.NoNewline {
		spans = append(slices.Clone(spans), aside.Of("  "+d.review.screen.Say("no_newline")))
	}
	wash.H = max(sheet.Paragraph(d.codeLeft(), 0, width-d.codeLeft()-theme.Wide, text.Left, spans...), height)
	sheet.Spot(text.Spot{Rect: wash.Rect, Tap: func() { d.review.askNew(d.file, line) }})
	sheet.Height = wash.H
	for _, draft := range d.review.drafts {
		if slices.Contains(line.Comments, draft.ID) {
			d.draft(sheet, width, draft)
		}
	}
	return sheet
}

func (d *Diff) preface(sheet *text.Sheet, width float32) {
	screen, why := d.review.screen, ""
	switch {
	case d.problem != nil:
		why = screen.Explain(d.problem)
	case d.lost != nil:
		why = screen.Say("line_not_in_diff")
	case d.diff.Binary:
		why = screen.Say("binary_file")
	case len(d.diff.Lines) == 0:
		why = screen.Say("no_lines")
	default:
		return
	}
	if ui.Note(why)(sheet, width); d.lost == nil {
		return
	}
	lost, at := *d.lost, slices.IndexFunc(d.review.drafts, func(draft api.Comment) bool { return draft.ID == d.lost.ID })
	if at >= 0 {
		lost = d.review.drafts[at]
		link(sheet, width-theme.Wide, sheet.Height, screen.Say("edit"), func() { d.review.askEdit(lost) })
	}
	sheet.Height = extras.Comment(sheet, theme.Wide, sheet.Height, width-2*theme.Wide, lost) + theme.Wide
}

// draft adds a comment's card to the bottom of a row.
func (d *Diff) draft(sheet *text.Sheet, width float32, draft api.Comment) {
	screen := d.review.screen
	at := text.Rect{X: d.codeLeft(), Y: sheet.Height + theme.Tight, W: min(width-d.codeLeft()-theme.Wide, widestDraft)}
	card := sheet.Box(text.Box{Rect: at, Fill: theme.Raised, Stroke: theme.Accent, Radius: theme.Radius})
	right := link(sheet, at.X+at.W-theme.Tight, at.Y+theme.Tight+2, screen.Say("discard"), func() { d.review.discard(draft) })
	right = link(sheet, right, at.Y+theme.Tight+2, screen.Say("edit"), func() { d.review.askEdit(draft) })
	card.H = sheet.Paragraph(at.X+theme.Pad, at.Y+theme.Gap-1, right-at.X-theme.Pad, text.Left, text.Body.Of(draft.Text)) + theme.Gap - at.Y
	sheet.Height = at.Y + card.H + theme.Tight
}
