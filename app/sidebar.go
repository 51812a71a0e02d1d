package app

import (
	"cmp"
	"slices"
	"strconv"

	"fyne.io/fyne/v2"

	"kaiwu/app/text"
	"kaiwu/app/theme"
	"kaiwu/app/ui"
	"kaiwu/assets/icons"
	"kaiwu/engine/api"
)

// sidebar lists the sessions by what they need.
type sidebar struct {
	*fyne.Container
	window *window
	search *ui.Entry
	list   *text.List
	first  string // the session at the top
	marked string // the selected one, once it has been brought into sight
}

func newSidebar(w *window) *sidebar {
	screen := w.screen
	s := &sidebar{window: w, list: text.NewList(), search: ui.NewEntry(screen, screen.Say("search_sessions"))}
	s.search.Bare, s.search.OnEdited, s.search.OnKey = true, w.update, s.searchKey
	back, edge := ui.Fill(&text.Box{Fill: theme.Sidebar}), ui.Fill(&text.Box{Fill: theme.Border})
	brand := text.NewFigure(func(sheet *text.Sheet, size fyne.Size) {
		const logo float32 = 24
		sheet.Picture(text.Rect{X: theme.Wide, Y: (size.Height - logo) / 2, W: logo, H: logo}, icons.Logo, theme.None)
		sheet.Line(text.Rect{X: theme.Wide + logo + theme.Gap, W: size.Width / 2, H: size.Height}, text.Left, text.Title.Of("Kaiwu"))
	})
	switcher := ui.NewButton(ui.Quiet, switcherKeys.String(), func() { openSwitcher(w) }).Compact()
	search := ui.SearchBox(s.search)
	list := s.list.Scroller
	add := ui.NewButton(ui.Plain, screen.Say("new_session"), w.app.AskNewSession).With(icons.Plus).On(newSessionKeys)
	footer := ui.Row(add, add, ui.NewIconButton(icons.Clock, screen.Say("history"), func() { w.showHistory(!w.history.Visible()) }).On(historyKeys),
		ui.NewIconButton(icons.Sliders, screen.Say("settings"), w.app.config.OnSettings).On(settingsKeys))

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
	case ui.IsEnter(key) && first != "":
		s.search.SetValue("")
		s.window.goTo(first)
	case key == fyne.KeyEscape && s.search.Text != "":
		s.search.SetValue("")
	default:
		return false
	}
	return true
}

// show lists the sessions. While the engine is away their states are not known, and none is shown.
func (s *sidebar) show(sessions []api.Session, online bool) {
	onShow, selected := s.window.onShow(), s.window.sides.active.session
	if !slices.Contains(onShow, selected) {
		selected = ""
	}
	screen, group, mark := s.window.screen, api.Level(""), -1
	var rows []text.Row
	s.first = ""
	listed := inListOrder(sessions)
	for i := range listed {
		session := &listed[i]
		if s.search.Text != "" && !s.matches(*session) {
			continue
		}
		if online && session.Attention.Level != group {
			group = session.Attention.Level
			rows = append(rows, ui.Heading(screen.Say("group."+string(group))))
		}
		if s.first = cmp.Or(s.first, session.ID); session.ID == selected {
			mark = len(rows)
		}
		rows = append(rows, func(sheet *text.Sheet, width float32) {
			s.row(sheet, width, *session, session.ID == selected, slices.Contains(onShow, session.ID), online)
		})
	}
	if len(rows) == 0 && len(sessions) > 0 {
		rows = append(rows, ui.Heading(screen.Say("nothing_matches")))
	}
	if s.list.Set(rows); selected != s.marked && mark >= 0 && s.list.Scroller.Size().Width > 0 {
		s.marked = selected
		s.list.Scroller.RevealRow(mark)
	}
}

func (s *sidebar) matches(session api.Session) bool {
	project, detail := placeOf(session)
	return ui.Matches(s.search.Text, session.Name, ui.ShortPath(session.Dir), project, detail)
}

func (s *sidebar) row(sheet *text.Sheet, width float32, session api.Session, selected, onShow, online bool) {
	const line, inset float32 = 18, theme.Gap + 26
	whole, unread := text.Rect{X: theme.Gap, W: width - 2*theme.Gap, H: 2*line + theme.Pad}, s.window.app.memory.unread(session.ID)
	if sheet.Height = whole.H + 2; selected {
		sheet.Box(text.Box{Rect: whole, Fill: theme.Selected, Radius: theme.Radius})
	} else if onShow {
		sheet.Box(text.Box{Rect: whole, Stroke: theme.Border, Radius: theme.Radius})
	}
	sheet.Spot(text.Spot{Rect: whole, Chosen: selected, Tap: func() { s.window.goTo(session.ID) }})

	words := text.Rect{X: inset, Y: theme.Pad / 2, W: width - inset - theme.Wide, H: line}
	name := text.Style{Size: theme.Control, Bold: selected || unread > 0}
	if !session.State.Live() {
		name.Color = theme.Muted
	}
	badge := func(count int, ink, fill, stroke theme.Color) {
		if count == 0 {
			return
		}
		number := text.Style{Size: theme.Small, Color: ink}.Of(strconv.Itoa(count))
		at := text.Rect{Y: (whole.H - line) / 2, W: max(line, text.Width(number)+theme.Gap), H: line}
		at.X, words.W = words.X+words.W-at.W, words.W-at.W-theme.Tight
		sheet.Box(text.Box{Rect: at, Fill: fill, Stroke: stroke, Radius: line / 2})
		sheet.Line(at, text.Center, number)
	}
	if s.window.app.windows.ownWindow(session.ID) != nil {
		words.W -= ui.IconIndent
		sheet.Icon(text.Rect{X: words.X + words.W + theme.Gap, W: theme.IconSize, H: whole.H}, icons.Window, theme.Faint)
	}
	badge(unread, theme.OnAccent, theme.Accent, theme.None)
	if online {
		ui.StateDot(sheet, theme.Gap+10, words.Y+line/2, dotOf(session))
		badge(len(session.Pending), theme.Warning, theme.WarningWash, theme.WarningBorder)
	}
	sheet.Line(words, text.Left, name.Of(session.Name))
	words.Y += line
	project, detail := placeOf(session)
	sheet.Line(words, text.Left, text.Caption.Of(project), text.Caption.In(theme.Faint).Of("  "+detail))
}
