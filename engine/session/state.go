package session

import (
	"context"
	"reflect"
	"slices"
	"strconv"
	"sync/atomic"
	"time"

	"kaiwu/engine/api"
	"kaiwu/engine/driver"
	"kaiwu/engine/ledger"
	"kaiwu/engine/settings"
	"kaiwu/engine/store"
)

// mostNotices bounds what a session stores of its own notices.
const mostNotices = 50

// state is what all parts of a session share: what is stored of it, and the mailbox in which that may be changed.
type state struct {
	services *Services
	mailbox  mailbox
	owner    owner

	// These can be read from any goroutine.
	view    atomic.Pointer[api.Session]
	current atomic.Pointer[life] // nil while no Claude runs

	// These belong to the mailbox, and are stored together.
	record, saved store.Session
	ledger        ledger.Ledger
	cards         cards
	// working means that a job runs. That outlasts a Claude: the message that it was being given may yet come back, and must then go first.
	working bool
	// closed means that the session has been removed, or that the engine is stopping. Nothing is stored any more.
	closed bool
}

// owner is what happens after a change.
type owner interface {
	// advance stores the state and starts the next job, and publish shows the state to clients.
	advance() error
	publish()
	// settle does both, and keeps trying if the state cannot be stored.
	settle()
}

// View returns the session as clients see it. The pointer changes when the view does.
func (s *state) View() *api.Session { return s.view.Load() }

// poke makes the session look again at what it does not own.
func (s *state) poke() { s.mailbox.post(func() {}) }

// do runs a step in the mailbox and waits for it.
func (s *state) do(step func() error) error {
	done := make(chan error, 1)
	s.mailbox.post(func() { done <- step() })
	return <-done
}

// commit runs a step whose changes must be on disk, and undoes them if they cannot be.
func (s *state) commit(step func() error) error {
	return s.do(func() error {
		if s.closed {
			return api.EngineGone.Err()
		}
		record, messages, cards := s.record, s.ledger.Clone(), s.cards
		err := step()
		if err == nil {
			err = s.owner.advance()
		}
		if err != nil {
			s.record, s.ledger, s.cards = record, messages, cards
			return err
		}
		s.owner.publish()
		return nil
	})
}

func (s *state) save() error {
	update := s.ledger.Unsaved()
	update.ID, update.Cards = s.record.ID, s.cards.unsaved()
	s.record.OwnMode, s.record.LentMode = s.ledger.Loan()
	if !reflect.DeepEqual(s.record, s.saved) {
		update.Session = &s.record
	}
	if update.Empty() {
		return nil
	}
	if err := s.services.Store.Save(context.Background(), update); err != nil {
		return err
	}
	s.saved, s.cards.saved = s.record, s.cards.list
	s.ledger.Saved()
	return nil
}

func (s *state) settings() (settings.Settings, error) {
	return settings.Load(s.services.SettingsFile)
}

// caughtUp returns err once the view shows all that the process has reported.
func (s *state) caughtUp(err error) error {
	return s.do(func() error { s.owner.settle(); return err })
}

// process returns the running Claude, waiting for one that is being started.
func (s *state) process(ctx context.Context) (driver.Process, error) {
	if l := s.current.Load(); l != nil {
		select {
		case <-l.started:
		case <-ctx.Done():
			if !l.hasStarted() {
				return nil, ctx.Err()
			}
		}
		if l.process != nil {
			return l.process, nil
		}
	}
	return nil, api.NotRunning.With(api.Args{Name: s.View().Name})
}

func (s *state) inTurn(l *life) bool { return s.ledger.InTurn(l.status) }

func (s *state) notify(notice *api.Problem) {
	now := time.Now().Round(0)
	entry := api.Entry{ID: "n" + strconv.FormatInt(now.UnixNano(), 36), Kind: api.NoticeEntry, Time: now, Notice: *notice}
	s.record.Notices = append(latest(s.record.Notices), entry)
}

// latest returns what to keep of a stored list that is about to get one more. Appending to it makes a copy.
func latest[T any](list []T) []T { return slices.Clip(list[max(0, len(list)-mostNotices+1):]) }

// addCard takes no route for a message to the lead. That card is no row of its own: it has the words and extras for Claude's row, as they were sent.
func (s *state) addCard(m api.Message, route *api.Route) {
	entry := api.Entry{ID: m.ID, Kind: api.UserEntry, Text: m.Text, Extras: m.Extras, Time: time.Now().Round(0)}
	if route != nil {
		entry.Kind, entry.To, entry.Route = api.RoutedEntry, route.To, route
	}
	s.cards.list = append(slices.Clip(s.cards.list), &store.Card{Conversation: s.record.Conversation, Entry: entry})
}

// stored returns what is stored of the session.
func (s *state) stored() (record store.Session) {
	_ = s.do(func() error { record = s.record; return nil })
	return record
}

// attempt returns a message as a runtime gets it.
func (s *state) attempt(m store.Message) driver.Message {
	attempt := driver.Message{ID: m.ID, Text: m.Text, Extras: m.Extras, Literal: m.Literal, Conversation: s.record.Conversation, Began: m.Began}
	if m.Agent != "" {
		attempt.To = m.To
	}
	return attempt
}

func (s *state) attempts(messages []store.Message) (attempts []driver.Message) {
	for _, m := range messages {
		attempts = append(attempts, s.attempt(m))
	}
	return attempts
}

// terminal returns the session's terminal, if it is running and has one.
func (s *state) terminal(ctx context.Context) (driver.Terminal, error) {
	process, err := s.process(ctx)
	if err != nil {
		return nil, err
	}
	terminal, ok := process.(driver.Terminal)
	if !ok {
		return nil, api.NoTerminal.With(api.Args{Name: s.View().Name})
	}
	return terminal, nil
}
