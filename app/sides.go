package app

import (
	"slices"

	"fyne.io/fyne/v2"

	"kaiwu/app/text"
	"kaiwu/app/theme"
	"kaiwu/app/ui"
)

// sides holds a window's one place, or its two side by side. What is typed goes to the active one, which only the user changes.
type sides struct {
	*fyne.Container
	window *window
	places []*place
	active *place
	edge   fyne.CanvasObject
}

func newSides(w *window, placings []placing, active int) *sides {
	s := &sides{window: w, edge: ui.Fill(&text.Box{Fill: theme.Border})}
	s.Container = ui.Arrange(s.arrange)
	for _, placing := range placings {
		s.places = append(s.places, newPlace(w, placing))
	}
	s.active = s.places[active]
	return s
}

func (s *sides) arrange(_ []fyne.CanvasObject, size fyne.Size, place ui.Place) float32 {
	if !s.split() {
		place(s.active.Container, text.Rect{W: size.Width, H: size.Height})
		return size.Height
	}
	half := float32(int(size.Width / 2))
	place(s.places[0].Container, text.Rect{W: half, H: size.Height})
	place(s.edge, text.Rect{X: half, W: 1, H: size.Height})
	place(s.places[1].Container, text.Rect{X: half + 1, W: size.Width - half - 1, H: size.Height})
	return size.Height
}

func (s *sides) split() bool { return len(s.places) > 1 }

// other returns the place that is not active, or the active one if there is no other.
func (s *sides) other() *place { return s.places[(slices.Index(s.places, s.active)+1)%len(s.places)] }

func (s *sides) placeOf(session string) *place {
	if at := slices.IndexFunc(s.places, func(p *place) bool { return p.session == session }); at >= 0 {
		return s.places[at]
	}
	return nil
}

// placeAt returns the place at a distance from the left edge. Left of that edge it is the active one.
func (s *sides) placeAt(x float32) *place {
	for _, p := range slices.Backward(s.places) {
		if x >= p.Position().X {
			return p
		}
	}
	return s.active
}

func (s *sides) placings() (all []placing, active int) {
	for _, p := range s.places {
		all = append(all, p.placing)
	}
	return all, slices.Index(s.places, s.active)
}

// turnTo makes a session's place the active one. A session that has none takes the active place.
func (s *sides) turnTo(session string) {
	if p := s.placeOf(session); p != nil {
		s.active = p
	} else {
		s.active.turnTo(session)
	}
}

// putAside shows a session in the place that is not active, unless it has a place already.
func (s *sides) putAside(session string) {
	switch {
	case s.placeOf(session) != nil:
		return
	case s.split():
		s.other().turnTo(session)
	default:
		s.places = append(s.places, newPlace(s.window, placing{session: session}))
	}
	s.unsettle()
}

// activate gives a place the keyboard.
func (s *sides) activate(p *place) {
	s.active = p
	s.window.update()
	s.window.focus()
}

// close gives the whole width to the other place.
func (s *sides) close(p *place) {
	s.remove(p)
	s.window.appeared()
}

func (s *sides) remove(p *place) {
	if !s.split() || !slices.Contains(s.places, p) {
		return
	}
	p.rest()
	s.places = slices.DeleteFunc(slices.Clone(s.places), func(other *place) bool { return other == p })
	s.active = s.places[0]
	s.unsettle()
}

// closeVacated removes a side whose session has moved to a window of its own.
func (s *sides) closeVacated() {
	for _, p := range s.places {
		if p.vacated() {
			s.remove(p)
		}
	}
}

func (s *sides) unsettle() {
	for _, p := range s.places {
		p.dock.Unsettle()
	}
}

func (s *sides) update() {
	if !s.window.own {
		s.refill()
		s.window.app.memory.setPlacings(s.placings())
	}
	s.Objects = nil
	for _, p := range s.places {
		p.update(s.Visible())
		s.Objects = append(s.Objects, p.Container)
	}
	if s.split() {
		s.Objects = append(s.Objects, s.edge)
	}
}

// refill closes a side that has no session, and gives the last one the newest. But a place that lost its session before
// the user's eyes stays empty, unless they removed it: they may be typing, and the rest must not go to another Claude.
func (s *sides) refill() {
	a := s.window.app
	if !a.engine.online() {
		return
	}
	for _, p := range s.places {
		if len(a.engine.Sessions) == 0 && !s.split() {
			p.seen = false // it offers to start a session, and shows the first
		}
		if _, ok := p.current(); ok || p.seen && p.session != a.windows.removing {
			continue
		}
		if s.split() {
			s.remove(p)
			continue
		}
		for _, session := range slices.Backward(a.engine.Sessions) {
			if a.windows.ownWindow(session.ID) == nil {
				p.turnTo(session.ID)
				break
			}
		}
	}
}
