// Package cards shows what waits for the user above the composer: Claude's requests,
// messages that have not arrived yet, and a session that is not running.
package cards

import (
	"fmt"
	"reflect"
	"slices"
	"time"

	"fyne.io/fyne/v2"

	"kaiwu/app/markdown"
	"kaiwu/app/text"
	"kaiwu/app/theme"
	"kaiwu/app/ui"
	"kaiwu/assets/icons"
	"kaiwu/engine/api"
)

// settleTime is how long the dock ignores clicks after it has changed: they were aimed at what was there before.
const settleTime = 500 * time.Millisecond

// Actions are what the dock can ask for. No method blocks. One that is given a done function
// calls it on the UI thread; any other reports its own failure.
type Actions interface {
	Answer(answer api.AnswerRequest, done func(error))
	EditQueue(edit api.QueueEdit, done func(error))
	ReadDraft(session string, read func(api.Draft))
	ClearDraft(shown api.ShownDraft, done func(error))
	RestoreDraft(session string)
	DropDraft(session string)
	// ShowTerminal opens the pane, and OpenTerminal the user's terminal app.
	ShowTerminal(session string)
	OpenTerminal(session string)
	Interrupt(session string)
	// GoOn asks Claude to take up the turn that a usage limit ended.
	GoOn(session string)
	Resume(session string)
	Restart(session string)
	NewConversation(session string)
	// Report shows an error, unless it is nil.
	Report(err error)
}

// Dock shows the cards of one session.
type Dock struct {
	*fyne.Container
	// OnComment goes to the line of a review comment.
	OnComment func(api.Comment)

	photos  *markdown.Photos
	screen  *ui.Screen
	actions Actions
	session api.Session

	// requests holds the card of each open request, with whatever the user has chosen or typed in it.
	requests map[string]*requestCard
	front    string          // the request on show
	listed   map[string]bool // the pending messages on show
	shape    string          // what the dock consists of
	changed  time.Time
	wakeAt   time.Time
}

// NewDock returns an empty dock.
func NewDock(screen *ui.Screen, actions Actions) *Dock {
	d := &Dock{Container: ui.Column(theme.Gap), screen: screen, actions: actions, requests: map[string]*requestCard{}}
	d.photos = &markdown.Photos{Say: screen.Say, Do: screen.Do, OnReady: d.update}
	return d
}

// ShowSession shows the cards that session calls for. The caller lays the window out again.
func (d *Dock) ShowSession(session api.Session) {
	if d.session = d.screen.Words.Session(session); session.Problem != nil {
		d.session.Error = d.screen.Explain(session.Problem)
	}
	for id, card := range d.requests {
		if card.session == session.ID && d.position(card.request.ID) < 0 {
			delete(d.requests, id)
		}
	}
	d.rebuild()
}

// ShowRequest brings a request to the front, if it is open.
func (d *Dock) ShowRequest(id string) {
	d.front = id
	d.update()
}

// HasCards reports whether anything waits for the user.
func (d *Dock) HasCards() bool { return d.Visible() && len(d.Objects) > 0 }

// Focus gives the keyboard to the first answer of the request on show, or else to the first button of a card.
func (d *Dock) Focus() {
	if len(d.session.Requests) == 0 || !d.screen.FocusFirst(d.frontCard().answers) {
		d.screen.FocusFirst(d.Container)
	}
}

// Unsettle ignores clicks for a moment, as when the window has just appeared under the pointer.
func (d *Dock) Unsettle() { d.changed = d.screen.Now() }

func (d *Dock) position(request string) int {
	return slices.IndexFunc(d.session.Requests, func(r api.Request) bool { return r.ID == request })
}

func (d *Dock) update() {
	d.rebuild()
	d.screen.Relayout()
}

