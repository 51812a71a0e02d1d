package session

import (
	"cmp"
	"context"
	"sync"

	"kaiwu/engine/api"
	"kaiwu/engine/driver"
)

// run is one life of a session's Claude. It is that process's driver.Observer.
type run struct {
	session *Session
	ctx     context.Context // ends with the run
	cancel  context.CancelFunc
	// started closes once process is set, or the start has failed and it stays nil.
	started chan struct{}
	process driver.Process
	// heard is called at every status of a running Claude, and at the exit.
	heard func()

	// The rest belongs to the mailbox.
	status      driver.Status
	statusCount int
	stopping    bool
	working     bool
	// putOffAt is the statusCount at which each kind of job was last told to wait.
	putOffAt [jobKinds]int
	setters  []chan error
	warnedOf api.Controls
	// options are the ones that it was given, until the user has been told of any that do not apply.
	options    driver.Options
	remembered bool
	// byPolicy has the requests that were checked against the policies, and is true while one is being answered.
	byPolicy map[string]bool
}

func (s *Session) beginRun() *run {
	r := &run{session: s, started: make(chan struct{}), heard: func() {}, byPolicy: map[string]bool{}}
	r.ctx, r.cancel = context.WithCancel(context.Background())
	s.current.Store(r)
	return r
}

func (s *Session) adopt() {
	r := s.beginRun()
	r.heard = sync.OnceFunc(func() { s.mailbox.post(func() { s.publish(); close(s.known) }) })
	r.process = s.services.Runtimes[s.record.Runtime].Adopt(driver.Adoption{
		Session: s.record.ID, Handle: s.record.Handle, Conversation: s.record.Conversation,
		Transcript: s.record.Transcript, Controls: s.record.Verified, OnTheirWay: s.onTheirWay(),
	}, r)
	close(r.started)
}

func (r *run) canTry(kind jobKind) bool {
	select {
	case <-r.started:
		return !r.working && !r.stopping && r.statusCount > r.putOffAt[kind]
	default:
		return false
	}
}

func (r *run) answerSetters(err error) {
	for _, setter := range r.setters {
		setter <- err
	}
	r.setters = nil
}

func (r *run) post(step func(*Session)) {
	r.session.mailbox.post(func() {
		if r.session.current.Load() == r {
			step(r.session)
		}
	})
}

// Status implements driver.Observer.
func (r *run) Status(status driver.Status) {
	r.post(func(s *Session) {
		r.status = status
		r.statusCount++
		s.follow(status)
		s.applyPolicies(r)
		if status.PID != 0 {
			r.heard()
		}
	})
}

// Log implements driver.Observer.
func (r *run) Log(recorded, streaming []api.Entry) {
	r.post(func(s *Session) { s.setLog(&Log{live: true, recorded: recorded, streaming: streaming}) })
}

// Receipt implements driver.Observer.
func (r *run) Receipt(receipt driver.Receipt) {
	r.post(func(s *Session) { s.receive(receipt) })
}

// Notice implements driver.Observer.
func (r *run) Notice(notice *api.Problem) {
	r.post(func(s *Session) { s.notify(notice) })
}

// Exited implements driver.Observer.
func (r *run) Exited(exit driver.Exit) {
	r.post(func(s *Session) { s.endRun(r, exit) })
}

// follow copies into the record what must outlive the process.
func (s *Session) follow(status driver.Status) {
	s.record.Host, s.record.Runtime = status.Host, cmp.Or(status.Runtime, s.record.Runtime)
	s.record.Verified = status.Controls.Or(s.record.Verified)
	if status.Conversation == "" {
		return
	}
	if s.record.Conversation != "" && s.record.Conversation != status.Conversation {
		s.record.Notices = nil
		s.setLog(s.log.Load())
		if !status.SwitchedByMessage {
			s.outbox.markStale()
		}
	}
	s.record.Conversation, s.record.Transcript = status.Conversation, status.Transcript
}

func (s *Session) endRun(r *run, exit driver.Exit) {
	s.current.Store(nil)
	s.record.Handle, s.record.Dormant, s.record.Usage = nil, exit.Dormant && !r.stopping, cmp.Or(r.status.Usage, s.record.Usage)
	s.record.Failed, s.record.Problem, s.record.LastScreen = exit.Failed, exit.Problem, exit.LastScreen
	s.record.RestartFor, s.record.Upcoming = s.record.Upcoming.Or(s.record.RestartFor), api.Controls{}
	s.outbox.abandon()
	s.setLog(&Log{})
	r.answerSetters(api.NotRunning.With(api.Args{Name: s.record.Name}))
	r.cancel()
	r.heard()
}

// process returns the running Claude, waiting for one that is being started.
func (s *Session) process(ctx context.Context) (driver.Process, error) {
	if r := s.current.Load(); r != nil {
		select {
		case <-r.started:
		case <-ctx.Done():
			return nil, ctx.Err()
		}
		if r.process != nil {
			return r.process, nil
		}
	}
	return nil, api.NotRunning.With(api.Args{Name: s.View().Name})
}
