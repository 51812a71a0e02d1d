package terminal

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"kaiwu/engine/api"
	"kaiwu/engine/claude/keymap"
	"kaiwu/engine/claude/launch"
	"kaiwu/engine/claude/screen"
	"kaiwu/engine/claude/status"
	"kaiwu/engine/driver"
)

// switchReportTime is how long to wait for the hook that gives the new model's id. Older versions have no such hook.
const switchReportTime = 300 * time.Millisecond

// errOtherRow says that the picker has applied something else than it showed.
var errOtherRow = fmt.Errorf("%w: another choice is in force", errNoEcho)

// modelSwitch changes the model and the effort. It uses the model picker's "this session only"
// key, which also leaves a draft alone. The commands /model and /effort would rewrite the user's defaults.
type modelSwitch struct {
	guard    *guard
	panel    *panel
	activity *status.Status
	controls *controls
	turn     *turn
	dialogs  *dialogs
}

func (m *modelSwitch) set(ctx context.Context, model string, effort api.Effort) error {
	if effort != "" && look(m.guard, func() bool { return m.activity.PickerSavesEffort() }) {
		return api.RestartRequired.Err()
	}
	err := m.panel.adjust(ctx, func(h *hand) error {
		if look(m.guard, m.turn.busy) {
			return driver.ErrNotNow
		}
		if err := h.need(keymap.OpenPicker, keymap.Dismiss, keymap.SessionOnly); err != nil {
			return err
		}
		p := picking{h, m.controls, m.dialogs}
		err := p.pick(model, effort, 0)
		if errors.Is(err, errOtherRow) { // for a moment after it has drawn the focus, 2.1.200 still acts on the row before
			err = p.pick(model, effort, dialogSettles)
		}
		return err
	})
	if errors.Is(err, errNoEcho) {
		return api.RestartRequired.Err()
	}
	return err
}

// picking is a hand at work in the model picker.
type picking struct {
	*hand
	controls *controls
	dialogs  *dialogs
}

func (p picking) closePicker() []byte { return []byte(p.keymap[keymap.Dismiss]) }

// pick pauses for settle before it applies the choice.
func (p picking) pick(model string, effort api.Effort, settle time.Duration) error {
	reportedBefore := look(p.guard, func() string { return p.controls.inForce.Model })
	picker, err := p.openPicker()
	if err == nil && model != "" {
		picker, err = p.focusModel(picker, model)
	}
	if err == nil && effort != "" {
		picker, err = p.adjustEffort(picker, effort)
	}
	if err == nil {
		_ = p.awaitFor(settle, func() bool { return settle == 0 })
		err = p.applyForSession(picker)
	}
	if err != nil {
		return errors.Join(err, p.leavePicker())
	}
	// The picker, opened again, shows what is in force.
	chosen := focused(picker)
	if picker, err = p.openPicker(); err != nil {
		return err
	}
	if err := p.leavePicker(); err != nil {
		return err
	}
	if now := focused(picker); !now.Current || now.Label != chosen.Label || (effort != "" && picker.Effort != effort) {
		return errOtherRow
	}
	reported := chosen.Current || p.awaitFor(switchReportTime, func() bool { return p.controls.inForce.Model != reportedBefore }) == nil
	p.guard.update(func() {
		p.controls.inForce.Effort = picker.Effort
		if !reported {
			p.controls.inForce.Model = cmp.Or(model, p.controls.inForce.Model)
		}
	})
	return nil
}

func (p picking) openPicker() (picker *screen.Dialog, err error) {
	if err := p.press(p.keymap[keymap.OpenPicker], p.closePicker()); err != nil {
		return nil, err
	}
	if err = p.await(func() bool { picker = p.display.picker(); return picker != nil }); err != nil {
		p.reviseUndo() // with no picker to close, Esc would go to the box
	}
	return picker, err
}

func (p picking) leavePicker() error {
	if dialog := p.view().Dialog; dialog == nil || (dialog.Kind != screen.ModelPicker && dialog.Kind != screen.Confirm) {
		p.reviseUndo()
		return nil
	}
	if err := p.do(keymap.Dismiss); err != nil {
		return err
	}
	return p.await(func() bool { return !p.dialogs.inTheWay() })
}

func (p picking) focusModel(picker *screen.Dialog, model string) (*screen.Dialog, error) {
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
		if err := p.moveFocus(picker, target < 0 || target > picker.Focus); err != nil {
			return nil, err
		}
		picker = look(p.guard, p.display.picker)
	}
	if picker == nil {
		return nil, errNoEcho
	}
	return picker, nil
}

func (p picking) adjustEffort(picker *screen.Dialog, effort api.Effort) (*screen.Dialog, error) {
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
		if err := p.need(step); err != nil {
			return nil, err
		}
		if err := p.press(p.keymap[step], p.closePicker()); err != nil {
			return nil, err
		}
		if err := p.await(func() bool { picker = p.display.picker(); return picker != nil && picker.Effort != now }); err != nil {
			return nil, err
		}
	}
	return nil, errNoEcho
}

// applyForSession also answers the question that Claude may ask about a change in mid-conversation.
func (p picking) applyForSession(picker *screen.Dialog) error {
	if !picker.SessionOnly && !picker.Scrolls { // a short screen cuts off the line of keys
		return errNoEcho
	}
	if err := p.do(keymap.SessionOnly); err != nil {
		return err
	}
	var question *screen.Dialog
	settled := func() bool {
		question = p.display.view.Dialog
		return !p.dialogs.inTheWay() || (question != nil && question.Kind == screen.Confirm)
	}
	if err := p.await(settled); err != nil || question == nil {
		return err
	}
	_ = p.awaitFor(dialogSettles, func() bool { return false })
	if question = p.view().Dialog; question == nil || question.Kind != screen.Confirm || question.Focus < 0 || question.Focus != question.ConfirmYes() {
		return errNoEcho
	}
	if err := p.do(keymap.Accept); err != nil {
		return err
	}
	return p.await(func() bool { return !p.dialogs.inTheWay() })
}
