package terminal

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"

	"kaiwu/engine/api"
	"kaiwu/engine/claude/keymap"
	"kaiwu/engine/claude/prompt"
	"kaiwu/engine/claude/screen"
	"kaiwu/engine/claude/status"
	"kaiwu/engine/driver"
)

const (
	// dialogSettles is how long a dialog must stand before it takes keys reliably. Early ones are dropped, and the focus snaps back.
	dialogSettles = 400 * time.Millisecond
	// strangeScreenSettles is the same for a screen that is not understood, which may be a passing one.
	strangeScreenSettles = 3 * time.Second
	mostMoves            = 40
)

// dialogOnScreen is a request that is known from the screen alone, and answered with keys.
type dialogOnScreen struct {
	// identity is what it says, apart from the focus; it is empty when there is none.
	identity string
	since    time.Time
	// request is nil until it has settled, and choices has the label behind each of its options.
	request *api.Request
	choices map[string]string

	// lastKind and boxSeen tell how far the start-up has come.
	lastKind screen.DialogKind
	boxSeen  bool
}

func (c *claude) followDialog() {
	d, shown := &c.dialog, c.view.Dialog
	d.boxSeen = d.boxSeen || c.view.Box != nil
	identity, settles := "", dialogSettles
	switch {
	case c.steering || c.ending != nil || c.hookHasTheDialog():
	case shown != nil:
		d.lastKind, identity = shown.Kind, identify(shown)
	case c.files.status.Activity == status.Waiting && c.view.Box == nil:
		identity = "waiting"
	case !c.takesInput() && c.view.Box == nil && c.frame.Grid.Text() != "":
		identity, settles = "strange", strangeScreenSettles
	}
	if identity != d.identity {
		d.identity, d.since, d.request = identity, c.clock.now, nil
	}
	if identity != "" && d.request == nil && c.clock.past(d.since.Add(settles)) {
		d.request, d.choices = requestFor(shown)
	}
}

// hookHasTheDialog reports whether the dialog on the screen is, or may be, one that a waiting hook stands for.
func (c *claude) hookHasTheDialog() bool {
	return slices.ContainsFunc(c.asked, func(asked *askedByHook) bool { return asked.agent == "" || asked.drawn })
}

func identify(dialog *screen.Dialog) string {
	words := []string{string(dialog.Kind), dialog.Title, dialog.Text}
	if !dialog.Scrolls {
		for _, option := range dialog.Options {
			words = append(words, option.Label)
		}
	}
	// An outline, because a resize wraps the same words in another way.
	return string(prompt.OutlineOf(strings.Join(words, "|")))
}

// requestFor offers no options where Enter on one of them would not simply choose it.
func requestFor(dialog *screen.Dialog) (*api.Request, map[string]string) {
	request := &api.Request{ID: api.NewRequestID(), Kind: api.DialogRequest, Options: []api.Option{}}
	if dialog == nil {
		return request, nil
	}
	request.Title, request.Detail = dialog.Title, dialog.Text
	choices := map[string]string{}
	offer := func(option api.Option, index int) {
		request.Options, choices[option.ID] = append(request.Options, option), dialog.Options[index].Label
	}
	switch {
	case dialog.Kind == screen.Trust && dialog.TrustYes() >= 0 && dialog.TrustNo() >= 0:
		request.Kind = api.TrustRequest
		offer(api.Option{ID: api.Trust}, dialog.TrustYes())
		offer(api.Option{ID: api.Reject}, dialog.TrustNo())
		request.Options = append(request.Options, api.Option{ID: api.AlwaysTrust}, api.Option{ID: api.AlwaysReject})
	case dialog.Kind == screen.Resume && dialog.ResumeSummary() >= 0 && dialog.ResumeFull() >= 0:
		request.Kind = api.ResumeRequest
		offer(api.Option{ID: api.Summary}, dialog.ResumeSummary())
		offer(api.Option{ID: api.Full}, dialog.ResumeFull())
	case dialog.Checklist, dialog.Kind == screen.ModelPicker, dialog.Kind == screen.EffortPicker:
	default:
		for i, option := range dialog.Options {
			if indexOf(dialog, option.Label) == i {
				offer(api.Option{ID: strconv.Itoa(i + 1), Label: option.Label, Detail: option.Detail}, i)
			}
		}
	}
	return request, choices
}

func indexOf(dialog *screen.Dialog, label string) int {
	wanted := prompt.OutlineOf(label)
	return slices.IndexFunc(dialog.Options, func(option screen.Option) bool { return prompt.OutlineOf(option.Label) == wanted })
}

func focused(dialog *screen.Dialog) screen.Option {
	if dialog == nil || dialog.Focus < 0 || dialog.Focus >= len(dialog.Options) {
		return screen.Option{}
	}
	return dialog.Options[dialog.Focus]
}

func (c *claude) answerOnScreen(ctx context.Context, answer api.Answer) error {
	closed := api.RequestClosed.With(api.Args{Value: answer.Request})
	isOpen := func() bool { return c.dialog.request != nil && c.dialog.request.ID == answer.Request }
	if !look(c, isOpen) {
		return closed
	}
	err := c.withKeys(ctx, func(h *hand) error {
		if err := h.need(keymap.Accept); err != nil {
			return err
		}
		label := look(c, func() string { return c.dialog.choices[answer.Choices[0].Options[0]] })
		// The focus is moved at least once: that shows that Claude has caught up with the user's keys and takes ours.
		for moves := 0; moves < mostMoves; moves++ {
			var dialog *screen.Dialog
			if !look(c, func() bool { dialog = c.view.Dialog; return isOpen() }) {
				return closed
			}
			if dialog == nil || dialog.Focus < 0 || indexOf(dialog, label) < 0 {
				return api.AnswerInTerminal.Err()
			}
			target := indexOf(dialog, label)
			if dialog.Focus == target && (moves > 0 || len(dialog.Options) == 1) {
				if err := h.do(keymap.Accept); err != nil {
					return err
				}
				return h.await(func() bool { return !isOpen() })
			}
			if err := h.moveFocus(dialog, dialog.Focus < target || dialog.Focus == 0); err != nil {
				return err
			}
		}
		return api.AnswerInTerminal.Err()
	})
	if c.ctx.Err() != nil {
		return nil // the answer was to exit
	}
	if errors.Is(err, driver.ErrNotNow) {
		return errNoEcho
	}
	return err
}

// moveFocus moves one row, and waits to see it. undo stays as it is.
func (h *hand) moveFocus(dialog *screen.Dialog, down bool) error {
	move := keymap.Previous
	if down {
		move = keymap.Next
	}
	if err := h.need(move); err != nil {
		return err
	}
	if err := h.press(h.keymap[move], h.undo...); err != nil {
		return err
	}
	// Never a second key for the same move: a slow Claude would act on both, the second after the focus was verified.
	return h.await(func() bool { return focused(h.c.view.Dialog).Label != focused(dialog).Label })
}
