// Package composer is where the user writes to a session's lead or agents, and sets its controls.
package composer

import (
	"cmp"
	"strings"

	"fyne.io/fyne/v2"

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
	// Earlier returns the prompts that Up recalls, newest first.
	Earlier func() []string
	// OnKey gets the keys that the composer has no use of its own for, and reports whether it used one.
	OnKey func(fyne.KeyName) bool
	// OnTyped, if set, is told each time the user changes the text.
	OnTyped func()
	// OnComments shows the draft comments.
	OnComments func()

	screen  *ui.Screen
	actions Actions
	drafts  Drafts
	session api.Session

	field           *ui.Entry
	send, interrupt *ui.Button
	routing         *routing
	controls        *controls
	enclosures      *enclosures
	completer       *completer
	recall          recall

	// setting is true while the program, not the user, changes the text.
	setting bool
}

// New returns a composer. It is of no use before Open.
func New(screen *ui.Screen, actions Actions, drafts Drafts) *Composer {
	c := &Composer{screen: screen, actions: actions, drafts: drafts}
	c.send = ui.NewIconButton(icons.Send, screen.Say("send"), c.submit)
	c.send.Emphasis = ui.Primary
	c.interrupt = ui.NewIconButton(icons.Stop, screen.Say("interrupt"), func() { actions.Interrupt(c.session.ID) })
	c.interrupt.Emphasis = ui.Plain
	c.field = ui.NewGrowingEntry(screen, "", 1, 8)
	c.routing, c.controls = newRouting(screen, c.recipientPicked, c.clicked), newControls(screen, actions)
	c.enclosures, c.completer = newEnclosures(screen, actions, drafts, c.redraw, c.clicked), newCompleter(screen, actions, c.field)
	c.field.Bare, c.field.OnEnter, c.field.OnEdited = true, c.submit, c.edited
	c.field.OnKey, c.field.OnPasteOther = c.key, c.enclosures.paste

	frame := &text.Box{Fill: theme.Raised, Stroke: theme.Border, Radius: theme.CardRadius}
	attach := ui.NewIconButton(icons.Plus, screen.Say("attach"), c.AskFile).Compact()
	chips := ui.Flow(0, text.Left, attach, c.routing.sendTo, c.routing.sending, c.controls.model, c.controls.effort, c.controls.mode)
	box := ui.Panel(frame, theme.Gap, theme.Gap, ui.Column(0, c.routing.note, c.enclosures.Container, c.field, ui.Row(chips, chips, c.interrupt, c.send)))
	c.field.OnFocus = func(focused bool) {
		if frame.Stroke = theme.Border; focused {
			frame.Stroke = theme.Accent
		}
		box.Objects[0].Refresh()
	}
	c.Container = ui.Column(theme.Tight, c.completer.Container, box)
	return c
}

// Open turns the composer to the main view of a session or, unless about is empty, to that of one of its agents.
// The draft comes back; the choice of recipient and delivery begins afresh. The caller lays the window out again.
func (c *Composer) Open(session api.Session, about api.Agent) {
	c.session, c.recall = session, recall{}
	c.routing.open(about)
	c.enclosures.view, c.enclosures.reversed = c.view(), false
	c.setText(c.drafts.Draft(c.view()))
	c.Update(session)
}

// Update takes a new state of the session. The caller lays the window out again.
func (c *Composer) Update(session api.Session) {
	c.session = session
	if draft := c.drafts.Draft(c.view()); draft != c.field.Value() { // refused text has come back to the composer that had the session before
		c.setText(draft)
	}
	c.routing.choice.Update(session, c.writing())
	c.label()
}

// Configure takes the settings that bear on the composer. They show with the next Open or Update.
func (c *Composer) Configure(preferences api.Preferences) {
	c.field.EnterBreaks = preferences.Value(api.KeySendKey) == api.SendWithCtrlEnter
	c.routing.usual = cmp.Or(api.Delivery(preferences.Value(api.KeyBusySend)), api.Steer)
	c.controls.models = preferences.Models
}

