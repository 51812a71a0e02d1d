package terminal

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"kaiwu/engine/api"
	"kaiwu/engine/claude/keymap"
	"kaiwu/engine/claude/launch"
	"kaiwu/engine/claude/screen"
	"kaiwu/engine/driver"
)

// switchReportTime is how long the hook may take that gives the new model's id. Older versions have none.
const switchReportTime = 300 * time.Millisecond

func (h *hand) closePicker() []byte { return []byte(h.keymap[keymap.Dismiss]) }

// SetModel implements driver.Process. It uses the model picker's "this session only"
// key, which also leaves a draft alone: typed commands would rewrite the user's defaults.
func (c *claude) SetModel(ctx context.Context, model string, effort api.Effort) error {
	if !c.handle.LiveControls || (effort != "" && look(c, func() bool { return c.files.status.PickerSavesEffort() })) {
		return api.RestartRequired.Err()
	}
	err := c.steer(ctx, func(h *hand) error {
		if look(c, c.busy) {
			return driver.ErrNotNow
		}
		if err := h.need(keymap.OpenPicker, keymap.Dismiss, keymap.SessionOnly); err != nil {
			return err
		}
		return h.pick(model, effort)
	})
	if errors.Is(err, errNoEcho) {
		return api.RestartRequired.Err()
	}
	return err
}

func (h *hand) pick(model string, effort api.Effort) error {
	c := h.c
	reportedBefore := look(c, func() string { return c.controls.Model })
	picker, err := h.openPicker()
	if err == nil && model != "" {
		picker, err = h.focusModel(picker, model)
	}
	if err == nil && effort != "" {
		picker, err = h.adjustEffort(picker, effort)
	}
	if err == nil {
		err = h.applyForSession(picker)
	}
	if err != nil {
		return errors.Join(err, h.leavePicker())
	}
	// The picker, opened again, shows what is in force.
	chosen := focused(picker)
	if picker, err = h.openPicker(); err != nil {
		return err
	}
	if err := h.leavePicker(); err != nil {
		return err
	}
	if now := focused(picker); !now.Current || now.Label != chosen.Label || (effort != "" && picker.Effort != effort) {
		return errNoEcho
	}
	reported := chosen.Current || h.awaitFor(switchReportTime, func() bool { return c.controls.Model != reportedBefore }) == nil
	c.update(func() {
		c.controls.Effort = picker.Effort
		if !reported {
			c.controls.Model = cmp.Or(model, c.controls.Model)
		}
	})
	return nil
}

// picker returns the model picker, or nil if it is not on the screen.
func (c *claude) picker() *screen.Dialog {
	if dialog := c.view.Dialog; dialog != nil && dialog.Kind == screen.ModelPicker && dialog.Focus >= 0 {
		return dialog
	}
	return nil
}

func (h *hand) openPicker() (picker *screen.Dialog, err error) {
	if err := h.press(h.keymap[keymap.OpenPicker], h.closePicker()); err != nil {
		return nil, err
	}
	if err = h.await(func() bool { picker = h.c.picker(); return picker != nil }); err != nil {
		h.reviseUndo() // with no picker to close, Esc would go to the box
	}
	return picker, err
}

func (h *hand) leavePicker() error {
	if dialog := h.view().Dialog; dialog == nil || (dialog.Kind != screen.ModelPicker && dialog.Kind != screen.Confirm) {
		h.reviseUndo()
		return nil
	}
	if err := h.do(keymap.Dismiss); err != nil {
		return err
	}
	return h.await(func() bool { return !h.c.atDialog() })
}

func (h *hand) focusModel(picker *screen.Dialog, model string) (*screen.Dialog, error) {
	isModel := func(row screen.Option) bool { return launch.PickerRowIs(model, row.Label, row.Detail) }
	var passed []string
	for picker != nil && !isModel(focused(picker)) {
		target := slices.IndexFunc(picker.Options, isModel)
		if slices.Contains(passed, focused(picker).Label) || (target < 0 && !picker.Scrolls) {
			if launch.LooksLikeModel(model) {
				return nil, api.RestartRequired.Err()
			}
			return nil, api.UnknownModel.With(api.Args{Value: model})
		}
		passed = append(passed, focused(picker).Label)
		if err := h.moveFocus(picker, target < 0 || target > picker.Focus); err != nil {
			return nil, err
		}
		picker = look(h.c, h.c.picker)
	}
	if picker == nil {
		return nil, errNoEcho
	}
	return picker, nil
}

func (h *hand) adjustEffort(picker *screen.Dialog, effort api.Effort) (*screen.Dialog, error) {
	for range api.Efforts {
		now := picker.Effort
		if now == effort {
			return picker, nil
		}
		if now == "" {
			break // this model has no levels
		}
		step := keymap.LessEffort
		if slices.Index(api.Efforts, effort) > slices.Index(api.Efforts, now) {
			step = keymap.MoreEffort
		}
		if err := h.need(step); err != nil {
			return nil, err
		}
		if err := h.press(h.keymap[step], h.closePicker()); err != nil {
			return nil, err
		}
		if err := h.await(func() bool { picker = h.c.picker(); return picker != nil && picker.Effort != now }); err != nil {
			return nil, err
		}
	}
	return nil, errNoEcho
}

// applyForSession also answers the question that Claude may ask about a change in mid-conversation.
func (h *hand) applyForSession(picker *screen.Dialog) error {
	c := h.c
	if !picker.SessionOnly && !picker.Scrolls { // a short screen cuts off the line of keys
		return errNoEcho
	}
	if err := h.do(keymap.SessionOnly); err != nil {
		return err
	}
	var question *screen.Dialog
	settled := func() bool {
		question = c.view.Dialog
		return !c.atDialog() || (question != nil && question.Kind == screen.Confirm)
	}
	if err := h.await(settled); err != nil || question == nil {
		return err
	}
	_ = h.awaitFor(dialogSettles, func() bool { return false })
	if question = h.view().Dialog; question == nil || question.Kind != screen.Confirm || question.Focus < 0 || question.Focus != question.ConfirmYes() {
		return errNoEcho
	}
	if err := h.do(keymap.Accept); err != nil {
		return err
	}
	return h.await(func() bool { return !c.atDialog() })
}
