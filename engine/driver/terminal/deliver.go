package terminal

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/rivo/uniseg"

	"kaiwu/engine/api"
	"kaiwu/engine/claude/keymap"
	"kaiwu/engine/claude/prompt"
	"kaiwu/engine/claude/screen"
	"kaiwu/engine/claude/status"
	"kaiwu/engine/claude/teams"
	"kaiwu/engine/claude/transcript"
	"kaiwu/engine/driver"
)

const (
	mostFailures = 3
	// patiencePerKiB is added for Claude to take in a long text.
	patiencePerKiB = 200 * time.Millisecond
	// submitTime is far more than Claude needs to act on submit keys that it knows.
	submitTime = 700 * time.Millisecond
)

// Deliver implements driver.Process: it pastes the text, sees it alone in the box, and submits it once.
func (c *claude) Deliver(ctx context.Context, message driver.Message) error {
	if prompt.OutlineOf(message.Text) == "" && message.Extras == nil {
		return api.MessageEmpty.Err()
	}
	text := textOf(message)
	if name := prompt.Addressee(text); name != "" && message.To == "" && teams.Has(c.handle.ClaudeDir, name) {
		text = " " + text // which keeps it with the lead
	}
	inVain := false
	err := c.write(ctx, func(h *hand) error {
		if !look(c, func() bool { return c.ready && c.conversation == message.Conversation && !c.wouldOvertake(message) }) {
			return driver.ErrNotNow
		}
		submit := h.submitAction()
		if err := h.need(submit); err != nil {
			return err
		}
		deliver := func() error {
			err := h.deliver(message, text, submit)
			inVain = err != nil && !look(c, c.dialogIsKnown)
			return err
		}
		if h.keymap.ConfirmsNoDialog(submit) {
			return deliver()
		}
		return c.holdingTools(deliver)
	})
	if err == nil {
		c.update(func() { c.box.failures = 0 })
		return nil
	}
	if api.ImageNotTaken.Is(err) || lacksKey(err) {
		return err
	}
	givenUp := false
	c.update(func() {
		c.box.rest()
		if inVain || errors.Is(err, errNoEcho) {
			c.box.failures++
			givenUp = c.box.failures%mostFailures == 0
		}
	})
	if givenUp {
		return api.NotTaken.Err()
	}
	return driver.ErrNotNow
}

// dialogIsKnown reports whether a dialog is what has taken the box's place, rather than a screen that cannot be read.
func (c *claude) dialogIsKnown() bool {
	return c.view.Covered || c.files.status.Activity == status.Waiting || c.leadIsAsking()
}

// submitAction prefers the one whose keys confirm no dialog.
func (h *hand) submitAction() keymap.Action {
	unknown := look(h.c, func() bool { return h.c.box.enterSubmits })
	if h.keymap[keymap.QueueSubmit] == "" || (unknown && h.keymap[keymap.Submit] != "") {
		return keymap.Submit
	}
	return keymap.QueueSubmit
}

func (h *hand) deliver(message driver.Message, text string, submit keymap.Action) error {
	if err := h.attach(message.Extras.Images()); err != nil {
		return err
	}
	// Without a space after the text, Enter would complete a name, or break the line after a backslash.
	box, err := h.paste(text, message.To != "", submit == keymap.Submit)
	if err != nil {
		return err
	}
	return h.submit(message, text, box, submit)
}

// textOf returns what is typed for a message. Claude gives a prompt that begins with a teammate's name to that teammate.
func textOf(message driver.Message) string {
	if message.To != "" {
		return prompt.Prepare("@"+message.To+" "+message.Text, false)
	}
	return prompt.Prepare(transcript.WithExtras(message.ID, message.Text, message.Extras), message.Literal)
}

