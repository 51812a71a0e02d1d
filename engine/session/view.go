package session

import (
	"cmp"
	"reflect"
	"slices"
	"time"

	"kaiwu/engine/api"
	"kaiwu/engine/attention"
)

// publish makes the present state the one that clients see.
func (s *Session) publish() {
	record := s.record
	view := &api.Session{
		ID: record.ID, Name: record.Name, Dir: record.Dir, Runtime: record.Runtime, Host: record.Host, Created: record.Created,
		Worktree: record.Worktree,
		State:    api.Stopped, Problem: record.Problem, LastScreen: record.LastScreen, ClaudeSession: record.Conversation,
		Model: record.Verified.Model, Effort: record.Verified.Effort, Mode: record.Verified.Mode,
		Upcoming: record.Upcoming, RestartFor: record.RestartFor, SavedDraft: record.SavedDraft,
		Usage: record.Usage, Dormant: record.Dormant, Profile: record.Profile,
		Pending: s.ledger.Pending(time.Now()), Requests: []api.Request{}, Recipients: s.Outbox.recipients(),
		Agents: append([]api.Agent{}, record.Agents...),
	}
	l := s.current.Load()
	if l != nil {
		l.describe(view)
	} else if record.Failed {
		view.State = api.Failed
	}
	view.Problem = cmp.Or(s.saveProblem, view.Problem)
	for _, pending := range view.Pending {
		if pending.Reason == api.ForDraft && l != nil {
			view.Draft = l.status.Draft
		}
	}
	s.Runs.describe(view)
	*view = attention.Annotated(*view)
	// The last records of a turn may yet show that it met a limit, and a notification cannot be taken back.
	view.Attention.Ready = view.Attention.Ready && l != nil && l.status.TurnRecorded
	s.Conversation.refresh()
	s.show(view)
}

func (s *Session) show(view *api.Session) {
	before := s.view.Load()
	changed := !reflect.DeepEqual(view, before)
	if changed {
		s.view.Store(view)
	}
	if s.asRun != nil {
		now := s.asRun.describe(view)
		changed = !reflect.DeepEqual(now, s.asRun.shown.Swap(now))
	}
	if changed {
		s.services.Changed()
	}
	if before != nil && (before.Mode != view.Mode || before.State.Live() != view.State.Live()) {
		for _, run := range s.Runs.All() {
			run.poke()
		}
	}
}

func (l *life) describe(view *api.Session) {
	view.PID, view.Can, view.Problem, view.LastScreen = l.status.PID, l.status.Can, l.status.Problem, ""
	if l.agents != nil {
		view.Agents = slices.Clone(l.agents)
		for i, agent := range view.Agents {
			if l.reaches(agent) {
				view.Agents[i].Recipient = recipientID(agent)
			}
		}
	}
	view.Usage, view.Dormant = l.status.Usage, false
	for _, request := range l.status.Requests {
		if !l.byPolicy[request.ID] {
			view.Requests = append(view.Requests, request)
		}
	}
	switch {
	case len(view.Requests) > 0:
		view.State = api.Waiting
	case !l.status.Ready:
		view.State = api.Starting
	case l.status.Busy:
		view.State = api.Busy
	default:
		view.State = api.Idle
	}
}
