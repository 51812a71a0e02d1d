package session

import (
	"cmp"
	"context"
	"reflect"
	"sync"
	"time"

	"kaiwu/engine/api"
	"kaiwu/engine/driver"
	"kaiwu/engine/evidence"
)

// life is one start of a session's Claude, until its exit. It is that process's driver.Observer.
type life struct {
	session *Session
	ctx     context.Context // ends with it
	cancel  context.CancelFunc
	// started closes once process is set, or the start has failed and it stays nil.
	started chan struct{}
	process driver.Process
	// heard is called at every status of a running Claude, and at the exit.
	heard func()

	// env is nil for a Claude that an earlier engine started.
	env []string

	// The rest belongs to the mailbox.
	crew              Crew
	agents            []api.Agent
	modeCameWithModel bool
	// tightenedTo is the mode that a run has been asked to take because of its parent.
	tightenedTo api.Mode
	status      driver.Status
	statusCount int
	afterPlan   afterPlan
	stopping    bool
	// midTurn means that a turn was running when Claude was last ready.
	midTurn bool
	// leaving means that the engine is stopping.
	leaving bool
	// putOffAt is the statusCount at which each kind of job was last told to wait.
	putOffAt map[jobKind]int
	setters  []chan error
	warnedOf api.Controls
	// options are the ones that it was given, until the user has been told of any that do not apply.
	options    driver.Options
	remembered bool
	// byPolicy has the requests that were checked against the policies, and is true while one is being answered.
	byPolicy map[string]bool
}

func (s *Session) beginLife() *life {
	l := &life{session: s, started: make(chan struct{}), heard: func() {}, byPolicy: map[string]bool{}, putOffAt: map[jobKind]int{}}
	l.ctx, l.cancel = context.WithCancel(context.Background())
	s.current.Store(l)
	return l
}

func (s *Session) adopt() {
	l := s.beginLife()
	l.heard = sync.OnceFunc(func() { s.mailbox.post(func() { s.publish(); close(s.known) }) })
	l.process = s.services.Runtimes[s.record.Runtime].Adopt(driver.Adoption{
		Session: s.record.ID, Handle: s.record.Handle, Conversation: s.record.Conversation,
		Transcript: s.record.Transcript, Controls: s.record.Verified, OnTheirWay: s.attempts(s.ledger.OnTheirWay()),
	}, l)
	close(l.started)
}

func (l *life) hasStarted() bool {
	select {
	case <-l.started:
		return true
	default:
		return false
	}
}

func (l *life) canTry(kind jobKind) bool {
	return l.hasStarted() && !l.session.working && !l.stopping && !l.leaving && l.statusCount > l.putOffAt[kind]
}

func (l *life) answerSetters(err error) {
	for _, setter := range l.setters {
		setter <- err
	}
	l.setters = nil
}

func (l *life) post(step func(*Session)) {
	l.session.mailbox.post(func() {
		if l.session.current.Load() == l {
			step(l.session)
		}
	})
}

// Report implements driver.Observer.
func (l *life) Report(report driver.Report) {
	l.post(func(s *Session) {
		now := time.Now()
		for _, news := range report.Evidence {
			s.ledger.Hear(news, now)
		}
		s.Outbox.followDepartures()
		// A Claude that is ending is in no turn any more, but has not finished the one that it was in.
		s.Conversation.follow(report.Log, report.Status.TurnRecorded && report.Status.Ready)
		if report.Status.Ready {
			l.midTurn = report.Status.Busy
		}
		if report.Log != nil && s.asRun != nil {
			s.asRun.noteResult(report.Log.Recorded, report.Log.Streaming)
		}
		ownMode, _ := s.ledger.Loan()
		if status := l.afterPlan.offer(report.Status, ownMode); l.statusCount == 0 || !reflect.DeepEqual(status, l.status) {
			l.status = status
			l.statusCount++
		}
		s.follow(l.status)
		s.followCrew(l)
		s.Requests.applyPolicies(l)
		if l.status.PID != 0 || l.status.Problem != nil {
			l.heard()
		}
	})
}

// Check implements driver.Observer.
func (l *life) Check(prompt evidence.Prompt) (verdict evidence.Verdict) {
	_ = l.session.do(func() error {
		if s := l.session; s.current.Load() == l {
			verdict = s.ledger.Check(prompt)
		}
		return nil
	})
	return verdict
}

// Recall implements driver.Observer. If that cannot be stored, nothing is taken back.
func (l *life) Recall() (queued []driver.Message) {
	s := l.session
	err := s.commit(func() error {
		if s.current.Load() == l {
			queued = s.attempts(s.ledger.Recall())
		}
		return nil
	})
	if err != nil {
		return nil
	}
	return queued
}

// Notice implements driver.Observer.
func (l *life) Notice(notice *api.Problem) {
	l.post(func(s *Session) {
		l.midTurn = l.midTurn || notice.Code == api.NoticeCutOff // of a Claude that ended with the last engine
		s.notify(notice)
	})
}

// Exited implements driver.Observer.
func (l *life) Exited(exit driver.Exit) {
	l.post(func(s *Session) { s.endLife(l, exit) })
}

func (s *Session) endLife(l *life, exit driver.Exit) {
	s.current.Store(nil)
	if l.crew != nil {
		l.crew.Close()
	}
	if l.agents != nil {
		s.record.Agents = ended(l.agents)
	}
	s.record.Handle, s.record.Dormant, s.record.Usage = nil, exit.Dormant && !l.stopping, cmp.Or(l.status.Usage, s.record.Usage)
	s.record.Failed, s.record.Problem, s.record.LastScreen = exit.Failed, exit.Problem, exit.LastScreen
	s.record.RestartFor, s.record.Upcoming = s.record.Upcoming.Or(s.record.RestartFor), api.Controls{}
	s.ledger.Hear(evidence.Ended{}, time.Now())
	if l.midTurn {
		s.Conversation.cutOff()
	}
	s.Conversation.set(&Log{})
	l.answerSetters(api.NotRunning.With(api.Args{Name: s.record.Name}))
	l.cancel()
	l.heard()
}
