// Package composer is where the user writes to a session's lead or agents, and sets its controls.
package composer

import (
	"strings"

	"fyne.io/fyne/v2"

	"kaiwu/app/recipient"
	"kaiwu/app/text"
	"kaiwu/app/theme"
	"kaiwu/app/ui"
	"kaiwu/assets/icons"
	"kaiwu/engine/api"
)

// Actions are what the composer can ask for. No method blocks; their functions are called on the UI thread.
type Actions interface {
	Send(message api.Message, done func(error))
	Set(controls api.SetControls, done func(error))
	Interrupt(session string)
	// Commands and Files find nothing if they fail.
	Commands(session string, found func([]api.Command))
	Files(query api.FileQuery, found func([]string))
	// PasteImage saves the clipboard's image, if it has one. Release says that files are no longer attached.
	PasteImage(saved func(path string))
	Release(files []string)
	// Report shows an error, unless it is nil.
	Report(err error)
}

// Drafts keeps each view's unsent text and files, under the session's id and, after a slash, the agent's.
type Drafts interface {
	Draft(view string) string
	SetDraft(view, draft string)
	Attached(view string) []string
	SetAttached(view string, files []string)
}

// Composer is the message field with its controls.
type Composer struct {
	*fyne.Container
	// DefaultDelivery is shown for the lead until the user picks another.
	DefaultDelivery api.Delivery
	// Earlier returns the prompts that Up recalls, newest first.
	Earlier func() []string
	// OnKey gets the keys that the composer has no use of its own for, and reports whether it used one.
	OnKey func(fyne.KeyName) bool
	// OnComments shows the draft comments.
	OnComments func()

	screen   *ui.Screen
	actions  Actions
	drafts   Drafts
	session  api.Session
	about    api.Agent // of the view; none in the main one
	choice   *recipient.Choice
	delivery api.Delivery
	recall   recall
	tray     tray

	field                                                   *ui.Entry
	note, suggestions                                       *fyne.Container
	send, interrupt, sendTo, sending, model, effort, permit *ui.Button

	picker           *ui.Picker
	word, offeredFor string // what is being completed, and what the picker's items complete
	setting          bool   // the text is being changed by us
}

// New returns a composer. It is of no use before Open.
func New(screen *ui.Screen, actions Actions, drafts Drafts) *Composer {
	c := &Composer{screen: screen, actions: actions, drafts: drafts, DefaultDelivery: api.Steer, choice: recipient.For("")}
	c.send = ui.NewIconButton(icons.Send, screen.Say("send"), c.submit)
	c.send.Emphasis = ui.Primary
	c.interrupt = ui.NewIconButton(icons.Stop, screen.Say("interrupt"), func() { actions.Interrupt(c.session.ID) })
	c.interrupt.Emphasis = ui.Plain
	c.makeRouting()
	c.makeControls()

	frame := &text.Box{Fill: theme.Raised, Stroke: theme.Border, Radius: theme.CardRadius}
	c.picker, c.note = ui.NewPicker(6), ui.Column(0)
	c.suggestions = ui.Panel(&text.Box{Fill: theme.Raised, Stroke: theme.Border, Radius: theme.CardRadius}, theme.Tight, theme.Tight, c.picker.Container)
	c.suggestions.Hide()
	c.field = ui.NewGrowingEntry(screen, "", 1, 8)
	c.field.Bare, c.field.OnEnter, c.field.OnEdited = true, c.submit, c.edited
	c.field.OnKey = func(key fyne.KeyName) bool {
		return c.suggestionKey(key) || c.recallKey(key) || (c.OnKey != nil && c.OnKey(key))
	}
	c.makeTray()
	chips := ui.Flow(0, text.Left, c.tray.attach, c.sendTo, c.sending, c.model, c.effort, c.permit)
	box := ui.Panel(frame, theme.Gap, theme.Gap, ui.Column(0, c.note, c.tray.Container, c.field, ui.Row(chips, chips, c.interrupt, c.send)))
	c.field.OnFocus = func(focused bool) {
		if frame.Stroke = theme.Border; focused {
			frame.Stroke = theme.Accent
		}
		box.Objects[0].Refresh()
	}
	c.Container = ui.Column(theme.Tight, c.suggestions, box)
	return c
}

// Open turns the composer to the main view of a session or, unless about is empty, to that of one of its agents.
// The draft comes back; the choice of recipient and delivery begins afresh. The caller lays the window out again.
func (c *Composer) Open(session api.Session, about api.Agent) {
	c.session, c.about, c.delivery, c.recall = session, about, "", recall{}
	c.choice, c.tray.reversed = recipient.For(recipient.Of(about)), false
	c.setText(c.drafts.Draft(c.view()))
	c.Update(session)
}

// Update takes a new state of the session. The caller lays the window out again.
func (c *Composer) Update(session api.Session) {
	c.session = session
	c.choice.Update(session.Recipients, c.writing())
	c.label()
}

// SendWith takes a value of the setting for the send key.
func (c *Composer) SendWith(key string) { c.field.EnterBreaks = key == api.SendWithCtrlEnter }

// Focus puts the cursor in the field.
func (c *Composer) Focus() { c.screen.Canvas.Focus(c.field) }

// Focused reports whether it is there.
func (c *Composer) Focused() bool { return c.screen.Canvas.Focused() == c.field }

func (c *Composer) view() string {
	if c.about.ID == "" {
		return c.session.ID
	}
	return c.session.ID + "/" + c.about.ID
}

func (c *Composer) writing() bool { return strings.TrimSpace(c.field.Text) != "" }

func (c *Composer) setText(value string) {
	c.setting = true
	c.field.SetValue(value)
	c.setting = false
	c.dismiss()
}

func (c *Composer) edited() {
	c.drafts.SetDraft(c.view(), c.field.Value())
	if c.armSend(); !c.setting {
		c.suggest()
	}
}

func (c *Composer) armSend() {
	empty := !c.writing() && len(c.files()) == 0 && !c.commentsGo()
	if disabled := empty || c.choice.Gone(); disabled != c.send.Disabled {
		c.send.Disabled = disabled
		c.send.Refresh()
	}
}

func (c *Composer) label() {
	c.labelRouting()
	c.labelControls()
	c.labelTray()
	c.armSend()
	ui.ShowIf(c.session.State == api.Busy && c.toLead(), c.interrupt)
}

// submit empties the field at once, so that the user can type on, and gives the text and files back if the engine does not take it.
func (c *Composer) submit() {
	if c.send.Disabled {
		return
	}
	view := c.view()
	message := api.Message{Ref: api.Ref{Session: c.session.ID}, To: c.choice.Current().ID, Text: c.field.Value(), Delivery: c.sentDelivery()}
	message.Files, message.Comments = c.files(), c.commentChoice()
	if message.Files != nil {
		c.drafts.SetAttached(view, nil)
	}
	c.setText("")
	c.chosen()
	c.actions.Send(message, func(err error) {
		if err == nil {
			c.actions.Release(message.Files)
			return
		}
		since := c.drafts.Attached(view)
		c.drafts.SetAttached(view, message.Files)
		c.attachTo(view, since...)
		kept := message.Text
		if since := c.drafts.Draft(view); since != "" {
			kept += "\n" + since
		}
		c.drafts.SetDraft(view, kept)
		if view == c.view() {
			c.setText(kept)
		}
		c.actions.Report(err)
	})
}
