package soak

import (
	"encoding/json"
	"slices"
	"strings"

	"kaiwu/engine/api"
	"kaiwu/internal/testing/claudetest"
)

// checkModel is the ground truth: the model has got nothing but whole messages, each once and in order.
// It may lack one that a kill has hit, if Claude recorded it and died before asking.
func (s *soak) checkModel() {
	others := s.Model.Texts()
	for _, l := range s.lanes {
		others = l.check("the model", others, l.messages, func(m *message) bool { return m.hitBy != "" || m.abortable })
	}
	for _, text := range others {
		s.t.Errorf("the model got %q, which nobody sent", text)
	}
}

// checkConversations looks at what Claude has recorded, which is what a resumed Claude knows.
func (s *soak) checkConversations() {
	for _, l := range s.lanes {
		var rows []string
		for line := range strings.Lines(l.Do("log", "--json")) {
			var entry api.Entry
			if s.Check(json.Unmarshal([]byte(line), &entry)); entry.Kind == api.UserEntry {
				rows = append(rows, entry.Text)
			}
		}
		for _, text := range l.check("the conversation", rows, l.messages[l.earlier:], func(m *message) bool { return m.unconfirmed }) {
			s.t.Errorf("the conversation of %s has %q, which nobody sent there", l.name, text)
		}
	}
}

// check looks for messages among texts, and returns the rest.
func (l *lane) check(where string, texts []string, messages []*message, mayLack func(*message) bool) []string {
	places := map[string][]int{}
	for i, text := range texts {
		places[text] = append(places[text], i)
	}
	last := -1
	for _, m := range messages {
		switch found := places[m.text]; {
		case len(found) > 1 || len(found) == 0 && !mayLack(m):
			l.s.t.Errorf("%s has %q %d times", where, m.title(), len(found))
		case len(found) == 0 || m.byHuman:
		case found[0] < last:
			l.s.t.Errorf("%s has %q before an earlier message", where, m.title())
		default:
			last = found[0]
		}
		delete(places, m.text)
	}
	return slices.DeleteFunc(texts, func(text string) bool { return places[text] == nil })
}

// checkUnconfirmed holds the engine to 1%. The other victims take Claude with them, and a Claude
// that dies between taking a prompt and recording it leaves no way to tell whether it asked the model.
func (s *soak) checkUnconfirmed() {
	hit, unconfirmed := map[victim]int{}, map[victim]int{}
	for _, l := range s.lanes {
		for _, m := range l.messages {
			if hit[m.hitBy]++; m.unconfirmed {
				unconfirmed[m.hitBy]++
			}
		}
	}
	for _, v := range []victim{theEngine, theClaude, theRelay, theHost} {
		s.t.Logf("of %d messages, killing %s hit %d and left %d unconfirmed", s.sent, v, hit[v], unconfirmed[v])
	}
	allowed := hit[theEngine] / 100
	if s.sent < enoughToJudge {
		allowed = 1
	}
	if unconfirmed[theEngine] > allowed {
		s.t.Error("killing the engine left more than 1% unconfirmed")
	}
}

// use is what the engine holds.
type use struct {
	goroutines, files int
	resident          uint64
}

func (s *soak) engineUse() use {
	engine := s.Engine()
	status, err := api.EngineStatus.Call(s.t.Context(), s.Client(), api.None{})
	s.Check(err)
	files, err := engine.NumFDs()
	s.Check(err)
	memory, err := engine.MemoryInfo()
	s.Check(err)
	return use{status.Goroutines, int(files), memory.RSS}
}

// checkFlat compares the last quarter of the rounds with the second. The first one warms the engine up.
func (s *soak) checkFlat(memory []uint64) {
	quarter := len(memory) / 4
	median := func(part []uint64) float64 { return float64(slices.Sorted(slices.Values(part))[len(part)/2]) / 1e6 }
	early, late := median(memory[quarter:2*quarter+1]), median(memory[3*quarter:])
	s.t.Logf("the engine's resident memory went from %.1f to %.1f MB", early, late)
	if s.sent >= enoughToJudge && late > 1.1*early {
		s.t.Error("it has grown by more than a tenth")
	}
}

// atRest stops every session and the app, and waits until the engine is all that runs of Kaiwu's.
func (s *soak) atRest() {
	s.app.kill()
	for _, l := range s.lanes {
		l.Do("stop")
		l.closeTerminal()
	}
	engine := s.Engine()
	s.Eventually("only the engine and the X server to be left", func() bool {
		return !slices.ContainsFunc(s.Processes(), func(p claudetest.Process) bool {
			return p.Pid != engine.Pid && !strings.HasPrefix(p.CommandLine, "Xvfb")
		})
	})
}

// startOver begins with a new engine, and returns what that holds once it has run every session and stopped them.
func (s *soak) startOver() use {
	s.atRest()
	s.Kaiwu("engine", "stop")
	s.wake()
	s.atRest()
	rested := s.engineUse()
	s.wake()
	return rested
}

func (s *soak) wake() {
	s.app.start()
	for _, l := range s.lanes {
		l.settle()
	}
}

func (s *soak) checkNothingIsLeft(before use) {
	s.atRest()
	var now use
	defer func() {
		s.t.Logf("at rest the engine had %d goroutines and %d open files, and now has %d and %d", before.goroutines, before.files, now.goroutines, now.files)
	}()
	s.Eventually("the engine to hold no more than before", func() bool {
		now = s.engineUse()
		return now.goroutines <= before.goroutines && now.files <= before.files
	})
}
