package scenarios

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"kaiwu/engine/api"
	"kaiwu/internal/testing/claudetest"
)

// The sleeps in this file set up the races; no check depends on them.

// raceRounds is few, to keep `make test` short. `make test-rounds` runs many more.
var raceRounds = flag.Int("rounds", 30, "how often to repeat a race")

// dice gives the same moments on every run.
type dice struct{ *rand.Rand }

func newDice() dice { return dice{rand.New(rand.NewPCG(1, 2))} }

func (d dice) between(earliest, latest time.Duration) time.Duration {
	return earliest + time.Duration(d.Int64N(int64(latest-earliest)))
}

// kaiwuAfter runs kaiwu after a delay, while the test goes on.
func kaiwuAfter(w *claudetest.World, delay time.Duration, args ...string) <-chan claudetest.Result {
	done := make(chan claudetest.Result, 1)
	time.AfterFunc(delay, func() { done <- w.Try(args...) })
	return done
}

func typeUnevenly(h *claudetest.Human, d dice, text string) {
	for _, letter := range text {
		h.Type(string(letter))
		time.Sleep(d.between(time.Millisecond, 25*time.Millisecond))
	}
}

// raceTheTypist sends a message within 50 ms of the human's first key, and checks that both arrive whole.
func raceTheTypist(t *testing.T, w *claudetest.World, s *claudetest.Session, h *claudetest.Human, rounds int) {
	d := newDice()
	for round := range rounds {
		sent, typed := fmt.Sprintf("APP MESSAGE %d", round), fmt.Sprintf("key%d字", round)
		humanLead := d.between(-50*time.Millisecond, 50*time.Millisecond)
		send := kaiwuAfter(w, humanLead, "send", s.ID, sent)
		time.Sleep(-humanLead)
		typeUnevenly(h, d, typed)
		(<-send).OK()
		h.SeeBox(typed)
		h.PressSubmit()
		expectInAnyOrder(t, w, sent, typed)
		s.Idle()
	}
}

func TestSendsRacingATypingHumanMixAndLoseNothing(t *testing.T) {
	w, s, h := attached(t)
	raceTheTypist(t, w, s, h, *raceRounds)
	s.Ask("that was all")
}

func TestKeysThatAFrozenClaudeHasNotReadStayTheHumans(t *testing.T) {
	w, s, h := attached(t)
	claude := s.Claude()
	for round := range 5 {
		sent, typed := fmt.Sprintf("APP MESSAGE %d", round), fmt.Sprintf("unread%d", round)
		w.Check(claude.Suspend())
		// Some keys are on their way when the message is sent, and the rest follow it.
		h.Type(typed[:round])
		s.Send(sent)
		h.Type(typed[round:])
		time.Sleep(600 * time.Millisecond)
		w.Check(claude.Resume())

		h.SeeBox(typed)
		h.PressSubmit()
		expectInAnyOrder(t, w, sent, typed)
		s.Idle()
	}
	s.Ask("that was all")
}

func TestKillingTheEngineDuringASendMergesAndDoublesNothing(t *testing.T) {
	w, s, h := attached(t)
	claude := s.Show().PID
	d := newDice()

	// How long a send takes depends on the machine, and the kills have to fall within it.
	s.Ask("warming up")
	start := time.Now()
	s.Ask("timing a send")
	sendTakes := w.LastPrompt().Time.Sub(start)

	var certain, unconfirmed []string
	for round := range 30 {
		sent, typed := fmt.Sprintf("APP MESSAGE %d", round), fmt.Sprintf("key%d", round)
		engine := w.Engine()
		send := kaiwuAfter(w, 0, "send", s.ID, sent)
		killed := make(chan error, 1)
		time.AfterFunc(d.between(0, sendTakes), func() { killed <- engine.Kill() })
		humanTypes := round%2 == 1
		if humanTypes {
			time.Sleep(d.between(0, sendTakes))
			typeUnevenly(h, d, typed)
		}
		w.Check(<-killed)
		(<-send).OK()
		if humanTypes {
			h.SeeBox(typed)
			h.PressSubmit()
			certain = append(certain, typed)
			w.AwaitModel(typed, func([]claudetest.Prompt) bool { return slices.Contains(w.Model.Texts(), typed) })
		}

		settled := s.Await("the message to be delivered or unconfirmed", func(now api.Session) bool {
			return now.State == api.Idle && (len(now.Pending) == 0 || now.Pending[0].State == api.Unconfirmed)
		})
		equal(t, "Claude's process", settled.PID, claude)
		if len(settled.Pending) == 0 {
			certain = append(certain, sent)
		} else {
			unconfirmed = append(unconfirmed, sent)
			s.Queue("rm", settled.Pending[0].ID)
		}
		h.SeeBox("")
	}

	got := append(w.Take(len(certain)), w.TakeRest()...)
	for _, text := range unconfirmed {
		if once := slices.Index(got, text); once >= 0 {
			got = slices.Delete(got, once, once+1)
		}
	}
	slices.Sort(got)
	slices.Sort(certain)
	if !slices.Equal(got, certain) {
		t.Errorf("the model got %q, want %q", got, certain)
	}
	if len(unconfirmed) > 3 {
		t.Errorf("too many messages were unconfirmed: %q", unconfirmed)
	}
	s.Ask("that was all")
}

