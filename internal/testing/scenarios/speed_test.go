package scenarios

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"kaiwu/engine/api"
	"kaiwu/engine/claude/status"
	"kaiwu/internal/testing/claudetest"
)

// samples are the times of one benchmark, one for each iteration.
type samples []time.Duration

func (s *samples) add(start, end time.Time) { *s = append(*s, end.Sub(start)) }

func (s *samples) time(step func()) {
	start := time.Now()
	step()
	s.add(start, time.Now())
}

func (s *samples) milliseconds(percentile int) float64 {
	return slices.Sorted(slices.Values(*s))[len(*s)*percentile/100].Seconds() * 1000
}

func (s *samples) report(b *testing.B, prefix string) {
	b.ReportMetric(0, "ns/op") // it would include the steps around the timed one
	b.ReportMetric(s.milliseconds(50), prefix+"median-ms")
	b.ReportMetric(s.milliseconds(95), prefix+"p95-ms")
}

func reportAgainstFloor(b *testing.B, kaiwu, floor samples) {
	kaiwu.report(b, "")
	floor.report(b, "floor-")
	b.ReportMetric(kaiwu.milliseconds(50)/floor.milliseconds(50), "x-floor")
}

// afterAFirstTurn runs and reports the rounds, leaving out the first, which is slower.
func afterAFirstTurn(b *testing.B, kaiwu, floor *samples, round func()) {
	round()
	*kaiwu, *floor = nil, nil
	for b.Loop() {
		round()
	}
	reportAgainstFloor(b, *kaiwu, *floor)
}

// rest lets Claude finish what follows a turn, so that it does not count against the next sample.
func rest() { time.Sleep(300 * time.Millisecond) }

// timeSend adds the time from starting `kaiwu send` to the request's arrival at the model.
func timeSend(w *claudetest.World, s *claudetest.Session, into *samples, body ...string) (text string) {
	text = fmt.Sprint("message ", len(*into), strings.Join(body, ""))
	rest()
	start := time.Now()
	s.Begin(text)
	into.add(start, w.LastPrompt().Time)
	s.Idle()
	return text
}

// The floor is a bare paste and Enter into a second Claude, whose prompt hook does nothing.
func BenchmarkSendToModel(b *testing.B) {
	for _, size := range []struct{ name, body string }{
		{"short", ""},
		{"20KB", strings.Repeat(" twenty bytes of it.", 1000)},
	} {
		b.Run(size.name, func(b *testing.B) {
			w := claudetest.NewWorld(b)
			s := w.Start()
			plain := w.Terminal("claude", "--permission-mode", "default", "--settings",
				`{"hooks":{"UserPromptSubmit":[{"hooks":[{"type":"command","command":"true"}]}]}}`)
			plain.SeeClaude()
			var kaiwu, floor samples
			afterAFirstTurn(b, &kaiwu, &floor, func() {
				text := timeSend(w, s, &kaiwu, size.body)
				rest()
				start := time.Now()
				plain.Press(claudetest.Paste(text) + claudetest.Enter)
				contains(b, w.Take(1)[0], text)
				floor.add(start, w.LastPrompt().Time)
			})
		})
	}
}

func BenchmarkNewToReady(b *testing.B) {
	w := claudetest.NewWorld(b)
	w.Start().Do("rm")
	var kaiwu, floor samples
	for b.Loop() {
		start := time.Now()
		s := w.Start()
		kaiwu.add(start, time.Now())
		s.Do("rm")

		start = time.Now()
		plain := w.Terminal("claude", "--permission-mode", "default")
		plain.SeeBox("")
		floor.add(start, time.Now())
		plain.Close()
	}
	reportAgainstFloor(b, kaiwu, floor)
}

// measure runs step once for each iteration. It returns when what it times began and ended.
func measure(b *testing.B, step func(round int) (start, end time.Time)) {
	var times samples
	for b.Loop() {
		rest()
		times.add(step(len(times)))
	}
	times.report(b, "")
}

// Claude starts a hook of the user's together with Kaiwu's; the file that it touches tells when.
func BenchmarkHookToRequestInAClient(b *testing.B) {
	w := claudetest.NewWorld(b)
	w.User.ClaudeSettings(`{"hooks":{"PermissionRequest":[{"hooks":[{"type":"command","command":"touch hooked"}]}]}}`)
	s := w.Start()
	measure(b, func(round int) (start, end time.Time) {
		gate := fmt.Sprint("round", round)
		s.Work(gate, claudetest.Bash("touch asked"))
		w.Model.Open(gate)
		request := s.Request(api.PermissionRequest)
		end = time.Now()
		hasFile(b, w, "hooked")
		hooked, err := os.Stat(w.Path("hooked"))
		w.Check(err)
		w.Check(os.Remove(w.Path("hooked")))
		s.Answer(request, api.Deny)
		s.Idle()
		return hooked.ModTime(), end
	})
}

func BenchmarkModeChange(b *testing.B) {
	s := claudetest.NewWorld(b).Start()
	measure(b, func(round int) (start, end time.Time) {
		mode := []api.Mode{api.ModePlan, api.ModeDefault}[round%2]
		start = time.Now()
		s.Do("set", "--mode", string(mode))
		s.Mode(mode)
		return start, time.Now()
	})
}

func BenchmarkModelChange(b *testing.B) {
	s := claudetest.NewWorld(b).Start()
	s.Ask("with history, Claude asks before it switches")
	measure(b, func(round int) (start, end time.Time) {
		model := []string{"sonnet", "opus"}[round%2]
		start = time.Now()
		s.Do("set", "--model", model)
		s.Await("the model", func(now api.Session) bool { return strings.Contains(now.Model, model) })
		return start, time.Now()
	})
}

func BenchmarkDraftClearedToModel(b *testing.B) {
	w := claudetest.NewWorld(b)
	s := w.Start()
	h := s.Attach()
	measure(b, func(int) (start, end time.Time) {
		h.Draft("in the way")
		s.Held(s.Send("held"), api.ForDraft)
		rest()
		start = time.Now()
		h.Press(claudetest.Ctrl('U'))
		w.Expect("held")
		s.Idle()
		return start, w.LastPrompt().Time
	})
}

// Claude's own signal is its status file, which says when it became idle.
func BenchmarkTurnEndToIdle(b *testing.B) {
	w := claudetest.NewWorld(b)
	s := w.Start()
	statusFile := status.Path(filepath.Join(w.Home, ".claude"), s.Show().PID)
	var afterSignal samples
	measureTurnEnd(b, s, w.Model.Open, func(idle time.Time) {
		signal, err := status.Read(statusFile)
		w.Check(err)
		equal(b, "Claude's activity", signal.Activity, status.Idle)
		afterSignal.add(signal.Since(), idle)
	})
	afterSignal.report(b, "after-signal-")
}

func BenchmarkEscToIdle(b *testing.B) {
	s := claudetest.NewWorld(b).Start()
	h := s.Attach()
	measureTurnEnd(b, s, func(string) { h.Press(claudetest.Esc) }, func(time.Time) {})
}

func measureTurnEnd(b *testing.B, s *claudetest.Session, endTurn func(gate string), seenIdle func(time.Time)) {
	measure(b, func(round int) (start, end time.Time) {
		gate := fmt.Sprint("round", round)
		s.Work(gate)
		rest()
		start = time.Now()
		endTurn(gate)
		s.Idle()
		end = time.Now()
		seenIdle(end)
		return start, end
	})
}
