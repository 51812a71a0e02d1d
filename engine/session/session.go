// Package session is one session: its state, outbox, requests and controls, whatever its runtime.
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
	"kaiwu/engine/driver"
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

	// known closes once a restored session has heard what became of its Claude.
	known chan struct{}

	record, saved     store.Session
	outbox            outbox
	saveProblem       *api.Problem
	saveTimer         *time.Timer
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
	s.log.Store(&Log{})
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
	s.outbox.restore(saved.Outbox)
	if len(saved.Session.Handle) == 0 {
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
		record, outbox, cards := s.record, s.outbox.clone(), s.cards
		err := step()
		if err == nil {
			err = s.advance()
		}
		if err != nil {
			s.record, s.outbox, s.cards = record, outbox, cards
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
	s.saveProblem = nil
	if err != nil {
		slog.Error("saving a session", "session", s.record.ID, "error", err)
		s.saveProblem = api.AsProblem(err)
		if s.saveTimer != nil {
			s.saveTimer.Stop()
		}
		s.saveTimer = time.AfterFunc(saveAgain, s.poke)
	}
	s.publish()
}

// advance saves the session and starts its next job. A message is typed
// only after the disk says so, which also covers accepting it with one sync.
func (s *Session) advance() error {
	s.takeModeBack()
	s.followOthers()
	job := s.nextJob()
	var before message
	if job.kind == deliverJob {
		before = *job.message
		job.message.begin()
	}
	if err := s.save(); err != nil {
		if job.kind == deliverJob {
			*job.message = before
		}
		return err
	}
	if job.kind == deliverJob {
		s.outbox.spareNextTurn()
	}
	s.startJob(job)
	return nil
}

// followOthers draws the conclusions from what teammates, runs and the parent have done.
func (s *Session) followOthers() {
	if s.parent != nil {
		s.superviseRun()
		s.keepResult()
	}
	s.watchOverTeammateMessages()
	for _, m := range s.outbox.messages {
		if m.forTeammate() {
			s.followPending(m.ID, m.State, m.Problem)
		}
	}
	s.followRuns()
}

func (s *Session) save() error {
	update := store.Update{ID: s.record.ID, Messages: s.outbox.unsaved(), Finished: s.outbox.finished, Cards: s.unsavedCards()}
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
	s.outbox.markSaved()
	return nil
}

func (s *Session) settings() (settings.Settings, error) {
	return settings.Load(s.services.SettingsFile)
}
