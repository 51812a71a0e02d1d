// Package settings is the settings window: a file for each page, and the rows that they and the first run are made of.
package settings

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"kaiwu/app/cards"
	"kaiwu/app/text"
	"kaiwu/app/theme"
	"kaiwu/app/ui"
	"kaiwu/assets/icons"
	"kaiwu/engine/api"
)

const (
	listWidth float32 = 200
	pageWidth float32 = 680
	tabHeight float32 = 32
)

// Page is one page of the window. It is also the id of its title.
type Page string

// The pages.
const (
	General  Page = "general"
	Claude   Page = "claude"
	Profiles Page = "profiles"
)

// Window is the settings window.
type Window struct {
	// Frame is nil until the window is first shown.
	Frame fyne.Window
	// OnClosed is told that the user has closed the window.
	OnClosed func()

	app  fyne.App
	link *Link
	open bool
	page Page
	form *Form
	// loginProblem is why start at login could not be set up.
	loginProblem error
	// draft is the profile being edited. It waits on its page while the user looks at another.
	draft      *draft
	firstField *ui.Entry
}

// NewWindow returns the window, not yet shown.
func NewWindow(app fyne.App, link *Link) *Window {
	w := &Window{app: app, link: link, page: General, OnClosed: func() {}}
	link.Listen(func() {
		switch {
		case !w.open:
		case w.form == nil || w.form.Words != link.Words:
			w.build()
		default:
			w.form.Refresh()
		}
	})
	return w
}

// Open reports whether the window is on the screen.
func (w *Window) Open() bool { return w.open }

// Show brings the window to the front, at a page or, for "", where it was.
func (w *Window) Show(page Page) {
	if w.Frame == nil {
		w.Frame = w.app.NewWindow("Kaiwu")
		w.Frame.SetPadded(false)
		w.Frame.SetCloseIntercept(w.Close)
		defer w.Frame.CenterOnScreen()
		defer w.Frame.Resize(fyne.NewSize(900, 720))
	}
	if page != "" {
		w.page = page
	}
	if !w.open || page != "" {
		w.open = true
		w.build()
	}
	w.Frame.Show()
	w.Frame.RequestFocus()
}

// Close saves the field that is being edited, and drops a profile that is not saved, with the secrets typed into it.
func (w *Window) Close() {
	w.Frame.Canvas().Unfocus()
	w.open, w.draft = false, nil
	w.Frame.Hide()
	w.OnClosed()
}

// SetLoginProblem shows why start at login could not be set up, or takes that away.
func (w *Window) SetLoginProblem(err error) {
	if w.loginProblem = err; w.open && w.form != nil {
		w.form.Refresh()
	}
}

func (w *Window) build() {
	canvas := w.Frame.Canvas()
	canvas.Unfocus()
	for _, overlay := range canvas.Overlays().List() {
		canvas.Overlays().Remove(overlay)
	}
	f := NewForm(w.link, canvas)
	w.Frame.SetTitle(f.Text("title"))
	var content fyne.CanvasObject
	if w.form = f; w.link.Preferences.Settings == nil {
		w.form, content = nil, ui.Empty(icons.LogoOffline, f.Say("offline_title"), f.Say("offline_advice"))
	} else {
		content = w.arrange(f)
	}
	w.Frame.SetContent(container.NewStack(container.NewGridWrap(fyne.NewSize(760, 480), ui.Column(0)), content))
	f.Bind(ui.Keys{Key: fyne.KeyW}, w.Close)
}

