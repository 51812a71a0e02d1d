package terminal

import (
	"context"
	"errors"

	"kaiwu/engine/api"
	"kaiwu/engine/claude/keymap"
	"kaiwu/engine/claude/screen"
	"kaiwu/engine/driver"
)

// mostMoves bounds the way to an option in a dialog's list.
const mostMoves = 40

// answerer gives Claude the user's answer to a request: through the hook that waits for it, or else with keys.
type answerer struct {
	guard       *guard
	keyboard    *keyboard
	display     *display
	files       *files
	permissions *permissions
	dialogs     *dialogs
}

func (a *answerer) answer(ctx context.Context, answer api.Answer) error {
	byHook := false
	a.guard.update(func() {
		a.files.readStatus() // the user may have just answered in the terminal
		a.permissions.closeAnswered()
		byHook = a.permissions.answer(answer)
	})
	if byHook {
		return nil
	}
	if !look(a.guard, func() bool { return a.dialogs.isOpen(answer.Request) }) {
		return api.RequestClosed.With(api.Args{ID: answer.Request})
	}
	err := a.keyboard.use(ctx, func(h *hand) error { return a.choose(h, answer) })
	if a.guard.life.Err() != nil {
		return nil // the answer was to exit
	}
	if errors.Is(err, driver.ErrNotNow) {
		return errNoEcho
	}
	return err
}

// choose moves the focus to the answer's option and accepts it. The focus is moved at
// least once, because that shows that Claude has caught up with the user's keys and takes Kaiwu's.
func (a *answerer) choose(h *hand, answer api.Answer) error {
	if err := h.need(keymap.Accept); err != nil {
		return err
	}
	label := look(a.guard, func() string { return a.dialogs.choices[answer.Choices[0].Options[0]] })
	for moves := range mostMoves {
		var dialog *screen.Dialog
		if !look(a.guard, func() bool { dialog = a.display.view.Dialog; return a.dialogs.isOpen(answer.Request) }) {
			return api.RequestClosed.With(api.Args{ID: answer.Request})
		}
		if dialog == nil || dialog.Focus < 0 || indexOf(dialog, label) < 0 {
			break
		}
		target := indexOf(dialog, label)
		if dialog.Focus == target && (moves > 0 || len(dialog.Options) == 1) {
			if err := h.do(keymap.Accept); err != nil {
				return err
			}
			return h.await(func() bool { return !a.dialogs.isOpen(answer.Request) })
		}
		if err := h.moveFocus(dialog, dialog.Focus < target || dialog.Focus == 0); err != nil {
			return err
		}
	}
	return api.AnswerInTerminal.Err()
}
