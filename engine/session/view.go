package session

import (
	"cmp"
	"reflect"
	"time"

	"kaiwu/engine/api"
)

// publish makes the present state the one that clients see.
func (s *Session) publish() {
	record := s.record
	view := &api.Session{
		ID: record.ID, Name: record.Name, Dir: record.Dir, Runtime: record.Runtime, Host: record.Host, Created: record.Created,
		State: api.Stopped, Problem: record.Problem, LastScreen: record.LastScreen, ClaudeSession: record.Conversation,
		Model: record.Verified.Model, Effort: record.Verified.Effort, Mode: record.Verified.Mode,
		Upcoming: record.Upcoming, RestartFor: record.RestartFor, SavedDraft: record.SavedDraft,
		Usage: record.Usage, Dormant: record.Dormant,
		Pending: []api.Pending{}, Requests: []api.Request{}, Recipients: []api.Recipient{{ID: api.Lead, Kind: api.Lead}},
	}
	r := s.current.Load()
	if r != nil {
		r.describe(view)
	} else if record.Failed {
		view.State = api.Failed
	}
	view.Problem = cmp.Or(s.saveProblem, view.Problem)
	for _, m := range s.outbox.messages {
		pending := m.pending(r != nil)
		view.Pending = append(view.Pending, pending)
		if pending.Reason == api.ForDraft && r != nil {
			view.Draft = r.status.Draft
		}
	}
	if !reflect.DeepEqual(view, s.view.Load()) {
		s.view.Store(view)
		s.services.Changed()
	}
}

func (r *run) describe(view *api.Session) {
	view.PID, view.Can, view.Problem, view.LastScreen = r.status.PID, r.status.Can, r.status.Problem, ""
	view.Usage, view.Dormant = r.status.Usage, false
	for _, request := range r.status.Requests {
		if !r.byPolicy[request.ID] {
			view.Requests = append(view.Requests, request)
		}
	}
	switch {
	case len(view.Requests) > 0:
		view.State = api.Waiting
	case !r.status.Ready:
		view.State = api.Starting
	case r.status.Busy:
		view.State = api.Busy
	default:
		view.State = api.Idle
	}
}

func (m *message) pending(running bool) api.Pending {
	now := api.Pending{ID: m.ID, To: m.To, Text: m.Text, State: m.State, Delivery: m.Delivery, Mode: m.Mode, Problem: m.Problem}
	switch {
	case m.State != api.Held:
	case m.Stale:
		now.Reason = api.ForConversation
	case !running:
		now.Reason = api.ForStopped
	default:
		now.Reason = cmp.Or(m.reason, api.ForBusy)
	}
	now.Since = m.shown.Since
	if now.State != m.shown.State || now.Reason != m.shown.Reason {
		now.Since = time.Now()
	}
	m.shown = now
	return now
}
