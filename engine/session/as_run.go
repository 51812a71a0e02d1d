package session

import (
	"cmp"
	"context"
	"slices"
	"sync/atomic"
	"time"

	"kaiwu/engine/api"
)

// asRun is what a session does besides when it is another's run.
type asRun struct {
	*state
	parent *state
	stop   func(context.Context) error
	// shown can be read from any goroutine.
	shown atomic.Pointer[runView]

	// launching is true until its Claude is being started.
	launching  bool
	result     *api.Run
	activity   string
	lastActive time.Time
}

// runView is a run at one moment, as its parent shows it.
type runView struct {
	view  *api.Session
	agent api.Agent
}

// supervise ends a run when its work or its parent has ended, and keeps it no freer than its parent.
func (a *asRun) supervise() {
	l := a.current.Load()
	if l == nil && !a.launching {
		a.ledger.FailHeld(api.RecipientGone.With(api.Args{Name: a.record.Name}))
	}
	if l == nil || l.stopping {
		return
	}
	parent := a.parent.View()
	limit := parent.ModeForRuns()
	tooLoose := a.record.Run.Kind == api.DelegateRun && l.status.Controls.Mode.LooserThan(limit) && a.record.Upcoming.Mode == ""
	switch {
	case !parent.State.Live(), tooLoose && l.tightenedTo == limit:
		a.stopSoon(l)
	case tooLoose:
		a.record.Upcoming.Mode, l.tightenedTo = limit, limit
	case a.record.Run.Bounded && !a.hasWork(l):
		a.record.Finished = true
		a.stopSoon(l)
	case a.record.Upcoming.Mode == "":
		l.tightenedTo = ""
	}
}

func (a *asRun) hasWork(l *life) bool {
	return !l.status.Ready || a.inTurn(l) || a.ledger.Holds() || len(l.status.Requests) > 0
}

func (a *asRun) stopSoon(l *life) {
	l.stopping = true
	go func() { _ = a.stop(l.ctx) }()
}

// takesMessages is false for a run that is over or about to be.
func (a *asRun) takesMessages() bool {
	l := a.current.Load()
	return a.launching || (l != nil && !l.stopping)
}

// noteResult keeps the run's result up to date with its conversation.
func (a *asRun) noteResult(recorded, streaming []api.Entry) {
	log := slices.Concat(recorded, streaming)
	if len(log) == 0 {
		return
	}
	a.result = new(*a.record.Run)
	a.result.Result, a.result.Findings = a.services.RunResult(log)
	last := log[len(log)-1]
	if a.result.Failure = nil; last.Notice.Code == api.NoticeAPIError {
		a.result.Failure = &last.Notice
	}
	a.activity, a.lastActive = last.Line(), last.Time
}

// keepResult stores the result between turns, and not at every streamed line.
func (a *asRun) keepResult() {
	if l := a.current.Load(); a.result != nil && (l == nil || !l.status.Busy) {
		a.record.Run, a.record.LastActive = a.result, a.lastActive
	}
}

func (a *asRun) describe(view *api.Session) *runView {
	record, l := a.record, a.current.Load()
	agent := api.Agent{
		ID: record.ID, Kind: api.RunAgent, Name: record.Name, Task: record.Task, Run: record.Run, Problem: view.Problem,
		State: api.AgentStopped, Activity: a.activity, LastActive: record.LastActive, Reachable: a.takesMessages(),
	}
	if agent.Reachable {
		agent.Recipient = record.ID
	}
	if !a.lastActive.IsZero() {
		agent.LastActive = a.lastActive
	}
	switch {
	case len(view.Requests) > 0:
		agent.State = api.AgentWaiting
	case a.launching, l != nil && (l.stopping || a.hasWork(l)):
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
