package soak

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"sync"
	"testing"
	"time"

	"kaiwu/engine/api"
	"kaiwu/internal/testing/claudetest"
)

var (
	messages = flag.Int("messages", 200, "how many messages to send in each home")
	only     = flag.String("faults", "", "keeps to the faults that match this pattern, such as \"relay is killed\"")
	seed     = flag.Uint64("seed", 1, "chooses the messages, the faults and their moments")
)

const (
	// enoughToJudge is the least number of messages for which shares and trends mean something.
	enoughToJudge = 1000
	// conversationsLast is after how many messages, in all, the sessions are replaced.
	conversationsLast = 150
	// burstTime is about how long a round's messages take. Its fault falls within that time.
	burstTime = 500 * time.Millisecond
)

func TestMain(m *testing.M) {
	_ = os.Unsetenv(api.SessionVariable) // the tests may be run from a Claude that Kaiwu manages
	claudetest.Main(m)
}

type soak struct {
	*claudetest.World
	t     *testing.T
	dice  *rand.Rand
	lanes []*lane
	app   *app
	// renewedAt is what sent was when the present sessions began.
	sent, renewedAt int
}

func TestNothingIsLostUnderFaults(t *testing.T) {
	t.Parallel()
	endure(t, claudetest.NewWorld(t))
}

func TestNothingIsLostUnderFaultsInALivedInHome(t *testing.T) {
	t.Parallel()
	w := claudetest.NewWorld(t)
	w.User.LiveIn()
	endure(t, w)
}

func endure(t *testing.T, w *claudetest.World) {
	s := &soak{World: w, t: t, dice: rand.New(rand.NewPCG(*seed, 0))}
	s.app = startApp(s.World, t)
	for _, name := range []string{"tmux", "zellij", "console", string(api.SDK), string(api.Legacy)} {
		s.lanes = append(s.lanes, &lane{s: s, name: name})
	}
	for _, l := range s.lanes {
		l.begin()
	}

	faults := slices.DeleteFunc(slices.Clone(everyFault), func(f fault) bool { return !regexp.MustCompile(*only).MatchString(f.String()) })
	s.rounds(*messages*6/10, faults)
	// One engine lives through the rest, so that what it leaks adds up.
	fresh := s.startOver()
	memory := s.rounds(*messages, slices.DeleteFunc(faults, func(f fault) bool { return f == fault{theEngine, killed} }))

	s.checkConversations()
	s.checkUnconfirmed()
	s.checkFlat(memory)
	s.checkNothingIsLeft(fresh)
	s.TakeRest() // checkModel looks at them all
	s.checkModel()
}

// rounds deals out the faults until so many messages have been sent, and returns the engine's memory after each round.
func (s *soak) rounds(until int, faults []fault) (memory []uint64) {
	if len(faults) == 0 {
		s.t.Fatalf("%q must match a fault that leaves the engine alive", *only)
	}
	for s.sent < until {
		for _, i := range s.dice.Perm(len(faults)) {
			if s.sent < until {
				s.round(faults[i])
				memory = append(memory, s.engineUse().resident)
			}
		}
		if s.sent < until && s.sent-s.renewedAt >= conversationsLast {
			s.renew()
		}
	}
	return memory
}

// renew replaces every session. The engine holds the conversations of live ones, whose growth would hide a leak.
func (s *soak) renew() {
	s.checkConversations()
	s.renewedAt = s.sent
	for _, l := range s.lanes {
		l.Do("rm")
		l.closeTerminal()
		l.begin()
	}
}

// round sends a few messages to every session at once, while a human types in one and a fault strikes.
func (s *soak) round(f fault) {
	target := s.lanes[s.dice.IntN(len(s.lanes))]
	typist := s.lanes[s.dice.IntN(3)]
	if f.victim == theHost {
		target = s.lanes[s.dice.IntN(3)]
	}
	strikeAfter, frozenFor := s.within(burstTime), s.freezeTime()
	s.t.Logf("after %d messages: %s, on %s; typing on %s", s.sent, f, target.name, typist.name)

	var work sync.WaitGroup
	defer work.Wait()
	for _, l := range s.lanes {
		// A dialog would take the human's keys, as it does without Kaiwu.
		burst := s.compose(l, l != typist)
		work.Go(func() { l.send(burst) })
	}
	var blow blow
	work.Go(func() {
		time.Sleep(strikeAfter)
		blow = s.strike(f, target, frozenFor)
	})
	typed := fmt.Sprintf("%s 手打 %d", typist.name, s.sent)
	s.typeAndResize(typist.human, typed)
	work.Wait()

	s.app.keepRunning(f == fault{theApp, killed})
	for _, l := range s.lanes {
		l.suffer(blow)
	}
	typist.submit(typed)
	for _, l := range s.lanes {
		l.settle()
	}
	s.checkModel()
	if approved, _ := filepath.Glob(s.Path(forbidden + "*")); len(approved) > 0 {
		s.t.Errorf("%q were made, though nobody allowed them", approved)
	}
	if s.t.Failed() {
		s.t.FailNow()
	}
}

func (s *soak) within(limit time.Duration) time.Duration {
	return time.Duration(s.dice.Int64N(int64(limit)))
}

func (s *soak) typeAndResize(h *claudetest.Human, text string) {
	time.Sleep(s.within(burstTime))
	for i, letter := range []rune(text) {
		h.Type(string(letter))
		if i == 3 {
			h.Resize(uint16(70+s.dice.IntN(90)), uint16(24+s.dice.IntN(26)))
		}
		time.Sleep(s.within(25 * time.Millisecond))
	}
}
