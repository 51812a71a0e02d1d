package scenarios

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"kaiwu/engine/api"
	"kaiwu/hosts"
	"kaiwu/hosts/grid"
	"kaiwu/internal/process"
	"kaiwu/internal/testing/claudetest"
)

// The other scenarios run on one host, tmux by default. These are what must always pass on the other two.
func onZellijAndConsole(t *testing.T, scenario func(*testing.T, *claudetest.World)) {
	t.Parallel()
	for _, host := range []hosts.Kind{hosts.Zellij, hosts.Console} {
		t.Run(string(host), func(t *testing.T) {
			w := parallelWorld(t)
			w.Host = string(host)
			scenario(t, w)
		})
	}
}

func TestHostsShareOneClaudeAndLeaveNothing(t *testing.T) {
	onZellijAndConsole(t, func(t *testing.T, w *claudetest.World) {
		s := w.Start()
		equal(t, "the host", s.Show().Host, w.Host)
		s.Ask("第一句，无人连接")
		h := s.Attach()
		h.See("ECHO 第一句，无人连接")
		h.See(hosts.DetachKey)

		t.Log("keys work as in plain Claude")
		submitTwoLines(w, h)
		s.Idle()
		h.Press(claudetest.ShiftTab)
		s.Mode(api.ModeAcceptEdits)
		s.Work("until Esc")
		h.Press(claudetest.Esc)
		s.Idle()
		h.Press(claudetest.Ctrl('Z'))
		s.Ask("after Ctrl+Z")
		h.See("ECHO after Ctrl+Z")

		t.Log("a second terminal shares the box, and stays when the first leaves")
		second := s.Attach()
		second.Draft("from the second")
		h.SeeBox("from the second")
		detach(h)
		equal(t, "attach's exit status", h.Exit(), 0)
		second.Press(claudetest.Enter)
		w.Expect("from the second")
		s.Idle()

		s.Do("stop")
		equal(t, "attach's exit status", second.Exit(), 0)
		engine := w.Engine()
		w.Eventually("only the engine to be left", func() bool {
			return !slices.ContainsFunc(w.Processes(), func(p claudetest.Process) bool { return p.Pid != engine.Pid })
		})
		left, err := filepath.Glob(filepath.Join(w.KaiwuHome().SocketDir(), "????????????????.*"))
		w.Check(err)
		equal(t, "what is left of the host", strings.Join(left, " "), "")
	})
}

func TestHostsKeepADraftThroughAttachesOfOtherSizes(t *testing.T) {
	onZellijAndConsole(t, func(t *testing.T, w *claudetest.World) {
		s := w.Start()
		large := s.Attach()
		resize(w, s, large, 200, 50)
		large.Draft("半句话")
		small := s.Attach()
		resize(w, s, small, 80, 24)
		small.SeeBox("半句话")

		t.Log("a change of height alone leaves one status line, in the last row")
		for _, rows := range []uint16{20, 30} {
			small.Resize(80, rows)
			small.Await("the box above one status line", func(screen grid.Grid) bool {
				box, _ := claudetest.Box(screen)
				return box == "半句话" && strings.Count(screen.Text(), hosts.DetachKey) == 1 &&
					strings.Contains(screen.Lines[len(screen.Lines)-1].Text(), hosts.DetachKey)
			})
		}
		for _, h := range []*claudetest.Human{small, large} {
			detach(h)
			equal(t, "attach's exit status", h.Exit(), 0)
		}

		s.Held(s.Send("held"), api.ForDraft)
		w.ExpectNothing()
		s.Do("clear-draft", "--yes")
		w.Expect("held")
		s.Idle()
		s.Ask("and once more, detached")
	})
}

func TestHostsMixNothingInRacesAndOutliveTheEngine(t *testing.T) {
	onZellijAndConsole(t, func(t *testing.T, w *claudetest.World) {
		s := w.Start()
		h, claude := s.Attach(), s.Show().PID
		raceTheTypist(t, w, s, h, 10)

		t.Log("the engine is killed while a draft holds a message")
		h.Draft("mine")
		s.Held(s.Send("the app's"), api.ForDraft)
		engine := w.Engine()
		w.Check(engine.Kill())
		w.Eventually("the engine to end", func() bool { return !process.Alive(int(engine.Pid)) })
		h.Type(" still")
		h.SeeBox("mine still")
		w.Engine()
		h.Press(claudetest.Enter)
		w.Expect("mine still", "the app's")
		equal(t, "Claude's process", s.Idle().PID, claude)
	})
}

func TestHostsThatAreMissingGiveWayOrAreNamed(t *testing.T) {
	w := parallelWorld(t)
	withTmux := w.Getenv("PATH")
	w.WriteFile(filepath.Join(w.Bin, "tmux"), "#!/bin/sh\necho tmux 3.0a\n")
	w.Host = "tmux"
	startFails(t, w, w.TryNew(), "hosts.too_old", "3.0a", "3.2")
	contains(t, w.Kaiwu("doctor"), "automatic terminal host is zellij", "3.0a")
	w.Kaiwu("config", "set", "claude.terminal_host", "tmux")
	w.Try("doctor").Exits(1)

	t.Log("with nothing installed but Claude, automatic is the console")
	w.Check(os.Remove(filepath.Join(w.Bin, "tmux")))
	w.Check(os.Remove(filepath.Join(w.Bin, hosts.BundledDir)))
	w.Setenv("PATH", w.Bin)
	startFails(t, w, w.TryNew(), api.TmuxMissing)
	w.Host = "auto"
	s := w.Start()
	equal(t, "the host", s.Show().Host, "console")
	s.Ask("with nothing installed")

	t.Log("a zellij that does not run gives way to tmux, with a notice")
	w.Setenv("PATH", withTmux)
	w.WriteFile(filepath.Join(w.Bin, "zellij"), "#!/bin/sh\necho libssl is missing; exit 127\n")
	w.Host = "zellij"
	s = w.Start()
	equal(t, "the host", s.Show().Host, "tmux")
	s.Notice("hosts.instead_of_broken_zellij")
	contains(t, s.Do("log"), "libssl is missing")
}

// Each round sends once on every host, so that a busy machine slows them alike.
func BenchmarkSendOnEveryHost(b *testing.B) {
	w := claudetest.NewWorld(b)
	kinds := []string{"tmux", "zellij", "console"}
	sessions, times := map[string]*claudetest.Session{}, map[string]*samples{}
	for _, w.Host = range kinds {
		s := w.Start()
		equal(b, "the host", s.Show().Host, w.Host)
		s.Attach()
		s.Ask("a first turn is slower")
		sessions[w.Host], times[w.Host] = s, new(samples)
	}
	for b.Loop() {
		for _, host := range kinds {
			timeSend(w, sessions[host], times[host])
		}
	}
	for _, host := range kinds {
		times[host].report(b, host+"-")
	}
	for _, host := range kinds[1:] {
		b.ReportMetric(times[host].milliseconds(50)/times["tmux"].milliseconds(50), host+"-x-tmux")
	}
}
