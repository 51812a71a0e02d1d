package transcript

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"fyne.io/fyne/v2"

	"kaiwu/app/text"
	"kaiwu/app/theme"
	"kaiwu/app/ui"
	"kaiwu/assets/icons"
	"kaiwu/engine/api"
)

// hit is the nth place in a row that holds the query.
type hit struct{ row, nth int }

// finder is the bar that finds text in the conversation. It searches away from the UI thread.
type finder struct {
	*fyne.Container
	view    *View
	field   *ui.Entry
	query   string // that hits are for, folded
	hits    []hit
	current int
	// One search runs at a time. stale says that the query or the conversation has changed since it began.
	searching, stale bool
}

func newFinder(v *View) *finder {
	f := &finder{view: v, field: ui.NewEntry(v.screen, v.screen.Say("find_hint"))}
	f.field.Bare, f.field.OnEdited, f.field.OnKey = true, f.search, f.key
	count := text.NewFigure(func(sheet *text.Sheet, size fyne.Size) {
		sheet.Line(text.Rect{W: size.Width, H: size.Height}, text.Right, text.Caption.Of(f.status()))
	})
	buttons := ui.Flow(0, text.Right,
		ui.NewIconButton(icons.Up, v.screen.Say("find_earlier"), func() { f.move(-1) }).Compact(),
		ui.NewIconButton(icons.Down, v.screen.Say("find_later"), func() { f.move(1) }).Compact(),
		ui.NewIconButton(icons.Close, v.screen.Say("dismiss"), func() { v.CloseFind() }).Compact())
	back := text.NewFigure(func(sheet *text.Sheet, size fyne.Size) {
		left, _ := theme.Column(size.Width)
		sheet.Icon(text.Rect{X: left, W: theme.IconSize, H: size.Height}, icons.Search, theme.Muted)
		sheet.Box(text.Box{Rect: text.Rect{Y: size.Height - 1, W: size.Width, H: 1}, Fill: theme.Border})
	})
	f.Container = ui.Arrange(func(_ []fyne.CanvasObject, size fyne.Size, place ui.Place) float32 {
		const height, countWidth, buttonsWidth = 42, 110, 3*ui.SmallButtonHeight + theme.Gap
		left, width := theme.Column(size.Width)
		field := f.field.MinSize().Height
		place(back, text.Rect{W: size.Width, H: height})
		place(f.field, text.Rect{X: left + theme.IconSize, Y: (height - field) / 2, W: width - theme.IconSize - countWidth - buttonsWidth, H: field})
		place(count, text.Rect{X: left + width - countWidth - buttonsWidth, W: countWidth, H: height})
		place(buttons, text.Rect{X: left + width - buttonsWidth, Y: (height - ui.SmallButtonHeight) / 2, W: buttonsWidth, H: ui.SmallButtonHeight})
		return height
	}, back, f.field, count, buttons)
	f.Hide()
	return f
}

// Find opens the bar that finds text in the conversation.
func (v *View) Find() {
	v.finder.Show()
	v.screen.Relayout()
	v.screen.Canvas.Focus(v.finder.field)
	v.finder.field.TypedShortcut(&fyne.ShortcutSelectAll{})
	v.finder.search()
}

// CloseFind closes that bar, and reports whether it was open.
func (v *View) CloseFind() bool {
	f := v.finder
	if !f.Visible() {
		return false
	}
	f.Hide()
	f.query, f.hits = "", nil
	v.screen.Relayout()
	if v.OnFindClosed != nil {
		v.OnFindClosed()
	}
	return true
}

func (f *finder) key(key fyne.KeyName) bool {
	switch key {
	case fyne.KeyReturn, fyne.KeyEnter, fyne.KeyUp: // from the end, where the reader is, backwards
		f.move(-1)
	case fyne.KeyDown:
		f.move(1)
	case fyne.KeyEscape:
		f.view.CloseFind()
	default:
		return f.view.Key(key)
	}
	return true
}

