package session

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"time"

	"pgregory.net/rapid"

	"kaiwu/engine/api"
	"kaiwu/engine/driver"
	"kaiwu/engine/evidence"
	"kaiwu/engine/store"
)

// stage is the far side of the driver interface. The test decides when each of its steps happens,
// which real Claude never allows; the scenarios cover the real one.
type stage struct {
	driver.Unready
	mu       sync.Mutex
	observer driver.Observer // nil while no engine listens
	running  bool
	obstacle api.Reason
	statuses int
	// offered waits for the test to take or refuse it. taken has been submitted, and ran is on record.
	offered    *offer
	taken, ran []string
}

type offer struct {
	id     string
	result chan error
}

func (s *stage) tell(news ...evidence.Evidence) {
	if s.statuses++; s.observer != nil {
		status := driver.Status{Ready: true, Busy: len(s.taken) > 0, Obstacle: s.obstacle, PID: s.statuses}
		s.observer.Report(driver.Report{Status: status, Evidence: news})
	}
}

func handed(id string) evidence.Handed {
	return evidence.Handed{Message: id, Words: evidence.Words(id)}
}

func recordOf(id string) evidence.Record {
	return evidence.Record{Kind: evidence.Ran, ID: "record of " + id, Words: evidence.Words(id), Time: time.Now()}
}

func (s *stage) with(step func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	step()
}

func (s *stage) settleOffer(err error) {
	if s.offered == nil {
		return
	}
	if err == nil {
		s.taken = append(s.taken, s.offered.id)
		s.tell(handed(s.offered.id))
	}
	s.offered.result <- err
	s.offered = nil
	s.tell()
}

func (s *stage) runOne() {
	if len(s.taken) > 0 {
		s.ran, s.taken = append(s.ran, s.taken[0]), s.taken[1:]
		s.tell(recordOf(s.ran[len(s.ran)-1]))
	}
}

func (s *stage) Start(_ context.Context, launch driver.Launch, observer driver.Observer) (driver.Process, error) {
	err := launch.Remember(json.RawMessage(`{}`))
	s.with(func() { s.observer, s.running = observer, true; s.tell() })
	return &actor{s, observer}, err
}

func (s *stage) Adopt(adoption driver.Adoption, observer driver.Observer) driver.Process {
	s.with(func() {
		s.observer = observer
		var news []evidence.Evidence
		for _, m := range adoption.OnTheirWay {
			if news = append(news, handed(m.ID)); slices.Contains(s.ran, m.ID) {
				news = append(news, recordOf(m.ID))
			} else if !slices.Contains(s.taken, m.ID) && s.running {
				news = append(news, evidence.Withdrawn{Message: m.ID})
			}
		}
		if s.tell(news...); !s.running {
			observer.Exited(driver.Exit{})
		}
	})
	return &actor{s, observer}
}

func (*stage) History(string) ([]api.Entry, error) { return nil, nil }

// actor is the stage as one engine's session has it.
type actor struct {
	*stage
	own driver.Observer
}

func (a *actor) Deliver(_ context.Context, m driver.Message) error {
	result := make(chan error, 1)
	a.with(func() {
		if a.observer == a.own && a.running {
			a.offered = &offer{m.ID, result}
		} else {
			result <- driver.ErrNotNow
		}
	})
	err := <-result
	if errors.Is(err, errDying) {
		time.Sleep(5 * time.Millisecond) // a real driver may notice later than it reports the exit
	}
	return err
}

var errDying = fmt.Errorf("the process has died: %w", driver.ErrNotNow)

func (*actor) Hook(context.Context, []byte) []byte { return nil }
func (*actor) Stop(context.Context) error          { return nil }
func (*actor) Leave()                              {}

type nobody struct{}

func (nobody) Follow(int, string, []api.Entry) {}
func (nobody) Close()                          {}

type trial struct {
	t        *rapid.T
	stage    *stage
	services *Services
	session  *Session
	accepted []string
	// doubtful were with Claude when it died. Only they may end up unconfirmed.
	doubtful []string
}

func (o *trial) check(err error) {
	if err != nil {
		o.t.Fatal(err)
	}
}

func (o *trial) send(id string, delivery api.Delivery) {
	o.check(o.session.Outbox.Send(context.Background(), api.Message{ID: id, Text: id, Delivery: delivery}))
}

// killEngine loses whatever the session had not saved.
func (o *trial) killEngine(meanwhile func()) {
	_ = o.session.do(func() error { o.session.closed = true; return nil })
	o.stage.with(func() {
		o.stage.observer = nil
		meanwhile()
		o.stage.settleOffer(driver.ErrNotNow)
	})
	saved, err := o.services.Store.Load(context.Background())
	o.check(err)
	var known <-chan struct{}
	o.session, known = Restore(o.services, saved[0])
	<-known
}

