// Package history lists, searches and shows every Claude Code conversation on this machine.
package history

import (
	"slices"
	"strconv"
	"strings"

	"fyne.io/fyne/v2"

	"kaiwu/app/text"
	"kaiwu/app/theme"
	"kaiwu/app/ui"
	"kaiwu/assets/icons"
	"kaiwu/engine/api"
)

const (
	listWidth, barHeight  float32 = 300, 56
	mostHits, mostMatches         = 100, 3
)

// Actions are what the view can ask for. No method blocks; their functions are called on the UI thread.
type Actions interface {
	ListHistory(then func(api.History, error))
	// SearchHistory calls each until the index is complete, it fails, or stop is called.
	SearchHistory(search api.Search, each func(api.SearchResults, error)) (stop func())
	ReadHistory(request api.PageRequest, then func(api.Page, error))
	// ResumeConversation takes an empty runtime for the usual one, and an empty folder for the conversation's own.
	ResumeConversation(conversation api.Conversation, runtime api.Runtime, folder string, done func(error))
	Export(request api.ExportRequest, path string, done func(error))
	// Report shows an error, unless it is nil.
	Report(err error)
}

// View is the list of conversations beside the one that is being read.
type View struct {
	*fyne.Container
	screen  *ui.Screen
	actions Actions
	field   *ui.Entry
	rows    *text.List
	status  *text.Figure
	reader  *reader

	all        api.History
	listed     bool
	query      string // that results are for
	results    api.SearchResults
	order      []listing
	problem    error
	stopSearch func()
}

// New returns a hidden view. Its button for leaving calls leave.
func New(screen *ui.Screen, actions Actions, leave func()) *View {
	v := &View{screen: screen, actions: actions, rows: text.NewList(), stopSearch: func() {}}
	v.reader = newReader(screen, actions)
	v.reader.conversation.OnFindClosed = v.Focus
	v.field = ui.NewEntry(screen, screen.Say("search_history"))
	v.field.Bare, v.field.OnEdited, v.field.OnKey = true, v.search, v.key
	v.status = text.NewFigure(v.drawProgress)
	search, title := ui.SearchBox(v.field), ui.Line(text.Title.Of(screen.Say("history")))
	bar, edge := ui.Row(title, title, ui.NewIconButton(icons.Close, screen.Say("back"), leave)), ui.Fill(&text.Box{Fill: theme.Border})
	v.Container = ui.Arrange(func(_ []fyne.CanvasObject, size fyne.Size, place ui.Place) float32 {
		top, status := barHeight+ui.ButtonHeight+theme.Tight, v.status.HeightFor(listWidth)
		place(bar, text.Rect{X: theme.Wide, Y: (barHeight - ui.ButtonHeight) / 2, W: listWidth - theme.Wide - theme.Gap, H: ui.ButtonHeight})
		place(search, text.Rect{X: theme.Gap, Y: barHeight, W: listWidth - 2*theme.Gap, H: ui.ButtonHeight})
		place(v.rows.Scroller, text.Rect{Y: top, W: listWidth, H: size.Height - top - status})
		place(v.status, text.Rect{Y: size.Height - status, W: listWidth, H: status})
		place(edge, text.Rect{X: listWidth, W: 1, H: size.Height})
		place(v.reader.Container, text.Rect{X: listWidth + 1, W: size.Width - listWidth - 1, H: size.Height})
		return size.Height
	}, bar, search, v.rows.Scroller, v.status, edge, v.reader.Container)
	v.Hide()
	return v
}

// Open shows the view and reads the list afresh.
func (v *View) Open() {
	v.Show()
	v.search()
	v.actions.ListHistory(func(all api.History, err error) {
		v.all, v.listed = all, err == nil
		v.actions.Report(err)
		v.list()
	})
}

// Close hides the view and lets go of the conversation.
func (v *View) Close() {
	v.Hide()
	v.stopSearch()
	v.reader.close()
}

// Focus puts the cursor in the search field.
func (v *View) Focus() { v.screen.Canvas.Focus(v.field) }

// Key turns the page of the conversation, and reports whether it used the key.
func (v *View) Key(key fyne.KeyName) bool { return v.Visible() && v.reader.conversation.Key(key) }

func (v *View) key(key fyne.KeyName) bool {
	switch {
	case key == fyne.KeyEscape && v.field.Text != "":
		v.field.SetValue("")
	case ui.IsEnter(key) && v.query != "" && len(v.results.Hits) > 0:
		v.readHit(v.results.Hits[0])
	case key == fyne.KeyDown:
		v.step(1)
	case key == fyne.KeyUp:
		v.step(-1)
	default:
		return v.Key(key)
	}
	return true
}

// step reads the conversation below or above the one that is open, or else the first.
func (v *View) step(by int) {
	next := 0
	if at := slices.IndexFunc(v.order, func(l listing) bool { return l.hit.ID == v.reader.shown.ID }); at >= 0 {
		next = at + by
	}
	if next >= 0 && next < len(v.order) {
		v.readHit(*v.order[next].hit)
		v.rows.Scroller.RevealRow(v.order[next].row)
	}
}

// search also runs for no text, to learn the progress of the index. What is listed stays until there is an answer.
func (v *View) search() {
	v.stopSearch()
	query := strings.TrimSpace(v.field.Value())
	v.stopSearch = v.actions.SearchHistory(api.Search{Text: query, Limit: mostHits, MatchLimit: mostMatches}, func(results api.SearchResults, err error) {
		if query != v.query {
			v.rows.Set(nil) // back to the top
		}
		v.query, v.results, v.problem = query, results, err
		v.list()
		v.Refresh()
	})
}

func (v *View) read(conversation api.Conversation, entry string) {
	v.reader.open(conversation, entry, v.query)
	v.list()
	v.Focus()
}

func (v *View) readHit(hit api.Hit) {
	if len(hit.Matches) == 0 {
		v.read(hit.Conversation, "")
	} else {
		v.read(hit.Conversation, hit.Matches[0].Entry)
	}
}

func (v *View) drawProgress(sheet *text.Sheet, size fyne.Size) {
	progress := v.results.Progress
	if progress.Complete() {
		return
	}
	sheet.Height = 32
	sheet.Box(text.Box{Rect: text.Rect{W: size.Width, H: 2}, Fill: theme.Border})
	sheet.Box(text.Box{Rect: text.Rect{W: size.Width * float32(progress.Done) / float32(progress.Total), H: 2}, Fill: theme.Accent})
	words := v.screen.Words.Format("cli.search.indexing", api.Args{Value: strconv.Itoa(progress.Done), Count: progress.Total})
	sheet.Line(text.Rect{X: theme.Wide, Y: 2, W: size.Width - 2*theme.Wide, H: 30}, text.Left, text.Caption.Of(words))
}