func (f *finder) status() string {
	switch {
	case f.query == "":
		return ""
	case len(f.hits) == 0:
		return f.view.screen.Say("find_none")
	}
	return f.view.screen.SayWith("find_count", api.Args{Value: strconv.Itoa(f.current + 1), Count: len(f.hits)})
}

func (f *finder) search() {
	if f.stale = f.searching; f.searching || !f.Visible() {
		return
	}
	f.searching = true
	query, entries := fold(f.field.Value()), slices.Clone(f.view.entries)
	go func() {
		hits := hitsOf(query, entries)
		f.view.screen.Do(func() {
			if f.searching = false; f.Visible() {
				f.found(query, hits)
			}
			if f.stale {
				f.search()
			}
		})
	}()
}

func (f *finder) found(query string, hits []hit) {
	same := query == f.query && len(f.hits) > 0
	if f.query, f.hits = query, hits; same { // the conversation has grown; the reader stays where they are
		f.current = max(min(f.current, len(hits)-1), 0)
	} else {
		f.current = 0
		f.move(-1)
	}
	f.view.Refresh()
}

func (f *finder) move(by int) {
	if len(f.hits) == 0 {
		return
	}
	f.current = (f.current + by + len(f.hits)) % len(f.hits)
	v, now := f.view, f.hits[f.current]
	if now.row >= len(v.entries) {
		return
	}
	find := func(sheet *text.Sheet) int {
		if places := places(f.query, sheet); now.nth < len(places) {
			return places[now.nth].From
		}
		return -1
	}
	if id := v.entries[now.row].ID; find(v.row(now.row, v.scroller.Size().Width)) < 0 && !v.unfolded[id] {
		v.unfolded[id] = true
		v.changedFrom(now.row)
	}
	v.scroller.Reveal(now.row, find)
	f.Refresh()
}

func (f *finder) marks(row int, sheet *text.Sheet) (marks []text.Mark) {
	if len(f.hits) == 0 {
		return nil
	}
	found, now := places(f.query, sheet), f.hits[f.current]
	for nth, place := range found {
		mark := text.Mark{Range: place, Tint: theme.Found}
		if now.row == row && min(now.nth, len(found)-1) == nth {
			mark.Tint = theme.FoundNow
		}
		marks = append(marks, mark)
	}
	return marks
}

// fold makes letters small, except the few whose length would change: offsets must stay good.
func fold(text string) string {
	return strings.Map(func(r rune) rune {
		if small := unicode.ToLower(r); utf8.RuneLen(small) == utf8.RuneLen(r) {
			return small
		}
		return r
	}, text)
}

func places(query string, sheet *text.Sheet) (found []text.Range) {
	for all, from := fold(sheet.Text()), 0; ; {
		at := strings.Index(all[from:], query)
		if at < 0 {
			return found
		}
		from += at + len(query)
		found = append(found, text.Range{From: from - len(query), To: from})
	}
}

func hitsOf(query string, entries []api.Entry) (hits []hit) {
	if strings.TrimSpace(query) == "" {
		return nil
	}
	for row := range entries {
		for nth := range strings.Count(fold(findable(entries, row)), query) {
			hits = append(hits, hit{row, nth})
		}
	}
	return hits
}

// findable is the text that a row has once it is unfolded, near enough.
func findable(entries []api.Entry, row int) string {
	entry := entries[row]
	if entry.Kind != api.ToolEntry {
		return entry.Text
	}
	if list, ok := todosAt(entries, row); ok {
		var items strings.Builder
		for _, item := range list {
			items.WriteString(todoLabel(item) + "\n")
		}
		return items.String()
	}
	input, _ := text.Head(inputBlock(entry.Tool).Code, shownLines, shownBytes)
	result, _ := text.Head(entry.Tool.Result, shownLines, shownBytes)
	return strings.Join([]string{entry.Tool.Label, entry.Text, input, result}, "\n")
}
