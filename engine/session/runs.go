package session

import (
	"context"
	"slices"
	"sync"

	"kaiwu/engine/api"
	"kaiwu/engine/store"
)

// A run is a session of its own. This is its parent's side, which shows it as an agent and a recipient, and takes its requests and messages for its own.

// mostEndedRuns is how many runs a session remembers after they have ended.
const mostEndedRuns = 20

// Runs returns the session's runs, oldest first.
func (s *Session) Runs() []*Session {
	if runs := s.runs.Load(); runs != nil {
		return *runs
	}
	return nil
}

// Run returns the run with this id, or nil.
func (s *Session) Run(id string) *Session {
	return s.runThat(func(view *api.Session) bool { return view.ID == id })
}

func (s *Session) runThat(matches func(*api.Session) bool) *Session {
	runs := s.Runs()
	if i := slices.IndexFunc(runs, func(run *Session) bool { return matches(run.View()) }); i >= 0 {
		return runs[i]
	}
	return nil
}

// RestoreRun is Restore for one of the session's runs.
func (s *Session) RestoreRun(saved store.Saved) <-chan struct{} {
	run, known := restore(s.servicesForRun(), saved, s)
	_ = s.do(func() error { s.setRuns(append(s.Runs(), run)); return nil })
	return known
}

func (s *Session) setRuns(runs []*Session) { s.runs.Store(new(slices.Clip(runs))) }

func (s *Session) servicesForRun() *Services {
	services := *s.services
	services.Changed = func() {
		s.poke()
		s.services.Changed()
	}
	return &services
}

// StartRun starts a run whose first message is its task.
func (s *Session) StartRun(ctx context.Context, record store.Session, start Start) (api.Agent, error) {
	run := newSession(s.servicesForRun(), record, s)
	run.ledger.Add(store.Message{ID: api.NewMessageID(), To: api.Lead, Text: record.Task, Delivery: api.Steer})
	run.launching = true
	run.publish()
	var forgotten []*Session
	err := s.do(func() error {
		if l := s.current.Load(); l == nil || l.stopping {
			return api.NotRunning.With(api.Args{Name: s.record.Name})
		}
		runs := s.Runs()
		over := slices.DeleteFunc(slices.Clone(runs), func(other *Session) bool { return other.asRun.Load().agent.State.Active() })
		if len(runs)-len(over) >= api.MaxRuns {
			return api.TooManyRuns.With(api.Args{Count: api.MaxRuns})
		}
		forgotten = slices.DeleteFunc(over[:max(0, len(over)-mostEndedRuns)], func(old *Session) bool { return len(old.View().Pending) > 0 })
		s.setRuns(append(runs, run))
		return nil
	})
	if err != nil {
		return api.Agent{}, err
	}
	if err = run.Start(ctx, start); err != nil {
		forgotten = append(forgotten, run)
	}
	s.forgetRuns(ctx, forgotten)
	return run.asRun.Load().agent, s.caughtUp(err)
}

func (s *Session) forgetRuns(ctx context.Context, runs []*Session) {
	for _, run := range runs {
		_ = run.Remove(ctx) // one that stays in the database is listed again by the next engine
	}
	_ = s.do(func() error {
		s.setRuns(slices.DeleteFunc(slices.Clone(s.Runs()), func(run *Session) bool { return slices.Contains(runs, run) }))
		return nil
	})
}

// StopRun stops one run.
func (s *Session) StopRun(ctx context.Context, id string) error {
	run := s.Run(id)
	if run == nil {
		return api.UnknownAgent.With(api.Args{Value: id})
	}
	return s.caughtUp(run.Stop(ctx))
}

func (s *Session) stopRuns(ctx context.Context) {
	var stopping sync.WaitGroup
	for _, run := range s.Runs() {
		stopping.Go(func() { _ = run.Stop(ctx) })
	}
	stopping.Wait()
}

func (s *Session) sendToRun(ctx context.Context, run *Session, m api.Message) error {
	if err := s.checkRunMode(m.Mode); err != nil {
		return err
	}
	own := m
	own.To = api.Lead
	if own.Delivery == "" {
		own.Delivery = api.Steer
	}
	if err := run.Send(ctx, own); err != nil {
		return err
	}
	// The message is on disk, so a card that cannot be stored yet must not fail it.
	_ = s.do(func() error {
		if name := run.View().Name; s.card(m.ID) == nil {
			s.addCard(m, &api.Route{To: m.To, Name: name, Legs: []api.Leg{{To: m.To, Name: name, Message: m.ID, State: api.LegSent}}})
		}
		return nil
	})
	return s.caughtUp(nil)
}

// editForRun holds the session's own mailbox meanwhile, so that a discarded message is never taken for a received one.
func (s *Session) editForRun(run *Session, edit api.QueueEdit) error {
	return s.caughtUp(s.do(func() error {
		err := run.EditQueue(edit)
		if err == nil {
			s.followEdit(edit)
		}
		return err
	}))
}

func (s *Session) checkRunMode(mode api.Mode) error {
	if limit := s.View().ModeForRuns(); mode.LooserThan(limit) {
		return api.RunTooLoose.With(api.Args{Value: string(limit)})
	}
	return nil
}

// followRuns brings the cards up to date, and lets the runs see the session's own state.
func (s *Session) followRuns() {
	for _, run := range s.Runs() {
		view := run.View()
		for _, pending := range view.Pending {
			s.followPending(pending.ID, pending.State, pending.Problem)
		}
		for _, card := range s.cards {
			if card.Entry.To != view.ID {
				continue
			}
			leg := card.Entry.Route.Legs[0]
			stillPending := func(pending api.Pending) bool { return pending.ID == leg.Message }
			if leg.State == api.LegSent && !slices.ContainsFunc(view.Pending, stillPending) {
				s.setLeg(leg.Message, api.LegReceived, nil)
			}
		}
	}
}

func (s *Session) describeRuns(view *api.Session) {
	for _, run := range s.Runs() {
		now := run.asRun.Load()
		view.Agents = append(view.Agents, now.agent)
		if now.agent.Reachable {
			view.Recipients = append(view.Recipients, api.Recipient{ID: now.agent.ID, Kind: string(api.RunAgent), Name: now.agent.Name})
		}
		for _, pending := range now.view.Pending {
			pending.To = now.agent.ID
			view.Pending = append(view.Pending, pending)
		}
		for _, request := range now.view.Requests {
			request.Agent = now.agent.Name
			view.Requests, view.State = append(view.Requests, request), api.Waiting
		}
	}
}
