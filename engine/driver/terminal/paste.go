package terminal

import (
	"errors"
	"strings"
	"time"

	"github.com/rivo/uniseg"

	"kaiwu/engine/api"
	"kaiwu/engine/claude/keymap"
	"kaiwu/engine/claude/prompt"
	"kaiwu/engine/claude/screen"
	"kaiwu/engine/claude/transcript"
	"kaiwu/engine/driver"
)

// patiencePerKiB is added for Claude to take in a long text.
const patiencePerKiB = 200 * time.Millisecond

// paste puts text into the box, and returns the box once it shows the text and nothing else.
func (e editor) paste(text string, toTeammate, spaced bool) (screen.Box, error) {
	// The chips of images may be there already.
	before, layout := e.view().Box, e.layout()
	if before == nil {
		return screen.Box{}, driver.ErrNotNow
	}
	entry := layout.Enter(text, toTeammate, spaced)
	if layout.NeedsNewLine() && entry.Rows > 1 {
		if err := e.need(keymap.NewLine); err != nil {
			return screen.Box{}, err
		}
	}
	outline, head := prompt.OutlineOf(before.Text+text), prompt.OutlineOf(before.Text+entry.Head)
	e.guard.update(func() {
		e.box.claim(e.keys, outline)
		e.box.unsubmitted, e.box.folding = outline, entry.Folded
	})
	arrived := func(box screen.Box) bool {
		shown := prompt.OutlineOf(box.Text)
		folded := entry.Folded && (shown.IsChipAfter(head) || (box.Clipped && shown.MayEndInChip()))
		return (folded || shows(box, outline)) && (entry.Padding == 0 || box.CursorCol == 0)
	}
	if err := e.press(entry.Keys, append(e.undo, e.keymap.Bursts(keymap.KillBack, 2*entry.Rows)...)...); err != nil {
		return screen.Box{}, err
	}
	patience := echoPatience + time.Duration(min(len(text), 256<<10)>>10)*patiencePerKiB
	box, err := e.awaitBox(patience, arrived)
	shown := prompt.OutlineOf(box.Text)
	switch {
	case errors.Is(err, errNoEcho) && outline.Within(shown):
		// Text that is not ours came into the box, so take out no more than ours.
		e.guard.update(func() { e.box.unsubmitted = "" })
		e.reviseUndo(e.keymap.Bursts(keymap.Erase, uniseg.GraphemeClusterCount(text)+entry.Blanks)...)
	case err != nil:
	case entry.Folded:
		e.guard.update(func() { e.box.claim(e.keys, shown) })
	case box.Partial && shown.Within(outline[:len(outline)-1]):
		return e.awaitLastPiece(entry.Padding, patience, arrived)
	}
	return box, err
}

// awaitLastPiece waits for the end of a text that repeats itself. The box may look complete while
// it shows only an earlier part, so a probe is sent after the text: once that shows, all of the text is there.
func (e editor) awaitLastPiece(padding int, patience time.Duration, arrived func(screen.Box) bool) (screen.Box, error) {
	atEnd := func(keys string) string {
		return strings.Repeat(e.keymap[keymap.KillBack], padding) + keys + strings.Repeat(e.keymap[keymap.NewLine], padding)
	}
	if err := e.press(atEnd(prompt.Paste(probe)), append(e.undo, []byte(e.keymap[keymap.KillBack]))...); err != nil {
		return screen.Box{}, err
	}
	probed := func(box screen.Box) bool { return prompt.Outline(probe).Ends(prompt.OutlineOf(box.Text)) }
	if box, err := e.awaitBox(patience, probed); err != nil {
		return box, err
	}
	if err := e.press(atEnd(e.keymap[keymap.Erase]), e.undo...); err != nil {
		return screen.Box{}, err
	}
	return e.awaitBox(echoPatience, arrived)
}

// attach pastes each image's path, which Claude turns into a chip once it has loaded the file, or else leaves as text.
func (e editor) attach(images []api.Attachment) error {
	for i, image := range images {
		cols := look(e.guard, func() int { return e.display.frame.Grid.Cols })
		undo := append(e.undo, e.keymap.Bursts(keymap.KillBack, prompt.Rows(image.Path, cols))...)
		if err := e.press(prompt.Paste(image.Path), undo...); err != nil {
			return err
		}
		loaded := func(box screen.Box) bool { return prompt.Images(box.Text) > i }
		box, err := e.awaitBox(echoPatience, func(box screen.Box) bool {
			return loaded(box) || prompt.OutlineOf(transcript.WithoutChips(box.Text)) != ""
		})
		e.guard.update(func() { e.box.claim(e.keys, prompt.OutlineOf(box.Text)) })
		if errors.Is(err, errNoEcho) || (err == nil && !loaded(box)) {
			return api.ImageNotTaken.With(api.Args{Name: image.Name})
		} else if err != nil {
			return err
		}
	}
	return nil
}
