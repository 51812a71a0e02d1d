package terminal

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"kaiwu/engine/api"
	"kaiwu/engine/claude/prompt"
	"kaiwu/engine/claude/screen"
	"kaiwu/engine/claude/status"
	"kaiwu/internal/deadline"
)

const (
	// dialogSettles is how long a dialog must stand before it takes keys reliably. Earlier keys are dropped, and the focus snaps back.
	dialogSettles = 400 * time.Millisecond
	// strangeScreenSettles is how long a screen that is not understood must stand before it counts as a dialog. It may be a passing one.
	strangeScreenSettles = 3 * time.Second
	// commandScreen is the identity of all that a command shows, so that working in it makes no new requests.
	commandScreen = "command"
)

// dialogs tells whether something has taken the input box's place. It makes a request
// of a dialog that no hook stands for, which is known from the screen alone and answered with keys.
type dialogs struct {
	display     *display
	activity    *status.Status
	permissions *permissions
	readiness   *readiness
	clock       *deadline.Clock

	// identity is what the dialog says, apart from the focus. It is empty when there is no dialog.
	identity string
	since    time.Time
	// request is nil until the dialog has settled, and choices has the label behind each of its options.
	request *api.Request
	choices map[string]string
	// lastKind is the kind of the latest dialog, which tells how far a start came that then failed.
	lastKind screen.DialogKind
}

// inTheWay reports whether keys could go anywhere but to the lead's input box.
func (d *dialogs) inTheWay() bool { return d.display.view.Box == nil || d.known() }

// known reports whether a dialog is what has taken the box's place, rather than a screen that cannot be read.
func (d *dialogs) known() bool {
	return d.display.view.Covered || d.activity.Activity == status.Waiting || d.permissions.leadIsAsking()
}

// asking reports whether a dialog is on the screen, or is about to be.
func (d *dialogs) asking() bool { return d.display.view.Dialog != nil || d.permissions.leadIsAsking() }

// follow opens and closes the request. With ignore, what the screen shows is not for the user to answer.
func (d *dialogs) follow(ignore bool) {
	view := d.display.view
	identity, settles := "", dialogSettles
	switch {
	case ignore || d.permissions.mayBeOnScreen():
	case d.showsCommand():
		identity = commandScreen
	case view.Dialog != nil:
		d.lastKind, identity = view.Dialog.Kind, identify(view.Dialog)
	case d.activity.Activity == status.Waiting && view.Box == nil:
		identity = "waiting"
	case !d.readiness.takesInput() && view.Box == nil && d.display.frame.Grid.Text() != "":
		identity, settles = "strange", strangeScreenSettles
	}
	if identity != d.identity {
		d.identity, d.since, d.request = identity, d.clock.Now(), nil
	}
	// The dialog of a request that a hook has just answered may linger for a moment.
	if identity != "" && d.request == nil && d.clock.Past(later(d.since, d.permissions.lastClosed).Add(settles)) {
		if identity == commandScreen {
			d.request, d.choices = requestFor(nil) // its text would be out of date with the next key
		} else {
			d.request, d.choices = requestFor(view.Dialog)
		}
	}
	// Claude may say that a command is up long before it has drawn its screen.
	if identity == commandScreen && d.request != nil && d.request.Title == "" && view.Dialog != nil {
		d.request.Title = view.Dialog.Name()
	}
}

// showsCommand reports whether the screen of a command such as /config is up, which only the terminal can work.
func (d *dialogs) showsCommand() bool {
	view := d.display.view
	if view.Dialog == nil {
		return d.activity.InCommand() && view.Box == nil
	}
	return d.activity.InCommand() && !view.Dialog.EndsWithAChoice()
}

func (d *dialogs) isOpen(request string) bool { return d.request != nil && d.request.ID == request }

// requests returns all that the user is asked, by hooks and on the screen. raisedBy is the message whose command is on the screen.
func (d *dialogs) requests(raisedBy string) []api.Request {
	shown := d.display.view.Dialog
	requests := d.permissions.requests(shown)
	if d.request != nil {
		request := *d.request
		request.Careful, request.RaisedBy = shown != nil && shown.AsksOnce(), raisedBy
		requests = append(requests, request)
	}
	return requests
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