func (d *Dock) rebuild() {
	shape := d.session.ID
	d.Objects = nil
	add := func(name string, card fyne.CanvasObject) {
		shape += " " + name
		d.Objects = append(d.Objects, card)
	}
	if len(d.session.Requests) > 0 {
		card := d.frontCard()
		add(card.request.ID, card.Container)
	}
	if problem := d.session.Problem; problem != nil && problem.Code == api.TranscriptGone {
		add("gone", d.transcriptGone())
	} else if !d.session.State.Live() {
		add(string(d.session.State), d.notRunning())
	} else if d.session.Error != "" {
		add("problem", d.problem())
	}
	if d.session.Attention.Has(api.LimitNeed) {
		add("limit", d.limitReached())
	}
	if d.session.RestartFor != (api.Controls{}) && d.session.State.Live() {
		add("restart", d.restartNeeded())
	}
	if d.session.SavedDraft != "" && d.session.State.Live() {
		add("saved", d.savedDraft())
	}
	for _, row := range d.pendingRows() {
		add(row.shape, row.view)
	}
	if shape != d.shape {
		d.shape = shape
		d.Unsettle()
	}
}

func (d *Dock) frontCard() *requestCard {
	at := max(d.position(d.front), 0)
	request := d.session.Requests[at]
	d.front = request.ID
	key := d.session.ID + "/" + request.ID
	if card := d.requests[key]; card == nil || !reflect.DeepEqual(card.request, request) {
		d.Unsettle()
		d.requests[key] = newRequestCard(d, request)
	}
	card := d.requests[key]
	card.pager.Label = fmt.Sprintf("%d / %d", at+1, len(d.session.Requests))
	card.pager.OnTapped = func() { d.ShowRequest(d.session.Requests[(at+1)%len(d.session.Requests)].ID) }
	ui.ShowIf(len(d.session.Requests) > 1, card.pager)
	return card
}

// reached reports whether the time has come, and otherwise updates the dock when it does.
func (d *Dock) reached(moment time.Time) bool {
	now := d.screen.Now()
	if !moment.After(now) {
		return true
	}
	if !d.wakeAt.After(now) || moment.Before(d.wakeAt) {
		d.wakeAt = moment
		d.screen.After(moment.Sub(now), d.update)
	}
	return false
}

// Settled reports whether the dock takes clicks.
func (d *Dock) Settled() bool { return d.screen.Now().Sub(d.changed) >= settleTime }

// settled wraps an action so that it does nothing just after the dock has changed.
func (d *Dock) settled(action func()) func() {
	return func() {
		if d.Settled() {
			action()
		}
	}
}

func (d *Dock) button(emphasis ui.Emphasis, label string, action func()) *ui.Button {
	return ui.NewButton(emphasis, label, d.settled(action))
}

// sessionButton returns a button for something that is done to the whole session.
func (d *Dock) sessionButton(emphasis ui.Emphasis, label string, action func(session string)) *ui.Button {
	session := d.session.ID
	return d.button(emphasis, d.screen.Say(label), func() { action(session) })
}

// The looks of a card.
var (
	calm    = &text.Box{Fill: theme.Sunken, Stroke: theme.Border, Radius: theme.CardRadius}
	asking  = &text.Box{Fill: theme.WarningWash, Stroke: theme.WarningBorder, Radius: theme.CardRadius}
	alarmed = &text.Box{Fill: theme.DangerWash, Stroke: theme.DangerBorder, Radius: theme.CardRadius}
)

func iconColor(look *text.Box) theme.Color {
	switch look {
	case asking:
		return theme.Warning
	case alarmed:
		return theme.Danger
	}
	return theme.Muted
}

// strip returns a low card: an icon, words, and buttons at the right.
func strip(look *text.Box, icon icons.Icon, words fyne.CanvasObject, buttons ...fyne.CanvasObject) *fyne.Container {
	return ui.Panel(look, theme.Pad, theme.Gap, stripLine(look, icon, words, buttons...))
}

func stripLine(look *text.Box, icon icons.Icon, words fyne.CanvasObject, buttons ...fyne.CanvasObject) *fyne.Container {
	words = ui.WithIcon(icon, iconColor(look), statusStyle.LineHeight(), words)
	return ui.Row(words, append([]fyne.CanvasObject{words}, buttons...)...)
}

var statusStyle = text.Style{Size: theme.Control}

// Problem returns a strip that shows an error, with any buttons.
func Problem(words string, buttons ...fyne.CanvasObject) fyne.CanvasObject {
	head, _ := text.Head(words, 6, 1000)
	return strip(alarmed, icons.Alert, ui.Paragraph(statusStyle.Of(head)), buttons...)
}
