// Package session is one session: its state, ledger, requests and controls, whatever its runtime.
//
// All of a session's state belongs to its mailbox, which runs one step at a time. Whatever
// takes long, such as a write to the terminal, runs outside it and posts its result.
package session

import (
	"log/slog"
	"time"

	"kaiwu/engine/api"
	"kaiwu/engine/driver"
	"kaiwu/engine/ledger"
	"kaiwu/engine/store"
	"kaiwu/internal/deadline"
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

// Session is safe for concurrent use. It starts and follows its Claude; its parts do the rest.
type Session struct {
	*state
	Outbox       *Outbox
	Conversation *Conversation
	Requests     *Requests
	Controls     *Controls
	Drafts       *Drafts
	Runs         *Runs
	// asRun is nil unless the session is another's run.
	asRun  *asRun
	worker worker

	// known closes once a restored session has heard what became of its Claude.
	known       chan struct{}
	alarm       deadline.Alarm
	saveProblem *api.Problem
}

// New returns a stopped session that is stored once it starts.
func New(services *Services, record store.Session) *Session { return newSession(services, record, nil) }

// newSession takes no parent, unless it is to be a run.
func newSession(services *Services, record store.Session, parent *state) *Session {
	shared := &state{services: services, record: record}
	s := &Session{
		state: shared, known: make(chan struct{}),
		Conversation: &Conversation{state: shared}, Controls: &Controls{shared}, Drafts: &Drafts{shared}, Runs: &Runs{state: shared},
	}
	s.Outbox = &Outbox{state: shared, runs: s.Runs, takesMessages: func() bool { return true }}
	s.Requests, s.worker = &Requests{shared, s.Runs}, worker{shared, s.Controls}
	if parent != nil {
		s.asRun = &asRun{state: shared, parent: parent, stop: s.Stop}
		s.Outbox.takesMessages = s.asRun.takesMessages
	}
	if len(record.Handle) == 0 {
		close(s.known)
	}
	s.owner, s.mailbox.afterSteps = s, s.settle
	s.ledger = ledger.New(nil, &s.Conversation.claims, "", "")
	s.Conversation.log.Store(&Log{stopped: len(record.Handle) == 0, cutOff: record.CutOff})
	s.publish()
	return s
}

// Restore returns a stored session, and adopts its Claude if one was running.
// The channel closes when the session knows its state.
func Restore(services *Services, saved store.Saved) (*Session, <-chan struct{}) {
	return restore(services, saved, nil)
}

func restore(services *Services, saved store.Saved, parent *state) (*Session, <-chan struct{}) {
	s := newSession(services, saved.Session, parent)
	s.saved, s.cards = saved.Session, cards{saved.Cards, saved.Cards}
	s.Conversation.claims.Add(saved.Claims...)
	s.ledger = ledger.New(saved.Outbox, &s.Conversation.claims, saved.Session.OwnMode, saved.Session.LentMode)
	if len(saved.Session.Handle) == 0 {
		s.ledger.Plan(s.worker.claude(nil)) // for the reasons
		s.publish()
	} else {
		_ = s.do(func() error { s.adopt(); return nil })
	}
	return s, s.known
}

// Record returns what is stored of the session.
func (s *Session) Record() store.Session { return s.stored() }

// Rename stores a new name.
func (s *Session) Rename(name string) error {
	return s.commit(func() error { s.record.Name = name; return nil })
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
	s.ledger.Review(s.worker.claude(l), now)
	s.Outbox.followDepartures()
	s.followOthers()
	next := s.worker.nextJob(l)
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
	s.worker.startJob(l, next)
	return nil
}

// followOthers draws the conclusions from what teammates, runs and the parent have done.
func (s *Session) followOthers() {
	if s.asRun != nil {
		s.asRun.supervise()
		s.asRun.keepResult()
	}
	for _, pending := range s.ledger.ForTeammates() {
		s.cards.followPending(pending.ID, pending.State, pending.Problem)
	}
	s.Runs.follow()
}