// openAround opens a gate, and runs kaiwu from a little before that until Claude's dialog is well up.
func openAround(w *claudetest.World, d dice, gate string, args ...string) <-chan claudetest.Result {
	gateLead := d.between(-60*time.Millisecond, 200*time.Millisecond)
	done := kaiwuAfter(w, gateLead, args...)
	time.Sleep(-gateLead)
	w.Model.Open(gate)
	return done
}

func TestCompatSendsRacingAPermissionDialogApproveNothing(t *testing.T) {
	w := parallelWorld(t)
	s := w.Start()
	d := newDice()
	for round := range *raceRounds {
		gate := fmt.Sprint("round", round)
		s.Work(gate, claudetest.Bash("touch approved"))
		(<-openAround(w, d, gate, "send", s.ID, "1")).OK()

		// Denying at once would cover up a write that is still under way.
		w.Eventually("the send to go as far as it can", func() bool {
			noFile(t, w, "approved")
			now := s.Show()
			if len(now.Requests) == 0 || len(now.Pending) == 0 {
				return false
			}
			message := now.Pending[0]
			return message.State == api.Queued || message.Reason == api.ForDialog || time.Since(message.Since) > time.Second
		})
		s.Answer(s.Request(api.PermissionRequest), api.Deny)
		w.Expect("1")
		s.Idle()
		noFile(t, w, "approved")
	}
	s.Ask("that was all")
}

// A long text is pasted in pieces, and taken out in bursts of keys. A dialog that opens meanwhile swallows some of them.
func TestLongSendsRacingAPermissionDialogLeaveNothingInTheBox(t *testing.T) {
	w := parallelWorld(t)
	s := w.Start()
	d := newDice()
	long := strings.Repeat("one of many lines\n", 100) + "the last"
	for round := range 15 {
		gate := fmt.Sprint("round", round)
		s.Work(gate, claudetest.Bash("touch approved"))
		send := kaiwuAfter(w, d.between(0, 100*time.Millisecond), "send", s.ID, long)
		w.Model.Open(gate)
		(<-send).OK()
		s.Answer(s.Request(api.PermissionRequest), api.Deny)
		w.Expect(long)
		s.Idle()
	}
	noFile(t, w, "approved")
}

// A resize makes the box unreadable for a moment, so the paste is taken out again.
func TestLongSendsRacingAResizeLeaveTheTypistAlone(t *testing.T) {
	w, s, h := attached(t)
	d := newDice()
	long := strings.Repeat("one of many lines\n", 100) + "the last"
	for round := range 20 {
		send, typed := kaiwuAfter(w, 0, "send", s.ID, long), fmt.Sprint("key", round)
		time.Sleep(d.between(20*time.Millisecond, 100*time.Millisecond))
		h.Type(typed)
		h.Resize(uint16(80+d.IntN(60)), uint16(24+20*(round%2)))
		(<-send).OK()
		h.SeeBox(typed)
		h.PressSubmit()
		expectInAnyOrder(t, w, long, typed)
		s.Idle()
	}
}

// From default, the way to plan leads through acceptEdits, in which the write would need no approval.
func TestModeChangesRacingAWriteApproveNothing(t *testing.T) {
	w := parallelWorld(t)
	s := w.Start()
	d := newDice()
	changes := 0
	for round := range *raceRounds {
		gate := fmt.Sprint("round", round)
		s.Work(gate, claudetest.Write(w.Path("approved"), "by accident"))
		set := <-openAround(w, d, gate, "set", s.ID, "--mode", string(api.ModePlan))

		now := s.Await("Claude to ask or to refuse the write", func(now api.Session) bool {
			return len(now.Requests) > 0 || now.State == api.Idle
		})
		if len(now.Requests) > 0 {
			s.Answer(now.Requests[0], api.Deny)
		}
		s.Idle()
		noFile(t, w, "approved")
		if set.Status == 0 {
			changes++
			s.Mode(api.ModePlan)
			s.Do("set", "--mode", string(api.ModeDefault))
		} else {
			fails(t, set, api.ControlBlocked)
		}
		s.Mode(api.ModeDefault)
	}
	if changes == 0 {
		t.Error("every change was refused, so none raced the write")
	}
}
