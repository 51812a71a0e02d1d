package app

import (
	"cmp"
	"slices"
	"strconv"

	"fyne.io/fyne/v2"

	"kaiwu/app/cards"
	"kaiwu/app/text"
	"kaiwu/app/theme"
	"kaiwu/app/ui"
	"kaiwu/assets/icons"
	"kaiwu/engine/api"
)

var groups = []string{"group.needs_you", "group.working", "group.idle", "group.stopped"}

func groupOf(session api.Session) int {
	switch {
	case needsYou(session):
		return 0
	case session.State == api.Busy || session.State == api.Starting:
		return 1
	case session.State == api.Idle:
		return 2
	}
	return 3
}

func stateOf(screen *ui.Screen, session api.Session) string {
	if cards.Limited(session) {
		return screen.Say("limit_state")
	}
	return screen.Words.State(session.State)
}

func dotOf(session api.Session) api.State {
	if needsYou(session) {
		return api.Waiting
	}
	return session.State
}

// needsYou is true for a request, a usage limit, and a message that will not move by itself.
func needsYou(session api.Session) bool {
	return session.State == api.Waiting || cards.Limited(session) || session.State.Live() && slices.ContainsFunc(session.Pending, func(message api.Pending) bool {
		return message.State == api.Undelivered || message.State == api.Unconfirmed || message.Reason == api.ForConversation
	})
}

// inListOrder sorts sessions by what they need, and then newest first.
func inListOrder(sessions []api.Session) []api.Session {
	sorted := slices.Clone(sessions)
	slices.Reverse(sorted)
	slices.SortStableFunc(sorted, func(a, b api.Session) int { return cmp.Compare(groupOf(a), groupOf(b)) })
	return sorted
}

// sidebar lists the sessions by what they need.
type sidebar struct {
	*fyne.Container
	window *window
	search *ui.Entry
	list   *fyne.Container
	rows   map[string]*sessionRow
	first  string // the session at the top
}

func newSidebar(w *window) *sidebar {
	screen := w.screen
	s := &sidebar{window: w, list: ui.Column(2), search: ui.NewEntry(screen, screen.Say("search_sessions"))}
	s.search.Bare, s.search.OnEdited, s.search.OnKey = true, w.update, s.searchKey
	back, edge := ui.Fill(&text.Box{Fill: theme.Sidebar}), ui.Fill(&text.Box{Fill: theme.Border})
	brand := text.NewFigure(func(sheet *text.Sheet, size fyne.Size) {
		const logo float32 = 24
		sheet.Picture(text.Rect{X: theme.Wide, Y: (size.Height - logo) / 2, W: logo, H: logo}, icons.Logo, theme.None)
		sheet.Line(text.Rect{X: theme.Wide + logo + theme.Gap, W: size.Width / 2, H: size.Height}, text.Left, text.Title.Of("Kaiwu"))
	})
	switcher := ui.NewButton(ui.Quiet, switcherKeys.String(), w.openSwitcher).Compact()
	search := ui.SearchBox(s.search)
	list := ui.NewOverflow(ui.Panel(&text.Box{}, theme.Gap, 0, s.list)).Container
	add := ui.NewButton(ui.Plain, screen.Say("new_session"), w.app.AskNewSession).With(icons.Plus)
	footer := ui.Row(add, add, ui.NewIconButton(icons.Clock, screen.Say("history"), func() { w.showHistory(!w.history.Visible()) }),
		ui.NewIconButton(icons.Sliders, screen.Say("settings"), w.app.config.OnSettings))

	s.Container = ui.Arrange(func(_ []fyne.CanvasObject, size fyne.Size, place ui.Place) float32 {
		const top = headerHeight + ui.ButtonHeight + theme.Tight
		foot, keys := size.Height-theme.Wide-ui.ButtonHeight, switcher.MinSize()
		place(back, text.Rect{W: size.Width, H: size.Height})
		place(edge, text.Rect{X: size.Width - 1, W: 1, H: size.Height})
		place(brand, text.Rect{W: size.Width, H: headerHeight})
		place(switcher, text.Rect{X: size.Width - theme.Gap - keys.Width, Y: (headerHeight - keys.Height) / 2, W: keys.Width, H: keys.Height})
		place(search, text.Rect{X: theme.Gap, Y: headerHeight, W: size.Width - 2*theme.Gap, H: ui.ButtonHeight})
		place(list, text.Rect{Y: top, W: size.Width - 1, H: foot - top - theme.Gap})
		place(footer, text.Rect{X: theme.Gap, Y: foot, W: size.Width - 2*theme.Gap, H: ui.ButtonHeight})
		return size.Height
	}, back, edge, brand, switcher, search, list, footer)
	return s
}