func (w *Window) arrange(f *Form) fyne.CanvasObject {
	heading := ui.Panel(&text.Box{}, theme.Pad, theme.Tight, ui.Line(text.Caption.Of(f.Text("backends"))))
	tabs := ui.Column(theme.Wide, w.tab(f, General), ui.Column(2, heading, w.tab(f, Claude), w.tab(f, Profiles)))
	list := ui.Panel(&text.Box{Fill: theme.Sidebar}, theme.Gap, theme.Wide, tabs)
	edge := ui.Fill(&text.Box{Fill: theme.Border})
	content, footer := w.content(f)
	body, problems := Centred(pageWidth, content).Container, f.Problems()
	bottom := ui.Column(theme.Gap, problems, footer)
	wheel := newWheel(f, body)
	rule := ui.Fill(&text.Box{Fill: theme.Border})

	return ui.Arrange(func(_ []fyne.CanvasObject, size fyne.Size, place ui.Place) float32 {
		place(list, text.Rect{W: listWidth, H: size.Height})
		place(edge, text.Rect{X: listWidth - 1, W: 1, H: size.Height})
		main := text.Rect{X: listWidth, W: size.Width - listWidth, H: size.Height}
		width := min(pageWidth, main.W-2*theme.Margin)
		height := ui.HeightFor(bottom, width)
		if place(rule, text.Rect{}); height > 0 {
			main.H -= height + 2*theme.Pad
			place(rule, text.Rect{X: main.X, Y: main.H, W: main.W, H: 1})
		}
		place(body, main)
		place(wheel, main)
		place(bottom, text.Rect{X: main.X + (main.W-width)/2, Y: main.H + theme.Pad, W: width, H: height})
		return size.Height
	}, list, edge, body, wheel, rule, bottom)
}

// content returns the page, and what stays in sight below it.
func (w *Window) content(f *Form) (page, footer fyne.CanvasObject) {
	switch {
	case w.page == Profiles && w.draft != nil:
		return w.editor(f)
	case w.page == Profiles:
		return w.profiles(f), ui.Column(0)
	case w.page == Claude:
		return w.claude(f), ui.Column(0)
	}
	return w.general(f), ui.Column(0)
}

// Problems shows a mistake in the settings file, and that the engine is away.
func (f *Form) Problems() fyne.CanvasObject {
	problems := ui.Column(0)
	f.Follow(func() {
		switch problems.Objects = nil; {
		case api.EngineGone.Is(f.Link.Offline) || api.EngineNotRunning.Is(f.Link.Offline):
			problems.Add(cards.Problem(f.Text("reconnecting")))
		case f.Link.Offline != nil:
			problems.Add(cards.Problem(f.Explain(f.Link.Offline)))
		case f.Link.Preferences.Problem != nil:
			problems.Add(cards.Problem(f.Explain(f.Link.Preferences.Problem)))
		}
	})
	return problems
}

// wheel lies over a page and scrolls it. Fyne gives the wheel to a field under the pointer, and the page then sticks.
type wheel struct {
	text.Figure
	fyne.Scrollable
}

func newWheel(f *Form, page *fyne.Container) *wheel {
	w := &wheel{Scrollable: page.Objects[0].(fyne.Scrollable)}
	w.Extend(w, func(*text.Sheet, fyne.Size) {})
	f.Canvas.SetOnTypedKey(func(key *fyne.KeyEvent) {
		pages := map[fyne.KeyName]float32{fyne.KeyPageUp: 0.8, fyne.KeyPageDown: -0.8}[key.Name]
		w.Scrolled(&fyne.ScrollEvent{Scrolled: fyne.Delta{DY: pages * page.Size().Height}})
	})
	return w
}

type tab struct{ ui.Pressable }

func (w *Window) tab(f *Form, page Page) fyne.CanvasObject {
	t := &tab{}
	t.Label, t.OnTapped = f.Text(string(page)), func() { w.Show(page) }
	t.Extend(t, func(sheet *text.Sheet, size fyne.Size) {
		sheet.Height = tabHeight
		if page == w.page {
			sheet.Box(t.Frame(size, theme.Selected, theme.Selected, theme.None))
		} else {
			sheet.Box(t.Frame(size, theme.None, theme.Hover, theme.None))
		}
		sheet.Line(text.Rect{X: theme.Pad, W: size.Width - 2*theme.Pad, H: tabHeight}, text.Left, text.Body.Of(t.Label))
	})
	return t
}
