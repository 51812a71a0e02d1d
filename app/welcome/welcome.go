// Package welcome is the screen of the first run: it finds Claude Code, offers the unified terminal and starts the first session.
package welcome

import (
	"strconv"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"kaiwu/app/settings"
	"kaiwu/app/text"
	"kaiwu/app/theme"
	"kaiwu/app/ui"
	"kaiwu/assets/icons"
	"kaiwu/engine/api"
)

const columnWidth, logoSize float32 = 560, 48

// Config is what the screen is made from.
type Config struct {
	Fyne fyne.App
	Link *settings.Link
	// Start starts a session and calls done on the UI thread.
	Start func(wanted api.NewSession, done func(error))
	// ShowProfiles opens the settings where a backend profile is added.
	ShowProfiles func()
	// OnDone is told that the screen has closed, because a session has started or the user went on without one.
	OnDone func()
}

// Screen is the first run's window.
type Screen struct {
	Frame fyne.Window

	config Config
	form   *settings.Form
	closed bool
	// unified starts on, as recommended. It is saved only when the user goes on with it.
	unified bool
	hosts   *api.Hosts // nil until known
	folder  string
}

// Show opens the screen. The link must have heard from the engine.
func Show(config Config) *Screen {
	s := &Screen{Frame: config.Fyne.NewWindow("Kaiwu"), config: config, unified: true, folder: ui.FullPath("~")}
	s.Frame.SetPadded(false)
	s.Frame.SetCloseIntercept(s.close)
	s.build()
	config.Link.Listen(func() {
		switch {
		case s.closed:
		case s.form.Words != config.Link.Words:
			s.build()
		default:
			s.form.Refresh()
		}
	})
	settings.Inspect(config.Link, api.InspectHosts, func(hosts api.Hosts, _ error) { // in doubt a flag is off
		if s.hosts = &hosts; !s.closed {
			s.form.Refresh()
		}
	})
	s.Frame.Resize(fyne.NewSize(640, 700))
	s.Frame.CenterOnScreen()
	s.Frame.Show()
	return s
}

func (s *Screen) close() {
	if !s.closed {
		s.closed = true
		s.config.OnDone()
		s.Frame.Close()
	}
}

func (s *Screen) build() {
	f := settings.NewForm(s.config.Link, s.Frame.Canvas())
	s.form = f
	claude, path := f.Installation(s.config.ShowProfiles), f.PathRow()
	offer, toggle := f.SwitchRow("offer_unified", func(*settings.Switch) {
		s.unified = !s.unified
		f.Refresh()
	})
	picker := ui.NewFolderPicker(f.Screen)
	folder := ui.Column(theme.Gap, ui.Line(text.Body.Of(f.Text("first_folder"))), picker.Field, picker.View)

	problem, starting := ui.Column(0), false
	start := ui.NewButton(ui.Primary, f.Text("start_first"), nil)
	start.OnTapped = func() {
		starting, problem.Objects = true, nil
		f.Refresh()
		s.start(ui.FullPath(picker.Field.Value()), func(err error) {
			starting = false
			problem.Add(ui.Paragraph(text.Quiet.In(theme.Danger).Of(f.Explain(err))))
			f.Refresh()
		})
	}
	picker.Field.OnEnter = func() { start.Tapped(nil) }
	f.Follow(func() {
		toggle.On = s.unified
		ui.ShowIf(s.hosts == nil || s.hosts.Allowed, offer.Container)
		ui.ShowIf(claude.Missing != nil || f.Link.Preferences.Value(api.KeyPath) != "", path.Container)
		start.Disabled = starting || s.hosts == nil || claude.Found.Path == ""
	})

	space := ui.Column(0)
	buttons := ui.Row(space, f.LanguageMenu(), space, ui.NewButton(ui.Quiet, f.Text("not_now"), s.close), start)
	footer := ui.Column(theme.Gap, f.Problems(), problem, buttons)
	body := settings.Centred(columnWidth, ui.Column(theme.Margin, heading(f), settings.Card(claude.Container, path.Container, offer.Container, folder))).Container
	s.Frame.SetContent(container.NewStack(container.NewGridWrap(fyne.NewSize(520, 420), ui.Column(0)), above(body, footer)))
	picker.GoTo(s.folder)
	edited := picker.Field.OnEdited
	picker.Field.OnEdited = func() {
		s.folder = ui.FullPath(picker.Field.Value())
		edited()
	}
}

// start saves the choice of runtime first, since the engine takes the session's from it.
func (s *Screen) start(folder string, failed func(error)) {
	s.config.Link.Set(api.KeyUnifiedTerminal, strconv.FormatBool(s.unified && s.hosts.Allowed), func(err error) {
		if err != nil {
			failed(err)
			return
		}
		s.config.Start(api.NewSession{Dir: folder}, func(err error) {
			if err == nil {
				s.close()
			} else if !s.closed {
				failed(err)
			}
		})
	})
}

func heading(f *settings.Form) fyne.CanvasObject {
	return text.NewFigure(func(sheet *text.Sheet, size fyne.Size) {
		sheet.Picture(text.Rect{X: (size.Width - logoSize) / 2, W: logoSize, H: logoSize}, icons.Logo, theme.None)
		y := sheet.Paragraph(0, logoSize+theme.Gap, size.Width, text.Center, text.Style{Size: theme.Display, Bold: true}.Of(f.Text("welcome")))
		sheet.Height = sheet.Paragraph(0, y, size.Width, text.Center, text.Body.In(theme.Muted).Of(f.Text("welcome_about")))
	})
}

// above keeps the footer in sight however much of the body is.
func above(body, footer fyne.CanvasObject) fyne.CanvasObject {
	return ui.Arrange(func(_ []fyne.CanvasObject, size fyne.Size, place ui.Place) float32 {
		width := min(columnWidth, size.Width-2*theme.Margin)
		height := ui.HeightFor(footer, width)
		top := size.Height - height - theme.Margin
		place(body, text.Rect{W: size.Width, H: top - theme.Gap})
		place(footer, text.Rect{X: (size.Width - width) / 2, Y: top, W: width, H: height})
		return size.Height
	}, body, footer)
}