func (o *trial) killClaude() {
	o.stage.with(func() {
		o.stage.settleOffer(errDying)
		o.doubtful, o.stage.taken, o.stage.running = append(o.doubtful, o.stage.taken...), nil, false
		o.stage.observer.Exited(driver.Exit{Failed: true})
	})
	_ = o.session.caughtUp(nil)
	o.check(o.session.Start(context.Background(), Start{Runtime: api.Terminal}))
}

func (o *trial) steps() map[string]func(*rapid.T) {
	s := o.stage
	return map[string]func(*rapid.T){
		"send": func(t *rapid.T) {
			delivery := rapid.SampledFrom([]api.Delivery{api.Steer, api.AfterTurn}).Draw(t, "delivery")
			o.accepted = append(o.accepted, fmt.Sprintf("%s%03d", delivery, len(o.accepted)))
			o.send(o.accepted[len(o.accepted)-1], delivery)
		},
		"send again": func(t *rapid.T) {
			if len(o.accepted) > 0 {
				o.send(rapid.SampledFrom(o.accepted).Draw(t, "id"), api.Steer)
			}
		},
		"take":   func(*rapid.T) { s.with(func() { s.settleOffer(nil) }) },
		"refuse": func(*rapid.T) { s.with(func() { s.settleOffer(driver.ErrNotNow) }) },
		"run":    func(*rapid.T) { s.with(s.runOne) },
		"obstacle": func(t *rapid.T) {
			obstacle := rapid.SampledFrom([]api.Reason{"", api.ForDraft, api.ForDialog}).Draw(t, "obstacle")
			s.with(func() { s.obstacle = obstacle; s.tell() })
		},
		"kill the engine":              func(*rapid.T) { o.killEngine(func() {}) },
		"kill the engine at a submit":  func(*rapid.T) { o.killEngine(func() { s.settleOffer(nil) }) },
		"kill the engine before a run": func(*rapid.T) { o.killEngine(s.runOne) },
		"kill Claude":                  func(*rapid.T) { o.killClaude() },
	}
}

// drain lets everything through, until only unconfirmed messages are left.
func (o *trial) drain() []api.Pending {
	s := o.stage
	s.with(func() { s.obstacle = ""; s.tell() })
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(100 * time.Microsecond) {
		s.with(func() { s.settleOffer(nil); s.runOne() })
		_ = o.session.caughtUp(nil)
		pending := o.session.View().Pending
		if !slices.ContainsFunc(pending, func(p api.Pending) bool { return p.State != api.Unconfirmed }) {
			return pending
		}
	}
	o.t.Fatalf("stuck: %+v", o.session.View().Pending)
	return nil
}

func TestEveryMessageRunsOnceAndInOrderOrIsUnconfirmed(t *testing.T) {
	rapid.Check(t, func(random *rapid.T) {
		dir, _ := os.MkdirTemp(t.TempDir(), "")
		o := &trial{t: random, stage: &stage{}}
		database, err := store.Open(context.Background(), filepath.Join(dir, "kaiwu.db"))
		o.check(err)
		defer database.Close()
		o.services = &Services{
			Store: database, Runtimes: map[api.Runtime]driver.Runtime{api.Terminal: o.stage}, Changed: func() {},
			NewCrew: func(string, time.Time, []api.Agent, CrewListener) Crew { return nobody{} },
		}
		o.session = New(o.services, store.Session{ID: "s"})
		o.check(o.session.Start(context.Background(), Start{Runtime: api.Terminal}))
		random.Repeat(o.steps())

		settled := o.drain()
		o.session.Leave(context.Background())
		accounted := slices.Clone(o.stage.ran)
		for _, pending := range settled {
			accounted = append(accounted, pending.ID)
		}
		if !slices.Equal(slices.Sorted(slices.Values(accounted)), slices.Sorted(slices.Values(o.accepted))) {
			random.Fatalf("accepted %v, but %v ran and %+v are left", o.accepted, o.stage.ran, settled)
		}
		for _, kind := range []byte{api.Steer[0], api.AfterTurn[0]} {
			ran := slices.DeleteFunc(slices.Clone(o.stage.ran), func(id string) bool { return id[0] != kind || slices.Contains(o.doubtful, id) })
			if !slices.IsSorted(ran) {
				random.Fatalf("out of order: %v", o.stage.ran)
			}
		}
	})
}