func (s *sidebar) searchKey(key fyne.KeyName) bool {
	switch first := s.first; {
	case (key == fyne.KeyReturn || key == fyne.KeyEnter) && first != "":
		s.search.SetValue("")
		s.window.choose(first)
	case key == fyne.KeyEscape && s.search.Text != "":
		s.search.SetValue("")
	default:
		return false
	}
	return true
}

// show lists the sessions. While the engine is away their states are not known, and none is shown.
func (s *sidebar) show(sessions []api.Session, selected string, online bool) {
	screen, rows, group := s.window.screen, map[string]*sessionRow{}, -1
	s.list.Objects, s.first = nil, ""
	for _, session := range inListOrder(sessions) {
		if !ui.Matches(s.search.Text, session.Name, ui.ShortPath(session.Dir)) {
			continue
		}
		if online && groupOf(session) != group {
			group = groupOf(session)
			s.list.Objects = append(s.list.Objects, ui.GroupTitle(screen.Say(groups[group])))
		}
		row := s.rows[session.ID] // kept, so that it keeps the pointer and the focus
		if row == nil {
			row = &sessionRow{}
			row.OnTapped = func() { s.window.choose(session.ID) }
			row.Extend(row, row.draw)
		}
		row.Label, row.session, row.selected, row.online = session.Name, session, session.ID == selected, online
		row.unread = s.window.app.memory.unread(session.ID)
		rows[session.ID], s.first = row, cmp.Or(s.first, session.ID)
		s.list.Objects = append(s.list.Objects, row)
	}
	if s.rows = rows; len(rows) == 0 && len(sessions) > 0 {
		s.list.Objects = append(s.list.Objects, ui.GroupTitle(screen.Say("nothing_matches")))
	}
}

type sessionRow struct {
	ui.Pressable
	session          api.Session
	unread           int
	selected, online bool
}

func (r *sessionRow) draw(sheet *text.Sheet, size fyne.Size) {
	const line, inset float32 = 18, 26
	sheet.Height = 2*line + theme.Pad
	frame := r.Frame(size, theme.None, theme.Hover, theme.None)
	if r.selected {
		frame.Fill = theme.Selected
	}
	sheet.Box(frame)

	words := text.Rect{X: inset, Y: theme.Pad / 2, W: size.Width - inset - theme.Gap, H: line}
	name := text.Style{Size: theme.Control, Bold: r.selected || r.unread > 0}
	if !r.session.State.Live() {
		name.Color = theme.Muted
	}
	badge := func(count int, ink, fill, stroke theme.Color) {
		if count == 0 {
			return
		}
		number := text.Style{Size: theme.Small, Color: ink}.Of(strconv.Itoa(count))
		at := text.Rect{Y: (sheet.Height - line) / 2, W: max(line, text.Width(number)+theme.Gap), H: line}
		at.X, words.W = words.X+words.W-at.W, words.W-at.W-theme.Tight
		sheet.Box(text.Box{Rect: at, Fill: fill, Stroke: stroke, Radius: line / 2})
		sheet.Line(at, text.Center, number)
	}
	badge(r.unread, theme.OnAccent, theme.Accent, theme.None)
	if r.online {
		ui.StateDot(sheet, 10, words.Y+line/2, dotOf(r.session))
		badge(len(r.session.Pending), theme.Warning, theme.WarningWash, theme.WarningBorder)
	}
	sheet.Line(words, text.Left, name.Of(r.Label))
	words.Y += line
	sheet.Line(words, text.Left, text.Caption.In(theme.Faint).Of(ui.ShortPath(r.session.Dir)))
}
