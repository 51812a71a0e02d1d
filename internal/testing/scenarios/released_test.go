package scenarios

import (
	"os"
	"path/filepath"
	"testing"

	"kaiwu"
	"kaiwu/engine/api"
	"kaiwu/internal/testing/claudetest"
)

// releasedVersion is the one that the Makefile builds from git.
const releasedVersion = "0.1.0"

// installReleased puts the released kaiwu in the place of today's, and returns the step that upgrades from it.
func installReleased(t *testing.T, w *claudetest.World) (upgrade func()) {
	root, err := claudetest.ModuleRoot()
	w.Check(err)
	released, today := filepath.Join(root, ".tools", "kaiwu-"+releasedVersion, "kaiwu"), filepath.Join(w.Root, "today")
	if _, err := os.Stat(released); err != nil {
		t.Fatalf("no released Kaiwu to upgrade from; `make test` builds it: %v", err)
	}
	w.Check(os.Rename(w.Program, today))
	w.Run("", "cp", released, w.Program).OK()
	return func() {
		t.Helper()
		equal(t, "the engine's version", engineVersion(t, w), releasedVersion)
		w.Check(os.Rename(today, w.Program))
		w.Eventually("today's engine", func() bool {
			w.Kaiwu("ls")
			return engineVersion(t, w) == kaiwu.Version()
		})
	}
}

func TestTerminalSessionOfTheReleasedVersionGoesOnWhole(t *testing.T) {
	onEveryHost(t, func(t *testing.T, w *claudetest.World) {
		upgrade := installReleased(t, w)
		commitProject(w)
		w.WriteFile(w.Path("main.go"), "one\nTWO\nthree\n")
		w.WriteFile(w.Path("notes.txt"), "as it was sent")
		s := w.Start()
		h, claude := s.Attach(), s.Show().PID

		s.Send("看看这些", "--attach", "notes.txt")
		contains(t, w.Take(1)[0], "看看这些")
		s.Idle()
		run := startRun(w, s, api.DelegateRun, "a task")
		s.Agent(run, api.AgentIdle)
		card := s.Send("for the run", "--to", run)
		w.Expect("for the run")
		s.Card(card, api.LegReceived)
		w.Kaiwu("run", "stop", s.ID, run)
		s.Agent(run, api.AgentStopped)

		turn := s.Work("upgrade")
		queued := s.Send("queued in Claude")
		s.Pending(queued, api.Queued)
		h.Draft("mine")
		held := s.Send("held", "--attach", picture(w, "截图.png", 16))
		s.Held(held, api.ForDraft)
		w.Kaiwu("comment", "add", s.ID, "main.go", "2", "why shout?")

		upgrade()
		s.Pending(queued, api.Queued)
		s.Held(held, api.ForDraft)
		s.Card(card, api.LegReceived)
		s.Agent(run, api.AgentStopped)
		attachment := s.Entry(api.UserEntry, "看看这些").Extras.Attachments[0]
		equal(t, "the attachment", w.ReadFile(attachment.Path), "as it was sent")

		inACopy(w, func() { hasProblem(t, s.Ended().Problem, api.RunsElsewhere) })

		t.Log("the old relay drops the engine for any connection, and cannot replace its sockets")
		strayInto(t, w, relaySocket(t, w), "")
		deleteSockets(w)
		h = s.Attach()
		h.SeeBox("mine")
		w.Model.Open("upgrade")
		w.Expect("queued in Claude")
		s.Await("the turns to end", func(now api.Session) bool { return now.State == api.Idle && len(now.Pending) == 1 })
		h.Press(claudetest.Enter)
		got := w.Take(2)
		equal(t, "the first message", got[0], "mine")
		contains(t, got[1], "held")
		equal(t, "the number of images", w.LastPrompt().Images, 1)
		s.Idle()

		s.Send("please fix")
		contains(t, w.Take(1)[0], "please fix", "main.go:2", "TWO", "why shout?")
		s.Idle()
		s.UserRows("看看这些", turn, "queued in Claude", "mine", "held", "please fix")

		t.Log("the old hooks bring a request")
		s.Answer(askToTouch(s, "allowed"), api.Allow)
		hasFile(t, w, "allowed")
		equal(t, "Claude's process", s.Idle().PID, claude)

		t.Log("an old relay that is out of reach for good is left running")
		h.Draft("still mine")
		w.Kaiwu("engine", "stop")
		deleteSocketsAndSpares(w)
		hasProblem(t, s.Await("a problem", func(now api.Session) bool { return now.Problem != nil }).Problem, api.LinkLost)
		h.Press(claudetest.Enter)
		w.Expect("still mine")
	})
}

func TestHeadlessSessionsOfTheReleasedVersionResume(t *testing.T) {
	w := parallelWorld(t)
	upgrade := installReleased(t, w)
	var idle []*claudetest.Session
	for _, w.Runtime = range []api.Runtime{api.Legacy, api.SDK} {
		s := w.Start()
		s.Ask("before")
		idle = append(idle, s)
	}
	stopped := w.Start()
	stopped.Ask("before")
	stopped.Do("stop")
	held := stopped.Send("after")
	stopped.Held(held, api.ForStopped)

	upgrade()
	for _, s := range idle {
		s.Ask("after")
		s.UserRows("before", "after")
	}
	stopped.Held(held, api.ForStopped)
	stopped.Do("resume")
	w.Expect("after")
	stopped.UserRows("before", "after")
}