// SetComments says how many draft comments the session has. The caller lays the window out again.
func (c *Composer) SetComments(count int) {
	c.enclosures.setComments(count)
	c.label()
}

// Attach adds files to the message that is being written.
func (c *Composer) Attach(paths ...string) { c.enclosures.attachTo(c.view(), paths...) }

// AskFile lets the user pick a file to attach.
func (c *Composer) AskFile() {
	ui.AskFile(c.screen, c.screen.Say("attach_title"), c.screen.Say("attach_confirm"), c.session.Dir, func(path string) {
		c.Attach(path)
		c.Focus()
	})
}

// Focus puts the cursor in the field.
func (c *Composer) Focus() { c.screen.Canvas.Focus(c.field) }

// Focused reports whether it is there.
func (c *Composer) Focused() bool { return c.screen.Canvas.Focused() == c.field }

// view returns the key under which the draft is kept.
func (c *Composer) view() string {
	if c.routing.about.ID == "" {
		return c.session.ID
	}
	return c.session.ID + "/" + c.routing.about.ID
}

func (c *Composer) writing() bool { return strings.TrimSpace(c.field.Text) != "" }

func (c *Composer) setText(value string) {
	c.setting = true
	c.field.SetValue(value)
	c.setting = false
	c.completer.dismiss()
}

func (c *Composer) edited() {
	c.drafts.SetDraft(c.view(), c.field.Value())
	if c.armSend(); c.setting {
		return
	}
	if c.completer.suggest(c.session.ID, c.routing.toLead()); c.OnTyped != nil {
		c.OnTyped()
	}
}

func (c *Composer) armSend() {
	empty := !c.writing() && len(c.enclosures.files()) == 0 && !c.enclosures.commentsGo()
	if disabled := empty || c.routing.choice.Gone(); disabled != c.send.Disabled {
		c.send.Disabled = disabled
		c.send.Refresh()
	}
}

func (c *Composer) key(key fyne.KeyName) bool {
	if c.completer.key(key) {
		return true
	}
	if prompt, used := c.recall.key(key, c.field, c.Earlier); used {
		c.setText(prompt)
		return true
	}
	return c.OnKey != nil && c.OnKey(key)
}

// label brings every part up to date.
func (c *Composer) label() {
	keys := c.screen.Say("shift_enter_breaks")
	if c.field.EnterBreaks {
		keys = c.screen.SayWith("keys_send", api.Args{Value: ui.Keys{Key: fyne.KeyReturn}.String()})
	}
	c.field.PlaceHolder = c.routing.hint() + keys
	c.routing.show()
	c.controls.show(c.session, c.routing.toLead())
	c.enclosures.show(c.routing.to(), c.OnComments)
	c.armSend()
	ui.ShowIf(c.session.Allows(api.InterruptAction) && c.routing.toLead(), c.interrupt)
}

func (c *Composer) redraw() {
	c.label()
	c.screen.Relayout()
}

// clicked gives the keyboard back to the field after a click on one of the parts.
func (c *Composer) clicked() {
	c.redraw()
	c.Focus()
}

func (c *Composer) recipientPicked() {
	c.enclosures.reversed = false
	c.clicked()
}

// submit empties the field at once, so that the user can type on, and gives the text and files back if the engine does not take it.
func (c *Composer) submit() {
	if c.send.Disabled {
		return
	}
	view := c.view()
	message := api.Message{Ref: api.Ref{Session: c.session.ID}, To: c.routing.to().ID, Text: c.field.Value(), Delivery: c.routing.sentDelivery()}
	message.Files, message.Comments = c.enclosures.files(), c.enclosures.commentChoice(c.writing())
	if message.Files != nil {
		c.drafts.SetAttached(view, nil)
	}
	c.setText("")
	c.clicked()
	c.actions.Send(message, func(err error) {
		if err == nil {
			c.actions.Release(message.Files)
			return
		}
		since := c.drafts.Attached(view)
		c.drafts.SetAttached(view, message.Files)
		c.enclosures.attachTo(view, since...)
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
