package session

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"

	"kaiwu/engine/api"
	"kaiwu/engine/store"
)

// mostEndedRuns is how many runs a session remembers after they have ended.
const mostEndedRuns = 20

// Runs are the separate Claudes that a session has started for side tasks. Each is a session of its own.
// Its parent shows it as an agent and a recipient, and lists its requests and messages as its own.
type Runs struct {
	*state
	list atomic.Pointer[[]*Session]
}

// All returns the session's runs, oldest first.
func (r *Runs) All() []*Session {
	if runs := r.list.Load(); runs != nil {
		return *runs
	}
	return nil
}

// Find returns the run with this id, or nil.
func (r *Runs) Find(id string) *Session {
	return r.that(func(view *api.Session) bool { return view.ID == id })
}

func (r *Runs) that(matches func(*api.Session) bool) *Session {
	runs := r.All()
	if i := slices.IndexFunc(runs, func(run *Session) bool { return matches(run.View()) }); i >= 0 {
		return runs[i]
	}
	return nil
}

// Restore brings back one of the session's runs.
func (r *Runs) Restore(saved store.Saved) <-chan struct{} {
	run, known := restore(r.servicesForRun(), saved, r.state)
	_ = r.do(func() error { r.set(append(r.All(), run)); return nil })
	return known
}

func (r *Runs) set(runs []*Session) { r.list.Store(new(slices.Clip(runs))) }

func (r *Runs) servicesForRun() *Services {
	services := *r.services
	services.Changed = func() {
		r.poke()
		r.services.Changed()
	}
	return &services
}

// Start starts a run whose first message is its task.
func (r *Runs) Start(ctx context.Context, record store.Session, start Start) (api.Agent, error) {
	run := newSession(r.servicesForRun(), record, r.state)
	run.ledger.Add(store.Message{ID: api.NewMessageID(), To: api.Lead, Text: record.Task, Delivery: api.Steer})
	run.asRun.launching = true
	run.publish()
	var forgotten []*Session
	err := r.do(func() error {
		if l := r.current.Load(); l == nil || l.stopping {
			return api.NotRunning.With(api.Args{Name: r.record.Name})
		}
		runs := r.All()
		over := slices.DeleteFunc(slices.Clone(runs), func(other *Session) bool { return other.asRun.shown.Load().agent.State.Active() })
		if len(runs)-len(over) >= api.MaxRuns {
			return api.TooManyRuns.With(api.Args{Limit: api.MaxRuns})
		}
		forgotten = slices.DeleteFunc(over[:max(0, len(over)-mostEndedRuns)], func(old *Session) bool { return len(old.View().Pending) > 0 })
		r.set(append(runs, run))
		return nil
	})
	if err != nil {
		return api.Agent{}, err
	}
	if err = run.Start(ctx, start); err != nil {
		forgotten = append(forgotten, run)
	}
	r.forget(ctx, forgotten)
	return run.asRun.shown.Load().agent, r.caughtUp(err)
}

func (r *Runs) forget(ctx context.Context, runs []*Session) {
	for _, run := range runs {
		_ = run.Remove(ctx) // one that stays in the database is listed again by the next engine
	}
	_ = r.do(func() error {
		r.set(slices.DeleteFunc(slices.Clone(r.All()), func(run *Session) bool { return slices.Contains(runs, run) }))
		return nil
	})
}

// Stop stops one run.
func (r *Runs) Stop(ctx context.Context, id string) error {
	run := r.Find(id)
	if run == nil {
		return api.UnknownAgent.With(api.Args{Value: id})
	}
	return r.caughtUp(run.Stop(ctx))
}

func (r *Runs) stopAll(ctx context.Context) {
	var stopping sync.WaitGroup
	for _, run := range r.All() {
		stopping.Go(func() { _ = run.Stop(ctx) })
	}
	stopping.Wait()
}

func (r *Runs) send(ctx context.Context, run *Session, m api.Message) error {
	if err := r.checkMode(m.Mode); err != nil {
		return err
	}
	own := m
	own.To = api.Lead
	if own.Delivery == "" {
		own.Delivery = api.Steer
	}
	if err := run.Outbox.Send(ctx, own); err != nil {
		return err
	}
	// The message is on disk, so a card that cannot be stored yet must not fail it.
	_ = r.do(func() error {
		if name := run.View().Name; r.cards.find(m.ID) == nil {
			r.addCard(m, &api.Route{To: m.To, Name: name, Legs: []api.Leg{{To: m.To, Name: name, Message: m.ID, State: api.LegSent}}})
		}
		return nil
	})
	return r.caughtUp(nil)
}

// edit holds the session's own mailbox meanwhile, so that a discarded message is never taken for a received one.
func (r *Runs) edit(run *Session, edit api.QueueEdit) error {
	return r.caughtUp(r.do(func() error {
		err := run.Outbox.Edit(edit)
		if err == nil {
			r.cards.followEdit(edit)
		}
		return err
	}))
}

func (r *Runs) checkMode(mode api.Mode) error {
	if limit := r.View().ModeForRuns(); mode.LooserThan(limit) {
		return api.RunTooLoose.With(api.Args{Mode: limit})
	}
	return nil
}

// follow brings the cards up to date, and lets the runs see the session's own state.
func (r *Runs) follow() {
	for _, run := range r.All() {
		view := run.View()
		for _, pending := range view.Pending {
			r.cards.followPending(pending.ID, pending.State, pending.Problem)
		}
		for _, card := range r.cards.list {
			if card.Entry.To != view.ID {
				continue
			}
			leg := card.Entry.Route.Legs[0]
			stillPending := func(pending api.Pending) bool { return pending.ID == leg.Message }
			if leg.State == api.LegSent && !slices.ContainsFunc(view.Pending, stillPending) {
				r.cards.setLeg(leg.Message, api.LegReceived, nil)
			}
		}
	}
}

func (r *Runs) describe(view *api.Session) {
	for _, run := range r.All() {
		now := run.asRun.shown.Load()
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
