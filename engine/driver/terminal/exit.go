package terminal

import (
	"context"
	"os"
	"sync"
	"time"

	"kaiwu/engine/api"
	"kaiwu/engine/claude/hooks"
	"kaiwu/engine/claude/screen"
	"kaiwu/engine/driver"
	"kaiwu/engine/evidence"
	"kaiwu/hosts"
	"kaiwu/hosts/relay"
	"kaiwu/internal/process"
)

// stopPatience is how long the relay gets to end Claude before its host is closed under it.
const stopPatience = 10 * time.Second

// shutdown ends Claude when that is asked for, and cleans up and reports however it has ended.
type shutdown struct {
	guard     *guard
	runtime   *Runtime
	session   string
	terminal  hosts.Terminal
	reporter  *driver.Reporter
	exited    func(driver.Exit)
	link      *link
	files     *files
	display   *display
	readiness *readiness
	dialogs   *dialogs

	// program is the relay's: Claude, or a launcher script.
	program process.ID
	// reportAs is set when Kaiwu ends Claude.
	reportAs *driver.Exit
	// finishing lets only one of those who see the end of Claude clean up after it.
	finishing sync.Once
}

func (s *shutdown) noteProgram(pid int) { s.program = process.Identify(pid) }

func (s *shutdown) begun() bool { return s.reportAs != nil }

// begin runs under the lock. It makes Claude end, which will be reported as exit.
func (s *shutdown) begin(exit driver.Exit) {
	if s.begun() {
		return
	}
	s.reportAs, s.readiness.ready = &exit, false
	go func() {
		ctx, cancel := context.WithTimeout(s.guard.life, stopPatience)
		defer cancel()
		if s.link.askToStop(ctx) {
			<-ctx.Done() // the exit arrives over the link like any other
		}
		s.finish(nil)
	}()
}

// stop ends Claude, and returns once the observer has heard of that.
func (s *shutdown) stop(ctx context.Context) error {
	s.guard.update(func() { s.begin(driver.Exit{}) })
	select {
	case <-s.guard.life.Done():
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// leave stops following Claude, which runs on for the next engine.
func (s *shutdown) leave() {
	s.guard.mu.Lock()
	defer s.guard.mu.Unlock()
	s.guard.leave()
	s.files.close()
}

// disown ends the session in this home, and touches neither its Claude nor its terminal, which are another home's.
func (s *shutdown) disown() {
	var exit driver.Exit
	if s.terminal.Relay().Alive() {
		exit.Problem = api.RunsElsewhere.Err()
	}
	_ = os.RemoveAll(s.runtime.Home.SessionDir(s.session))
	s.exited(exit)
	s.guard.leave()
}

// finish ends what is left of Claude and its terminal, and reports that. So it is only for a relay that has
// ended, and for a stop that was asked for. exit is nil if the relay did not say how Claude ended.
func (s *shutdown) finish(exit *relay.Exit) { s.finishing.Do(func() { s.windUp(exit) }) }

func (s *shutdown) windUp(exit *relay.Exit) {
	life := s.guard.life
	if life.Err() != nil {
		return
	}
	if exit == nil {
		if left, err := relay.ReadExit(s.runtime.exitFile(s.session)); err == nil {
			exit = &left
		}
	}
	// A Claude whose relay was killed is still writing its last records.
	look(s.guard, func() process.ID { return s.program }).End(life, stopPatience)
	look(s.guard, func() process.ID { return s.files.process }).End(life, stopPatience) // below a launcher script
	s.runtime.cleanUp(s.session, s.terminal)
	s.guard.mu.Lock()
	defer s.guard.mu.Unlock()
	if life.Err() != nil {
		return
	}
	// The last records may show that a message ran. A missing record proves nothing,
	// because even a Claude that ends in order may have asked the model already.
	s.files.readLast()
	s.reporter.Add(evidence.Ended{HookWaits: hooks.GuardTime})
	s.reporter.TellWith(s.reporter.Told())
	s.exited(s.describe(exit))
	s.guard.leave()
	s.files.close()
}

func (s *shutdown) describe(exit *relay.Exit) driver.Exit {
	heard, adopted := s.readiness.hooksHeard, s.readiness.adopted
	switch {
	case s.begun():
		return *s.reportAs
	case exit == nil && s.display.frames == 0 && adopted:
		return driver.Exit{} // such as after a reboot
	case exit == nil:
		return driver.Exit{Failed: true, Problem: api.ClaudeLost.Err(), LastScreen: s.display.frame.Grid.Text()}
	case !heard && s.dialogs.lastKind == screen.Trust && !s.display.boxSeen:
		return driver.Exit{Problem: api.TrustRejected.Err()}
	case exit.Code == 0 && (heard || adopted || s.dialogs.lastKind != ""):
		return driver.Exit{}
	}
	problem := api.ClaudeExited.With(api.Args{ExitStatus: exit.Code, Detail: screen.LastWords(exit.Screen)})
	return driver.Exit{Failed: true, Problem: problem, LastScreen: exit.Screen}
}
