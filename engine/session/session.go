// Package session is one session: its state, ledger, requests and controls, whatever its runtime.
//
// All of a session's state belongs to its mailbox, which runs one step at a time. Whatever
// takes long, such as a write to the terminal, runs outside it and posts its result.
package session

import (
	"context"
	"log/slog"
	"reflect"
	"sync/atomic"
	"time"

	"kaiwu/engine/api"
	"kaiwu/engine/deadline"
	"kaiwu/engine/driver"
	"kaiwu/engine/ledger"
	"kaiwu/engine/settings"
	"kaiwu/engine/store"
)

// saveAgain is how soon a failed write to the database is tried again.
const saveAgain = time.Second

// Services are what the engine gives to every session.
type Services struct {
	Store        *store.Store
	Runtimes     map[api.Runtime]driver.Runtime
	SettingsFile string
	NewCrew      func(claudeDir string, started time.Time, known []api.Agent, listener CrewListener) Crew
	// RunResult reads a run's result from its conversation.
	RunResult func(log []api.Entry) (string, []api.Finding)
	// Changed is called after a session's view or log has changed.
	Changed func()
}

// Session is safe for concurrent use.
type Session struct {
	services *Services
	mailbox  mailbox
	// parent is nil unless the session is a run.
	parent *Session

	// These can be read from any goroutine.
	view    atomic.Pointer[api.Session]
	log     atomic.Pointer[Log]
	current atomic.Pointer[life] // nil while no Claude runs
	runs    atomic.Pointer[[]*Session]
	asRun   atomic.Pointer[runView]

	claims claims

	// known closes once a restored session has heard what became of its Claude.
	known chan struct{}

	record, saved     store.Session
	ledger            ledger.Ledger
	alarm             deadline.Alarm
	saveProblem       *api.Problem
	closed            bool
	cards, savedCards []*store.Card
	// working outlasts a Claude: the message that it was being given may yet come back, and must then go first.
	working bool

	// These are a run's. It is launching until its Claude is being started.
	launching  bool
	result     *api.Run
	activity   string
	lastActive time.Time
}

// New returns a stopped session that is stored once it starts.
func New(services *Services, record store.Session) *Session { return newSession(services, record, nil) }

func newSession(services *Services, record store.Session, parent *Session) *Session {
	s := &Session{services: services, parent: parent, record: record, known: make(chan struct{})}
	if len(record.Handle) == 0 {
		close(s.known)
	}
	s.mailbox.afterSteps = s.settle
	s.ledger = ledger.New(nil, &s.claims.Claims, "")
	s.log.Store(&Log{stopped: len(record.Handle) == 0})
	s.publish()
	return s
}

// Restore returns a stored session, and adopts its Claude if one was running.
// The channel closes when the session knows its state.
func Restore(services *Services, saved store.Saved) (*Session, <-chan struct{}) {
	return restore(services, saved, nil)
}

func restore(services *Services, saved store.Saved, parent *Session) (*Session, <-chan struct{}) {
	s := newSession(services, saved.Session, parent)
	s.saved, s.cards, s.savedCards = saved.Session, saved.Cards, saved.Cards
	s.claims.Add(saved.Claims...)
	s.ledger = ledger.New(saved.Outbox, &s.claims.Claims, saved.Session.OwnMode)
	if len(saved.Session.Handle) == 0 {
		s.ledger.Plan(s.claude(nil)) // for the reasons
		s.publish()
	} else {
		_ = s.do(func() error { s.adopt(); return nil })
	}
	return s, s.known
}

// View returns the session as clients see it. The pointer changes when the view does.
func (s *Session) View() *api.Session { return s.view.Load() }

// Record returns what is stored of the session.
func (s *Session) Record() (record store.Session) {
	_ = s.do(func() error { record = s.record; return nil })
	return record
}

// Rename stores a new name.
func (s *Session) Rename(name string) error {
	return s.commit(func() error { s.record.Name = name; return nil })
}

// poke makes the session look again at what it does not own.
func (s *Session) poke() { s.mailbox.post(func() {}) }

// do runs a step in the mailbox and waits for it.
func (s *Session) do(step func() error) error {
	done := make(chan error, 1)
	s.mailbox.post(func() { done <- step() })
	return <-done
}

// commit runs a step whose changes must be on disk, and undoes them if they cannot be.
func (s *Session) commit(step func() error) error {
	return s.do(func() error {
		if s.closed {
			return api.EngineGone.Err()
		}
		record, messages, cards := s.record, s.ledger.Clone(), s.cards
		err := step()
		if err == nil {
			err = s.advance()
		}
		if err != nil {
			s.record, s.ledger, s.cards = record, messages, cards
			return err
		}
		s.publish()
		return nil
	})
}

// settle follows every batch of steps.
func (s *Session) settle() {
	if s.closed {
		return
	}
	err := s.advance()
	due := s.ledger.Due()
	s.saveProblem = nil
	if err != nil {
		slog.Error("saving a session", "session", s.record.ID, "error", err)
		s.saveProblem, due = api.AsProblem(err), time.Now().Add(saveAgain)
	}
	s.alarm.Set(due, s.poke)
	s.publish()
}

// advance saves the session and starts its next job. A message is typed
// only after the disk says so, which also covers accepting it with one sync.
func (s *Session) advance() error {
	l, now := s.current.Load(), time.Now()
	s.ledger.Review(s.claude(l), now)
	s.followDepartures()
	s.followOthers()
	next := s.nextJob(l)
	var before ledger.Ledger
	if next.step.Kind != ledger.Nothing {
		before = s.ledger.Clone()
		next.step = s.ledger.Begin(next.step, l.status, now)
	}
	if err := s.save(); err != nil {
		if next.step.Kind != ledger.Nothing {
			s.ledger = before
		}
		return err
	}
	s.startJob(l, next)
	return nil
}

// followOthers draws the conclusions from what teammates, runs and the parent have done.
func (s *Session) followOthers() {
	if s.parent != nil {
		s.superviseRun()
		s.keepResult()
	}
	for _, pending := range s.ledger.ForTeammates() {
		s.followPending(pending.ID, pending.State, pending.Problem)
	}
	s.followRuns()
}

func (s *Session) save() error {
	update := s.ledger.Unsaved()
	update.ID, update.Cards, s.record.OwnMode = s.record.ID, s.unsavedCards(), s.ledger.OwnMode()
	if !reflect.DeepEqual(s.record, s.saved) {
		update.Session = &s.record
	}
	if update.Empty() {
		return nil
	}
	if err := s.services.Store.Save(context.Background(), update); err != nil {
		return err
	}
	s.saved, s.savedCards = s.record, s.cards
	s.ledger.Saved()
	return nil
}

func (s *Session) settings() (settings.Settings, error) {
	return settings.Load(s.services.SettingsFile)
}
