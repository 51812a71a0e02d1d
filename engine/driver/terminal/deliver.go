package terminal

import (
	"context"
	"errors"
	"time"

	"kaiwu/engine/api"
	"kaiwu/engine/claude/keymap"
	"kaiwu/engine/claude/prompt"
	"kaiwu/engine/claude/screen"
	"kaiwu/engine/claude/teams"
	"kaiwu/engine/claude/transcript"
	"kaiwu/engine/driver"
)

const (
	// mostFailures is how many writes in a row may fail to show before a message is given up.
	mostFailures = 3
	// submitTime is far more than Claude needs to act on submit keys that it knows.
	submitTime = 700 * time.Millisecond
)

// courier gets a message to Claude: it pastes the text, sees it alone in the box, and submits it once.
type courier struct {
	guard       *guard
	claudeDir   string
	typist      *typist
	gate        *gate
	dialogs     *dialogs
	submissions *submissions
	// accepts reports whether Claude can take a message that was written for this conversation.
	accepts func(conversation string) bool

	// failures counts the writes in a row that never showed.
	failures int
	// enterSubmits is true once Claude has shown that it does not know the safer submit keys.
	enterSubmits bool
}

func (c *courier) deliver(ctx context.Context, message driver.Message) error {
	if prompt.OutlineOf(message.Text) == "" && message.Extras == nil {
		return api.MessageEmpty.Err()
	}
	text := textOf(message)
	if name := prompt.Addressee(text); name != "" && message.To == "" && teams.Has(c.claudeDir, name) {
		text = prompt.ForLead(text)
	}
	// inVain means that the text was written and did not arrive, with no dialog to blame.
	inVain := false
	err := c.typist.write(ctx, func(e editor) error {
		if !look(c.guard, func() bool { return c.accepts(message.Conversation) && c.submissions.beginWrite(message) }) {
			return driver.ErrNotNow
		}
		submit := c.submitAction(e.keymap)
		if err := e.need(submit); err != nil {
			return err
		}
		enter := func() error {
			err := c.enter(e, message, text, submit)
			inVain = err != nil && !look(c.guard, c.dialogs.known)
			return err
		}
		if e.keymap.ConfirmsNoDialog(submit) {
			return enter()
		}
		return c.gate.whileShut(enter)
	})
	switch {
	case err == nil:
		c.guard.update(func() { c.failures = 0 })
		return nil
	case api.ImageNotTaken.Is(err) || lacksKey(err):
		return err
	}
	return c.fail(inVain || errors.Is(err, errNoEcho))
}

// fail returns ErrNotNow, so that the message is tried again after a rest, unless too many writes have been in vain.
func (c *courier) fail(inVain bool) error {
	err := driver.ErrNotNow
	c.guard.update(func() {
		if c.typist.keyboard.rest(); !inVain {
			return
		}
		if c.failures++; c.failures%mostFailures == 0 {
			err = api.NotTaken.Err()
		}
	})
	return err
}

// submitAction prefers the action whose keys confirm no dialog.
func (c *courier) submitAction(keys keymap.Keymap) keymap.Action {
	onlyEnter := look(c.guard, func() bool { return c.enterSubmits })
	if keys[keymap.QueueSubmit] == "" || (onlyEnter && keys[keymap.Submit] != "") {
		return keymap.Submit
	}
	return keymap.QueueSubmit
}

func (c *courier) enter(e editor, message driver.Message, text string, submit keymap.Action) error {
	if err := e.attach(message.Extras.Images()); err != nil {
		return err
	}
	// Without a space after the text, Enter would complete a name, or break the line after a backslash.
	// And Claude would offer the rest of a command's name, which a redrawn screen shows like the text itself.
	redrawn := look(c.guard, func() bool { return e.display.frame.Grid.Redrawn })
	box, err := e.paste(text, message.To != "", submit == keymap.Submit || redrawn)
	if err != nil {
		return err
	}
	return c.submit(e, message, text, box, submit)
}

// textOf returns what is typed for a message.
func textOf(message driver.Message) string {
	if message.To != "" {
		return prompt.ForTeammate(message.To, message.Text)
	}
	return prompt.Prepare(transcript.WithExtras(message.ID, message.Text, message.Extras), message.Literal)
}

// submit presses the submit keys, once. It fails only if the message is certain not to have been submitted.
func (c *courier) submit(e editor, message driver.Message, text string, box screen.Box, action keymap.Action) error {
	undo, running := e.undo, false
	c.guard.update(func() {
		running = true
		c.submissions.begin(message, text, e.keys, box.Partial || box.Clipped)
		e.box.littered, e.box.unsubmitted = false, ""
	})
	if !running {
		return driver.ErrNotNow
	}
	withdraw := func() { c.submissions.withdraw(); e.box.littered = true }
	if err := e.pressMarked(e.keymap[action], mark(message.Began), nil); errors.Is(err, driver.ErrNotNow) {
		c.guard.update(withdraw)
		return err
	}
	// The box need not become empty: a draft that the user has stashed comes straight back.
	taken := func() bool {
		now := e.display.view.Box
		return c.submissions.hookHasSeen(message) || now == nil || prompt.OutlineOf(now.Text) != prompt.OutlineOf(box.Text)
	}
	if e.awaitFor(submitTime, taken) != nil && e.provesIgnored(box, taken) {
		c.guard.update(func() { withdraw(); c.enterSubmits = !c.enterSubmits })
		_ = e.pressMarked(e.keymap.Press(keymap.Forward, keymap.LineEnd), mark(message.Began.Add(-time.Nanosecond)), undo)
		return errNoEcho
	}
	c.guard.update(func() {
		c.submissions.endWrite()
		e.box.note(e.keys, wasEmpty)
	})
	return nil
}

// provesIgnored tells a slow Claude from one that does not know the submit keys, such as 2.1.200.
// Claude handles keys in order: if a later key moves the caret in Kaiwu's text, the submit keys did nothing.
func (e editor) provesIgnored(box screen.Box, taken func() bool) bool {
	if e.do(keymap.Left) != nil {
		return false
	}
	moved := func() bool { return taken() || *e.display.view.Box != box }
	return e.await(moved) == nil && errors.Is(e.awaitFor(submitTime, taken), errNoEcho)
}
