package app

import (
	"slices"
	"strconv"

	"fyne.io/fyne/v2"

	"kaiwu/app/text"
	"kaiwu/app/theme"
	"kaiwu/app/ui"
	"kaiwu/assets/icons"
	"kaiwu/engine/api"
)

var groups = []struct {
	title  string
	states []api.State
}{
	{"group.needs_you", []api.State{api.Waiting}},
	{"group.working", []api.State{api.Busy, api.Starting}},
	{"group.idle", []api.State{api.Idle}},
	{"group.stopped", []api.State{api.Failed, api.Stopped}},
}

// sidebar lists the sessions by what they need.
type sidebar struct {
	*fyne.Container
	screen *ui.Screen
	list   *fyne.Container
	rows   map[string]*sessionRow
	choose func(session string)
}

func newSidebar(screen *ui.Screen, choose func(session string), startNew func()) *sidebar {
	s := &sidebar{screen: screen, list: ui.Column(2), choose: choose}
	back, edge := ui.Fill(&text.Box{Fill: theme.Sidebar}), ui.Fill(&text.Box{Fill: theme.Border})
	brand := text.NewFigure(func(sheet *text.Sheet, size fyne.Size) {
		const logo float32 = 24
		sheet.Picture(text.Rect{X: theme.Wide, Y: (size.Height - logo) / 2, W: logo, H: logo}, icons.Logo, theme.None)
		sheet.Line(text.Rect{X: theme.Wide + logo + theme.Gap, W: size.Width / 2, H: size.Height}, text.Left, text.Title.Of("Kaiwu"))
	})
	list := ui.NewOverflow(ui.Panel(&text.Box{}, theme.Gap, 0, s.list)).Container
	add := ui.NewButton(ui.Plain, screen.Say("new_session"), startNew).With(icons.Plus)

	s.Container = ui.Arrange(func(_ []fyne.CanvasObject, size fyne.Size, place ui.Place) float32 {
		foot := size.Height - theme.Wide - ui.ButtonHeight
		place(back, text.Rect{W: size.Width, H: size.Height})
		place(edge, text.Rect{X: size.Width - 1, W: 1, H: size.Height})
		place(brand, text.Rect{W: size.Width, H: headerHeight})
		place(list, text.Rect{Y: headerHeight, W: size.Width - 1, H: foot - headerHeight - theme.Gap})
		place(add, text.Rect{X: theme.Wide, Y: foot, W: size.Width - 2*theme.Wide, H: ui.ButtonHeight})
		return size.Height
	}, back, edge, brand, list, add)
	return s
}

// show lists the sessions. While the engine is away their states are not known, and none is shown.
func (s *sidebar) show(sessions []api.Session, selected string, online bool) {
	rows := map[string]*sessionRow{}
	s.list.Objects = nil
	for _, group := range groups {
		titled := !online
		for _, session := range slices.Backward(sessions) {
			if !slices.Contains(group.states, session.State) {
				continue
			}
			if !titled {
				titled = true
				s.list.Objects = append(s.list.Objects, groupTitle(s.screen.Say(group.title)))
			}
			row := s.rows[session.ID] // kept, so that it keeps the pointer and the focus
			if row == nil {
				row = &sessionRow{}
				row.OnTapped = func() { s.choose(session.ID) }
				row.Extend(row, row.draw)
			}
			row.Label, row.session, row.selected, row.online = session.Name, session, session.ID == selected, online
			rows[session.ID] = row
			s.list.Objects = append(s.list.Objects, row)
		}
	}
	s.rows = rows
}

func groupTitle(title string) fyne.CanvasObject {
	return text.NewFigure(func(sheet *text.Sheet, size fyne.Size) {
		sheet.Height = 30
		sheet.Line(text.Rect{X: theme.Gap, Y: theme.Gap, W: size.Width, H: sheet.Height - theme.Gap}, text.Left, text.Caption.Of(title))
	})
}

type sessionRow struct {
	ui.Pressable
	session          api.Session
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
	name := text.Style{Size: theme.Control, Bold: r.selected}
	if !r.session.State.Live() {
		name.Color = theme.Muted
	}
	if r.online {
		stateDot(sheet, 10, words.Y+line/2, r.session.State)
	}
	if pending := len(r.session.Pending); pending > 0 && r.online {
		count := text.Style{Size: theme.Small, Color: theme.Warning}.Of(strconv.Itoa(pending))
		badge := text.Rect{Y: (sheet.Height - line) / 2, W: max(line, text.Width(count)+theme.Gap), H: line}
		badge.X, words.W = size.Width-theme.Gap-badge.W, words.W-badge.W-theme.Tight
		sheet.Box(text.Box{Rect: badge, Fill: theme.WarningWash, Stroke: theme.WarningBorder, Radius: line / 2})
		sheet.Line(badge, text.Center, count)
	}
	sheet.Line(words, text.Left, name.Of(r.Label))
	words.Y += line
	sheet.Line(words, text.Left, text.Caption.In(theme.Faint).Of(ui.ShortPath(r.session.Dir)))
}

var stateColors = map[api.State]theme.Color{
	api.Waiting: theme.Warning, api.Busy: theme.Accent, api.Starting: theme.Accent, api.Failed: theme.Danger, api.Stopped: theme.Border,
}

// stateDot is filled in the state's colour, and a ring for an idle session.
func stateDot(sheet *text.Sheet, left, middle float32, state api.State) {
	dot := sheet.Box(text.Box{Rect: text.Rect{X: left, Y: middle - 4, W: 8, H: 8}, Fill: stateColors[state], Radius: 4})
	if state == api.Idle {
		dot.Stroke = theme.Muted
	}
}
