package terminal

import (
	"cmp"
	"fmt"
	"slices"

	"kaiwu/engine/api"
	"kaiwu/engine/claude/prompt"
	"kaiwu/engine/claude/screen"
	"kaiwu/engine/claude/status"
)

// Why the box cannot be worked at all.
const (
	terminalTooSmall api.Code = "box.too_small"
	screenReaderMode api.Code = "box.screen_reader"
)

const mostOwnTexts = 32

// inputBox tells whose text is in Claude's input box, which the screen alone does not show.
// What it has found out holds only until the user's next key.
type inputBox struct {
	display  *display
	activity *status.Status
	dialogs  *dialogs

	// finding was made when the count of the user's keys stood at keys.
	finding finding
	keys    uint64
	// own are the latest texts that Kaiwu put into the box, both in full and as they were shown.
	own []prompt.Outline
	// unsubmitted is the latest of those until it is submitted. Only its start may be in
	// the box, because a dialog can swallow the end of a paste, or some of the keys that undo it.
	unsubmitted prompt.Outline
	// folding means that Claude is going to fold the unsubmitted text into a chip, whose label is not known yet.
	folding bool
	// writing is true while what the box shows is Kaiwu's work in progress.
	writing bool
	// aborted means that a turn was interrupted over an empty box, so what is in the box now is that turn's prompt.
	aborted bool
	// littered means that a text of Kaiwu's may have been left in the box, and should go without waiting for the next message.
	littered bool
	// refused is nil unless a prompt is expected back in the box.
	refused *refusal

	// problem says why Kaiwu cannot work the box at all.
	problem *api.Problem
	// forScreenReader is true once Claude has been seen in its mode for screen readers, in which it draws no box.
	forScreenReader bool
}

type finding int

const (
	// wasEmpty means that the box was empty and Claude had read every key. Any text in it now was not typed.
	wasEmpty finding = iota
	// wasDisturbed is wasEmpty, except that something may have come into the box that is not drawn yet.
	wasDisturbed
	// holdsHidden means that the box looks empty, but holds a draft behind the caret: spaces, or what could have been ghost text.
	holdsHidden
	// holdsTheirs means that Kaiwu put the user's own text there.
	holdsTheirs
)

func (b *inputBox) note(keys uint64, found finding) {
	b.keys, b.finding, b.unsubmitted, b.folding, b.aborted = keys, found, "", false, false
}

// claim notes that what the box is about to show is Kaiwu's, to be taken out again if it stays.
func (b *inputBox) claim(keys uint64, texts ...prompt.Outline) {
	b.note(keys, wasDisturbed)
	b.own, b.littered = append(b.own[max(0, len(b.own)-mostOwnTexts):], texts...), true
}

func (b *inputBox) knows(keys uint64, findings ...finding) bool {
	return b.keys == keys && slices.Contains(findings, b.finding)
}

// shows reports whether the box shows this text and nothing else, as far as can be seen.
func shows(box screen.Box, text prompt.Outline) bool {
	shown := prompt.OutlineOf(box.Text)
	return !box.Shell && shown != "" && (shown == text || (box.Partial && (shown.Ends(text) || shown.Abridges(text))))
}

// showsStartOf is shows for a text whose end may be missing.
func showsStartOf(box screen.Box, text prompt.Outline) bool {
	shown := prompt.OutlineOf(box.Text)
	return !box.Shell && shown != "" && (shown.Begins(text) || (box.Partial && shown.Within(text)))
}

func looksEmpty(box screen.Box) bool { return box.Content != screen.Draft }

// unclear reports whether the box shows a text that only a probe can tell from ghost text. That the user
// has pressed no key does not settle it, because a stashed draft comes back by itself, with its caret.
func (b *inputBox) unclear() bool {
	box := b.display.view.Box
	return box != nil && box.Unclear != "" && !b.knows(b.display.keys(), holdsHidden)
}

// holdsOwnText reports whether the box holds a text of Kaiwu's, with no key of the user's since.
func (b *inputBox) holdsOwnText() bool {
	box := b.display.view.Box
	if box == nil || !b.knows(b.display.keys(), wasEmpty, wasDisturbed) {
		return false
	}
	if box.Chip && b.folding {
		return true
	}
	// Claude numbers a chip anew when it puts a prompt back. At any other time, a chip with another number may be the user's, back from the stash.
	putBack := box.Chip && (b.aborted || b.littered)
	return showsStartOf(*box, b.unsubmitted) || slices.ContainsFunc(b.own, func(own prompt.Outline) bool {
		return shows(*box, own) || (box.Clipped && showsStartOf(*box, own)) ||
			(putBack && prompt.OutlineOf(box.Text).Unnumbered() == own.Unnumbered())
	})
}

// draft returns the user's text in the box, if there is any.
func (b *inputBox) draft() (api.Draft, bool) {
	switch box := b.display.view.Box; {
	case box == nil || b.holdsOwnText() || b.writing:
		return api.Draft{}, false
	case box.Content == screen.Blank && b.knows(b.display.keys(), holdsHidden):
		return api.Draft{Text: cmp.Or(box.Unclear, " ")}, true
	default:
		return api.Draft{Text: box.Text, Partial: box.Partial || box.Clipped}, box.Content == screen.Draft
	}
}

// takeLitter reports, once, that the box holds a text of Kaiwu's that can be taken out now:
// one that a hook sent back, or one that a dialog kept from being undone.
func (b *inputBox) takeLitter() bool {
	if b.awaitsRefused() || !b.littered || b.writing || b.dialogs.inTheWay() || !b.holdsOwnText() {
		return false
	}
	b.littered = false
	return true
}

// follow notices why there is no box to work with.
func (b *inputBox) follow() {
	shown := b.display.frame.Grid
	b.forScreenReader = !b.display.boxSeen && (b.forScreenReader || screen.ForScreenReader(shown))
	switch {
	case b.forScreenReader:
		b.problem = screenReaderMode.Err()
	case b.display.view.Box == nil && len(shown.Lines) > 0 && screen.TooSmall(shown):
		b.problem = terminalTooSmall.With(api.Args{Instead: fmt.Sprintf("%d×%d", screen.MinCols, screen.MinRows)})
	default:
		b.problem = nil
	}
}

// shape returns what decides how a text is pasted. newLine is the key that breaks a line.
func (b *inputBox) shape(newLine string) prompt.Box {
	size := b.display.frame.Grid
	return prompt.Box{Cols: size.Cols, Rows: len(size.Lines), NewLine: newLine, Version: b.activity.Version}
}
