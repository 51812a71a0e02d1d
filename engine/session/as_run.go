package session

import (
	"cmp"
	"slices"

	"kaiwu/engine/api"
)

// This is what a session does besides when it is another's run.

// runView is a run at one moment, as its parent shows it.
type runView struct {
	view  *api.Session
	agent api.Agent
}

// superviseRun ends a run when its work or its parent has ended, and keeps it no freer than its parent.
func (s *Session) superviseRun() {
	l := s.current.Load()
	if l == nil && !s.launching {
		s.ledger.FailHeld(api.RecipientGone.With(api.Args{Name: s.record.Name}))
	}
	if l == nil || l.stopping {
		return
	}
	parent := s.parent.View()
	limit := parent.ModeForRuns()
	tooLoose := s.record.Run.Kind == api.DelegateRun && l.status.Controls.Mode.LooserThan(limit) && s.record.Upcoming.Mode == ""
	switch {
	case !parent.State.Live(), tooLoose && l.tightenedTo == limit:
		s.stopSoon(l)
	case tooLoose:
		s.record.Upcoming.Mode, l.tightenedTo = limit, limit
	case s.record.Run.Bounded && !s.hasWork(l):
		s.record.Finished = true
		s.stopSoon(l)
	case s.record.Upcoming.Mode == "":
		l.tightenedTo = ""
	}
}

func (s *Session) hasWork(l *life) bool {
	return !l.status.Ready || s.inTurn(l) || s.ledger.Holds() || len(l.status.Requests) > 0
}

func (s *Session) stopSoon(l *life) {
	l.stopping = true
	go func() { _ = s.Stop(l.ctx) }()
}

// takesMessages is false for a run that is over or about to be. A session always takes them.
func (s *Session) takesMessages() bool {
	l := s.current.Load()
	return s.parent == nil || s.launching || (l != nil && !l.stopping)
}

// noteResult keeps the run's result up to date with its conversation.
func (s *Session) noteResult(recorded, streaming []api.Entry) {
	log := slices.Concat(recorded, streaming)
	if len(log) == 0 {
		return
	}
	s.result = new(*s.record.Run)
	s.result.Result, s.result.Findings = s.services.RunResult(log)
	last := log[len(log)-1]
	if s.result.Failure = nil; last.Notice.Code == api.NoticeAPIError {
		s.result.Failure = &last.Notice
	}
	s.activity, s.lastActive = last.Line(), last.Time
}

// keepResult stores the result between turns, and not at every streamed line.
func (s *Session) keepResult() {
	if l := s.current.Load(); s.result != nil && (l == nil || !l.status.Busy) {
		s.record.Run, s.record.LastActive = s.result, s.lastActive
	}
}

func (s *Session) describeAsRun(view *api.Session) *runView {
	record, l := s.record, s.current.Load()
	agent := api.Agent{
		ID: record.ID, Kind: api.RunAgent, Name: record.Name, Task: record.Task, Run: record.Run, Problem: view.Problem,
		State: api.AgentStopped, Activity: s.activity, LastActive: record.LastActive, Reachable: s.takesMessages(),
	}
	if agent.Reachable {
		agent.Recipient = record.ID
	}
	if !s.lastActive.IsZero() {
		agent.LastActive = s.lastActive
	}
	switch {
	case len(view.Requests) > 0:
		agent.State = api.AgentWaiting
	case s.launching, l != nil && (l.stopping || s.hasWork(l)):
		agent.State = api.AgentWorking
	case l != nil:
		agent.State = api.AgentIdle
	case record.Failed, record.Finished && record.Run.Failure != nil:
		agent.State, agent.Problem = api.AgentFailed, cmp.Or(view.Problem, record.Run.Failure)
	case record.Finished:
		agent.State = api.AgentDone
	}
	return &runView{view: view, agent: agent}
}
