package tray

import (
	"slices"
	"strings"

	"kaiwu/engine/api"
)

// bodyWidth, in terminal columns, is about what a notification has room for.
const bodyWidth = 200

// notice is a notification. Its key is never that of another request, turn or failure while it stands.
type notice struct {
	key         string
	title, body string
	// generic says the same with no word from a session, for when a notification has to pass through a script.
	generic string
	// lasting notices stay until they are dealt with.
	lasting bool
	open    Action
	buttons []Item
}

// watcher works out which notices should stand, from one state after another.
type watcher struct {
	before   map[string]api.State // by session
	known    map[string]bool      // the keys of all that could stand, shown or not
	standing []notice
}

// step returns the notices for this state. A notice is raised only at the moment when its cause appears.
// It goes when the cause does, or when the user looks at its session.
func (w *watcher) step(s State) []notice {
	if s.Offline { // any request may have been answered since
		*w = watcher{}
		return nil
	}
	next := watcher{before: map[string]api.State{}, known: map[string]bool{}}
	for _, session := range s.Sessions {
		next.before[session.ID] = session.State
		// Claude is idle a moment before the session is ready. Until then its turn still counts as running.
		if w.before[session.ID] == api.Busy && session.Attention.Level == api.AtRest && !session.Attention.Ready && len(session.Pending) == 0 {
			next.before[session.ID] = api.Busy
		}
		for _, n := range w.causes(s, s.Words.Session(session)) {
			next.known[n.key] = true
			stands := !w.known[n.key] || slices.ContainsFunc(w.standing, func(other notice) bool { return other.key == n.key })
			if stands && !slices.Contains(s.InFront, session.ID) && s.Notifications != api.NotifyOff {
				next.standing = append(next.standing, n)
			}
		}
	}
	*w = next
	return w.standing
}

func (w *watcher) causes(s State, session api.Session) (notices []notice) {
	add := func(kind, key, body string) *notice {
		notices = append(notices, notice{
			key: session.ID + "/" + key, body: body, lasting: kind != "finished", open: Action{Verb: Show, Session: session.ID},
			title:   s.Words.Format("notify."+kind, api.Args{Name: plain(session.Name, nameWidth)}),
			generic: s.Words.Text("notify.generic." + kind),
		})
		return &notices[len(notices)-1]
	}
	for _, need := range session.Attention.Needs {
		key := string(need.Kind) + need.ID
		request, _ := session.FindRequest(need.ID)
		message, _ := session.FindPending(need.ID)
		switch need.Kind {
		case api.RequestNeed:
			item := s.request(session, request)
			sessionName := s.say("tray.request", api.Args{Name: plain(session.Name, nameWidth)}) // the title has it already
			n := add("needs_you", key, strings.TrimPrefix(item.Label, sessionName))
			if request.Reason != "" {
				n.body += "\n" + plain(request.Reason, bodyWidth)
			}
			n.open.Request, n.buttons = request.ID, item.Items
		case api.ProblemNeed:
			add("needs_you", key, plain(session.Error, bodyWidth))
		case api.LimitNeed:
			add("limit", key, plain(session.Usage.Limit, bodyWidth))
		case api.UndeliveredNeed:
			add("undelivered", key, plain(s.Words.Pending(message), bodyWidth))
		case api.HeldNeed:
			add("needs_you", key, plain(s.Words.Pending(message), bodyWidth))
		}
	}
	// A failure or the end of a turn is announced only if it happened while the app was watching.
	before, seen := w.before[session.ID]
	if session.State == api.Failed && (seen && before != api.Failed || w.known[session.ID+"/failed"]) {
		add("failed", "failed", plain(session.Error, bodyWidth))
	}
	finished := session.Attention.Ready && (before == api.Busy || w.known[session.ID+"/finished"])
	if finished && s.Notifications != api.NotifyNeedsYou {
		add("finished", "finished", s.Words.Text("notify.finished_body"))
	}
	return notices
}
