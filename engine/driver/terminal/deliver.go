package terminal

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/rivo/uniseg"

	"kaiwu/engine/api"
	"kaiwu/engine/claude/prompt"
	"kaiwu/engine/claude/screen"
	"kaiwu/engine/claude/teams"
	"kaiwu/engine/claude/transcript"
	"kaiwu/engine/driver"
	"kaiwu/hosts/grid"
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
	err := c.write(ctx, func(h *hand) error {
		if !look(c, func() bool { return c.ready && c.conversation == message.Conversation && !c.wouldOvertake(message) }) {
			return driver.ErrNotNow
		}
		if look(c, func() bool { return c.box.enterSubmits }) { // Enter would confirm a dialog
			return c.holdingTools(func() error { return h.deliver(message, text) })
		}
		return h.deliver(message, text)
	})
	if err == nil {
		c.update(func() { c.box.failures = 0 })
		return nil
	}
	if api.ImageNotTaken.Is(err) {
		return err
	}
	givenUp := false
	c.update(func() {
		c.box.rest()
		if errors.Is(err, errNoEcho) {
			c.box.failures++
			givenUp = c.box.failures%mostFailures == 0
		}
	})
	if givenUp {
		return api.NotTaken.Err()
	}
	return driver.ErrNotNow
}

func (h *hand) deliver(message driver.Message, text string) error {
	if err := h.attach(message.Extras.Images()); err != nil {
		return err
	}
	box, err := h.paste(text, message.To == "" && prompt.Folds(text))
	if err != nil {
		return err
	}
	return h.submit(message, text, box)
}

// textOf returns what is typed for a message. Claude gives a prompt that begins with a teammate's name to that teammate.
func textOf(message driver.Message) string {
	if message.To != "" {
		return prompt.Prepare("@"+message.To+" "+message.Text, false)
	}
	return prompt.Prepare(transcript.WithExtras(message.ID, message.Text, message.Extras), message.Literal)
}

// paste puts text into the box, and returns the box once it shows the text and nothing else.
func (h *hand) paste(text string, folded bool) (screen.Box, error) {
	// The chips of images may be there already.
	before := h.view().Box
	if before == nil {
		return screen.Box{}, driver.ErrNotNow
	}
	c, outline := h.c, prompt.OutlineOf(before.Text+text)
	var size grid.Grid
	c.update(func() {
		size = c.frame.Grid
		c.box.claim(h.keys, outline)
		c.box.unsubmitted = outline
		if c.box.enterSubmits {
			text += " " // or Enter would complete a name, or break the line after a backslash
		}
	})
	keys, rows := prompt.Paste(text), 1
	arrived := func(box screen.Box) bool { return box.Chip && prompt.IsChip(transcript.WithoutChips(box.Text)) }
	if !folded {
		keys, rows = prompt.Pastes(text, len(size.Lines)), prompt.Rows(text, size.Cols)
		arrived = func(box screen.Box) bool { return shows(box, outline) }
	}
	undo := append(h.undo, prompt.Bursts(prompt.KillBack, 2*rows)...)
	if err := h.press(keys, undo...); err != nil {
		return screen.Box{}, err
	}
	patience := echoPatience + time.Duration(min(len(text), 256<<10)>>10)*patiencePerKiB
	box, err := h.awaitBox(patience, arrived)
	shown := prompt.OutlineOf(box.Text)
	if errors.Is(err, errNoEcho) && outline.Within(shown) {
		// Text that is not ours came into the box, so take out no more than ours.
		c.update(func() { c.box.unsubmitted = "" })
		h.reviseUndo(prompt.Bursts(prompt.Backspace, uniseg.GraphemeClusterCount(text))...)
	}
	if err == nil && box.Partial && shown.Within(outline[:len(outline)-1]) {
		err = h.awaitLastPiece(patience, arrived)
	}
	if err == nil && box.Chip {
		c.update(func() { c.box.claim(h.keys, shown) })
	}
	return box, err
}

// awaitLastPiece is for a text that repeats itself, whose end looks like an earlier part of it.
func (h *hand) awaitLastPiece(patience time.Duration, arrived func(screen.Box) bool) error {
	if err := h.press(prompt.Paste(probe), append(h.undo, []byte(prompt.KillBack))...); err != nil {
		return err
	}
	if _, err := h.awaitBox(patience, func(box screen.Box) bool { return strings.HasSuffix(box.Text, probe) }); err != nil {
		return err
	}
	if err := h.press(removeBeforeCaret+prompt.End, h.undo...); err != nil {
		return err
	}
	_, err := h.awaitBox(echoPatience, arrived)
	return err
}

// submit presses the submit keys, once. It fails only if the message is certain not to have been submitted.
func (h *hand) submit(message driver.Message, text string, box screen.Box) error {
	c, keys, undo := h.c, prompt.Submit, h.undo
	running := false
	c.update(func() {
		running = true
		c.submitting(message, text, h.keys, box.Partial)
		c.box.littered, c.box.unsubmitted = false, ""
		if c.box.enterSubmits {
			keys = prompt.Enter
		}
	})
	if !running {
		return driver.ErrNotNow
	}
	withdraw := func() { c.withdraw(message); c.box.littered = true }
	if err := h.pressMarked(keys, mark(message.Began, false), nil); errors.Is(err, driver.ErrNotNow) {
		c.update(withdraw)
		return err
	}
	// Not "until it is empty": a draft that the user has stashed comes straight back.
	taken := func() bool { return c.hookHasSeen(message) || c.view.Box == nil || c.view.Box.Text != box.Text }
	if h.awaitFor(submitTime, taken) != nil && h.provesIgnored(box, taken) {
		c.update(func() { withdraw(); c.box.enterSubmits = !c.box.enterSubmits })
		_ = h.pressMarked(prompt.End, mark(message.Began.Add(-time.Nanosecond), false), undo)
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
	if h.press(prompt.Left) != nil {
		return false
	}
	moved := func() bool { return taken() || *h.c.view.Box != box }
	return h.await(moved) == nil && errors.Is(h.awaitFor(submitTime, taken), errNoEcho)
}
