package scenarios

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"kaiwu/engine/api"
	"kaiwu/internal/testing/claudetest"
)

// stall is a script that stands in for a program, and holds up the first call of it that meets a condition.
type stall struct {
	w                     *claudetest.World
	armed, reached, freed string
}

// stallProgram writes the script to path. when is a condition of the shell's.
func stallProgram(w *claudetest.World, path, program, when string) stall {
	dir := w.Folder("stall")
	s := stall{w: w, armed: filepath.Join(dir, "armed"), reached: filepath.Join(dir, "reached"), freed: filepath.Join(dir, "freed")}
	w.WriteFile(path, fmt.Sprintf(`#!/bin/sh
if %s && /bin/mv '%s' '%s' 2>/dev/null; then
	while [ -e '%[3]s' ] && [ ! -e '%s' ]; do /bin/sleep 0.05; done
fi
exec '%s' "$@"
`, when, s.armed, s.reached, s.freed, program))
	w.Check(os.Chmod(path, 0o700))
	return s
}

func stallOnPath(w *claudetest.World, name, when string) stall {
	program, err := exec.LookPath(name)
	w.Check(err)
	return stallProgram(w, filepath.Join(w.Bin, name), program, when)
}

// during runs others while slow is held up, and returns once both have ended. Slow must still be waiting when others ends.
func (s stall) during(t *testing.T, slow, others func()) {
	t.Helper()
	_ = os.Remove(s.reached)
	_ = os.Remove(s.freed)
	s.w.WriteFile(s.armed, "")
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		slow()
	}()
	defer func() {
		s.w.WriteFile(s.freed, "")
		<-ended
	}()
	s.w.Eventually("the program to be held up", func() bool { _, err := os.Stat(s.reached); return err == nil })
	others()
	select {
	case <-ended:
		t.Error("the others had to wait until the slow one was given up")
	default:
	}
}

func TestASlowHostHoldsUpNoOtherSession(t *testing.T) {
	w := parallelWorld(t)
	w.Host = "tmux"
	tmux := stallOnPath(w, "tmux", `echo "$*" | /bin/grep -q new-session`)
	other := w.Start("--runtime", "sdk")
	other.Ask("hello")
	conversation := other.Show().ClaudeSession
	other.Do("stop")

	var slow claudetest.Result
	tmux.during(t, func() { slow = w.TryNew("--name", "slow") }, func() {
		other.Do("rename", "renamed")
		other.Do("resume")
		w.New("--runtime", "sdk").Do("stop")
		t.Log("the slow session has its name already")
		contains(t, other.Try("rename", "slow").Stderr, "slow")
		contains(t, w.TryNew("--name", "slow").Stderr, "slow")
	})
	w.Session(slow.OK()).Do("stop")

	t.Log("of those that want one conversation or one name at once, one gets it")
	other.Do("stop")
	attempts := [][]string{
		{"resume", other.ID}, {"new", "--runtime", "sdk", "--resume", conversation}, {"new", "--host", "tmux", "--resume", conversation},
		{"rename", other.ID, "one"}, {"rename", slow.OK(), "one"}, {"new", "--runtime", "sdk", "--name", "one"},
	}
	var all sync.WaitGroup
	for _, args := range attempts {
		all.Go(func() { w.Try(args...) })
	}
	all.Wait()
	open, named := 0, 0
	for _, s := range w.Sessions() {
		if s.State.Live() && s.ClaudeSession == conversation {
			open++
		}
		if s.Name == "one" {
			named++
		}
	}
	equal(t, "the Claudes on the conversation", open, 1)
	equal(t, "the sessions with the name", named, 1)
}

func TestSlowGitHoldsUpNoOtherSessionsComments(t *testing.T) {
	w := parallelWorld(t)
	w.Runtime = api.SDK
	git := stallOnPath(w, "git", "true")
	w.Run("", "git", "init").OK()
	w.WriteFile(w.Path("a.txt"), "one\n")
	slow, quick := w.Start(), w.Start()
	for _, s := range []*claudetest.Session{slow, quick} {
		_, err := api.AddComment.Call(t.Context(), w.Client(),
			api.NewComment{Ref: s.Ref(), ChangedFile: api.ChangedFile{Area: api.Untracked, Path: "a.txt"}, Line: 1, Text: "for " + s.ID})
		w.Check(err)
	}
	withComment := func(s *claudetest.Session, text string) {
		t.Helper()
		got := w.Take(1)[0]
		if !strings.HasPrefix(got, text) || !strings.Contains(got, "for "+s.ID) {
			t.Errorf("the model received %q", got)
		}
	}
	git.during(t, func() { slow.Try("send", "slow") }, func() {
		quick.Send("quick")
		withComment(quick, "quick")
	})
	withComment(slow, "slow")
}