// paste puts text into the box, and returns the box once it shows the text and nothing else.
func (h *hand) paste(text string, toTeammate, spaced bool) (screen.Box, error) {
	// The chips of images may be there already.
	before, layout := h.view().Box, h.layout()
	if before == nil {
		return screen.Box{}, driver.ErrNotNow
	}
	entry := layout.Enter(text, toTeammate, spaced)
	if layout.NeedsNewLine() && entry.Rows > 1 {
		if err := h.need(keymap.NewLine); err != nil {
			return screen.Box{}, err
		}
	}
	c, outline, head := h.c, prompt.OutlineOf(before.Text+text), prompt.OutlineOf(before.Text+entry.Head)
	c.update(func() {
		c.box.claim(h.keys, outline)
		c.box.unsubmitted, c.box.folding = outline, entry.Folded
	})
	arrived := func(box screen.Box) bool {
		shown := prompt.OutlineOf(box.Text)
		folded := entry.Folded && (shown.IsChipAfter(head) || (box.Clipped && strings.HasSuffix(string(shown), "]")))
		return (folded || shows(box, outline)) && (entry.Padding == 0 || box.CursorCol == 0)
	}
	if err := h.press(entry.Keys, append(h.undo, h.keymap.Bursts(keymap.KillBack, 2*entry.Rows)...)...); err != nil {
		return screen.Box{}, err
	}
	patience := echoPatience + time.Duration(min(len(text), 256<<10)>>10)*patiencePerKiB
	box, err := h.awaitBox(patience, arrived)
	shown := prompt.OutlineOf(box.Text)
	switch {
	case errors.Is(err, errNoEcho) && outline.Within(shown):
		// Text that is not ours came into the box, so take out no more than ours.
		c.update(func() { c.box.unsubmitted = "" })
		h.reviseUndo(h.keymap.Bursts(keymap.Erase, uniseg.GraphemeClusterCount(text)+entry.Blanks)...)
	case err != nil:
	case entry.Folded:
		c.update(func() { c.box.claim(h.keys, shown) })
	case box.Partial && shown.Within(outline[:len(outline)-1]):
		return h.awaitLastPiece(entry.Padding, patience, arrived)
	}
	return box, err
}

// awaitLastPiece is for a text that repeats itself, whose end looks like an earlier part of it.
func (h *hand) awaitLastPiece(padding int, patience time.Duration, arrived func(screen.Box) bool) (screen.Box, error) {
	atEnd := func(keys string) string {
		return strings.Repeat(h.keymap[keymap.KillBack], padding) + keys + strings.Repeat(h.keymap[keymap.NewLine], padding)
	}
	if err := h.press(atEnd(prompt.Paste(probe)), append(h.undo, []byte(h.keymap[keymap.KillBack]))...); err != nil {
		return screen.Box{}, err
	}
	probed := func(box screen.Box) bool { return prompt.Outline(probe).Ends(prompt.OutlineOf(box.Text)) }
	if box, err := h.awaitBox(patience, probed); err != nil {
		return box, err
	}
	if err := h.press(atEnd(h.keymap[keymap.Erase]), h.undo...); err != nil {
		return screen.Box{}, err
	}
	return h.awaitBox(echoPatience, arrived)
}

// submit presses the submit keys, once. It fails only if the message is certain not to have been submitted.
func (h *hand) submit(message driver.Message, text string, box screen.Box, action keymap.Action) error {
	c, undo := h.c, h.undo
	running := false
	c.update(func() {
		running = true
		c.submitting(message, text, h.keys, box.Partial || box.Clipped)
		c.box.littered, c.box.unsubmitted = false, ""
	})
	if !running {
		return driver.ErrNotNow
	}
	withdraw := func() { c.withdraw(message); c.box.littered = true }
	if err := h.pressMarked(h.keymap[action], mark(message.Began, false), nil); errors.Is(err, driver.ErrNotNow) {
		c.update(withdraw)
		return err
	}
	// Not "until it is empty": a draft that the user has stashed comes straight back.
	taken := func() bool {
		return c.hookHasSeen(message) || c.view.Box == nil || prompt.OutlineOf(c.view.Box.Text) != prompt.OutlineOf(box.Text)
	}
	if h.awaitFor(submitTime, taken) != nil && h.provesIgnored(box, taken) {
		c.update(func() { withdraw(); c.box.enterSubmits = !c.box.enterSubmits })
		_ = h.pressMarked(h.keymap.Press(keymap.Forward, keymap.LineEnd), mark(message.Began.Add(-time.Nanosecond), false), undo)
		return errNoEcho
	}
	c.update(func() {
		c.submitted(message)
		c.box.note(h.keys, wasEmpty)
	})
	return nil
}

// provesIgnored tells a slow Claude from one that does not know the submit keys, such as 2.1.200.
// Keys are handled in order: if a later one moves the caret in our text, the submit keys did nothing.
func (h *hand) provesIgnored(box screen.Box, taken func() bool) bool {
	if h.do(keymap.Left) != nil {
		return false
	}
	moved := func() bool { return taken() || *h.c.view.Box != box }
	return h.await(moved) == nil && errors.Is(h.awaitFor(submitTime, taken), errNoEcho)
}
