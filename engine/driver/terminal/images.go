package terminal

import (
	"errors"
	"strings"

	"kaiwu/engine/api"
	"kaiwu/engine/claude/keymap"
	"kaiwu/engine/claude/prompt"
	"kaiwu/engine/claude/screen"
	"kaiwu/engine/claude/transcript"
)

// attach pastes each image's path, which Claude turns into a chip once it has loaded the file, or else leaves as text.
func (h *hand) attach(images []api.Attachment) error {
	for i, image := range images {
		cols := look(h.c, func() int { return h.c.frame.Grid.Cols })
		undo := append(h.undo, h.keymap.Bursts(keymap.KillBack, prompt.Rows(image.Path, cols))...)
		if err := h.press(prompt.Paste(image.Path), undo...); err != nil {
			return err
		}
		loaded := func(box screen.Box) bool { return strings.Count(box.Text, "[Image #") > i }
		box, err := h.awaitBox(echoPatience, func(box screen.Box) bool { return loaded(box) || outlineOf(box.Text) != "" })
		h.c.update(func() { h.c.box.claim(h.keys, prompt.OutlineOf(box.Text)) })
		if errors.Is(err, errNoEcho) || (err == nil && !loaded(box)) {
			return api.ImageNotTaken.With(api.Args{Name: image.Name})
		} else if err != nil {
			return err
		}
	}
	return nil
}

// outlineOf is the outline of a prompt's text. The numbers of its images are Claude's choice.
func outlineOf(text string) prompt.Outline { return prompt.OutlineOf(transcript.WithoutChips(text)) }
