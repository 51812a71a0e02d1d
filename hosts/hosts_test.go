//go:build !windows

package hosts_test

import (
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"kaiwu/hosts"
	ht "kaiwu/hosts/internal/hoststest"
	"kaiwu/hosts/process"
	"kaiwu/hosts/relay"
)

func TestMain(m *testing.M) { os.Exit(ht.Main(m)) }

const (
	awkward = `a '"#{pid}#[x]$(x)%H 中;`
	hint    = `Ctrl+\ 分离`
)

var path = "PATH=" + os.Getenv("PATH")

type session struct {
	t        *testing.T
	dir      string
	terminal hosts.Terminal
	client   *relay.Client
	probe    *ht.Probe
}

func specIn(t *testing.T, dir string) hosts.Spec {
	kaiwu := filepath.Join(ht.Dir(t), awkward)
	ht.Must(t, os.Symlink(ht.Self(t), kaiwu))
	return hosts.Spec{
		Name: "session", SocketDir: dir, ConfigDir: dir, Kaiwu: kaiwu,
		Env: []string{path, "SECRET=sesame"}, Title: awkward, DetachHint: hint,
	}
}

// open starts a probe in tmux, with every path and label as awkward as can be.
func open(t *testing.T) *session {
	t.Parallel()
	s := &session{t: t, dir: filepath.Join(ht.Dir(t), awkward)}
	terminal, client, err := hosts.Open(ht.Context(t), specIn(t, s.dir))
	ht.Must(t, err)
	stored, err := json.Marshal(terminal)
	ht.Must(t, errors.Join(err, json.Unmarshal(stored, &s.terminal)))
	t.Cleanup(func() { client.Close(); s.close() })
	s.client, s.probe = client, ht.StartProbe(t, client)
	s.probe.Print("ready")
	return s
}

func (s *session) close() {
	ht.Must(s.t, s.terminal.Close(ht.Context(s.t)))
	if left, _ := os.ReadDir(s.dir); len(left) > 0 {
		s.t.Errorf("left behind: %v", left)
	}
	for _, pid := range []int{s.terminal.Tmux.Process.PID, s.terminal.Tmux.Pane.PID, s.probe.PID} {
		if process.Alive(pid) {
			s.t.Errorf("process %d is left", pid)
		}
	}
}

func (s *session) attach(env ...string) *ht.Human {
	command := s.terminal.Attach()
	human := ht.NewHuman(s.t, append(command.Env, env...), command.Argv...)
	human.Sees("ready")
	return human
}

func (s *session) send(text string) {
	lease, _, err := s.client.Hold(ht.Context(s.t))
	ht.Must(s.t, err)
	ht.Must(s.t, errors.Join(lease.Write(ht.Context(s.t), relay.Write{Data: []byte(text)}), lease.Release()))
}

func tmux(t *testing.T, socket string, args ...string) string {
	t.Helper()
	cmd := exec.CommandContext(ht.Context(t), "tmux", append([]string{"-N", "-S", socket}, args...)...)
	cmd.Env = []string{path}
	output, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("tmux %v: %v: %s", args, err, output)
	}
	return string(output)
}

func sized(cols, rows int) func(relay.State) bool {
	return func(s relay.State) bool { return s.Grid.Cols == cols && len(s.Grid.Lines) == rows }
}

func TestSeveralPeopleAttachAndDetach(t *testing.T) {
	s := open(t)
	ht.Await(t, s.client, sized(120, 36))
	first, second := s.attach(), s.attach()
	first.Sees(awkward)
	first.Sees(hint)
	first.Type("你")
	s.probe.Reads("你")
	first.Type("\x1c")
	first.Exits(0)
	second.Resize(100, 31)
	ht.Await(t, s.client, sized(100, 30))
	s.probe.Print("好")
	second.Sees("ready好")
	ht.Must(t, s.client.Stop(ht.Context(t)))
	second.Exits(0)
	s.close()
	ht.NewHuman(t, s.terminal.Attach().Env, s.terminal.Attach().Argv...).Exits(1)
}

func TestKeysMouseColourAndClipboardPassThrough(t *testing.T) {
	s := open(t)
	human := s.attach("COLORTERM=truecolor")
	s.probe.Print("\x1b[>4;2m\x1b[?2004h\x1b[?1003h\x1b[?1006h\x1b]52;c;aGk=\a\x1b[38;2;1;2;3mset")
	human.Sees("set")
	human.IsSent("38;2;1;2;3m")
	human.IsSent(";aGk=")
	for _, key := range []string{
		"\x1b", "\x02", "\x1b[Z", "\x1b[D", "\x1b[13;2u", "\x1b[200~a\rb\x1b[201~",
		"\x1b[<0;3;3M", "\x1b[<32;4;3M", "\x1b[<0;4;3m", "\x1b[<64;3;3M",
	} {
		t.Logf("typing %q", key)
		human.Type(key)
		s.probe.Receives(key)
	}
	// From another terminal: tmux 3.3 drops a click that follows another button's within 300 ms.
	s.attach().Type("\x1b[<2;3;3M")
	s.probe.Receives("\x1b[<2;3;3M")
}

func TestCtrlZSuspendsTheAttachToItsShell(t *testing.T) {
	s := open(t)
	command := s.terminal.Attach()
	// The inner shell stands for a kaiwu that runs the command as its child.
	human := ht.NewHuman(t, append(command.Env, path, "PS1=shell>", "ATTACH="+command.Argv[2]), "bash", "--norc")
	human.Type(`sh -c '(eval "$ATTACH"); true'` + "\r")
	human.Sees(hint)
	human.Type("\x1a")
	human.Sees("Stopped")
	s.send("meanwhile")
	human.Type("fg\r")
	human.Sees(hint)
	human.Type("back")
	s.probe.Receives("meanwhileback")
}

func TestCtrlZWithNoShellComesStraightBack(t *testing.T) {
	s := open(t)
	human := s.attach()
	human.Type("\x1a")
	human.IsSent("\x1b[?1049l")
	human.Sees(hint)
	human.Type("a")
	s.probe.Reads("a")
}

func TestScrollingAndSplittingDivertNothing(t *testing.T) {
	s := open(t)
	human := s.attach()
	s.probe.Print(strings.Repeat("\r\n", 25) + "end")
	human.Sees("end")
	human.Type(strings.Repeat("\x1b[<64;3;3M", 3))
	human.Sees("ready")
	s.send("scrolled")
	human.Type("a")
	s.probe.Reads("scrolled", "a")
	tmux(t, s.terminal.Tmux.Socket, "split-window", "cat")
	s.send("split")
	s.probe.Reads("split")
}

func TestUsersTmuxIsLeftAlone(t *testing.T) {
	home := ht.Dir(t)
	config, socket := filepath.Join(home, ".tmux.conf"), filepath.Join(home, "own")
	ht.Must(t, os.WriteFile(config, []byte("set -g base-index 1\nset -g destroy-unattached on\nset -g prefix C-a\n"), 0o600))
	s := open(t)
	command := s.terminal.Attach()
	human := ht.NewHuman(t, append(command.Env, path, "HOME="+home, "PS1=shell>", "ATTACH="+command.Argv[2]),
		"tmux", "-u", "-S", socket, "new-session", "sh", "-i")
	t.Cleanup(func() { tmux(t, socket, "kill-server") })
	human.Sees("shell>")
	settings := func() string { return tmux(t, socket, "show", "-g", ";", "show", "-s", ";", "list-keys") }
	before := settings()
	human.Type(`(eval "$ATTACH")` + "\r")
	human.Sees(hint)
	human.Type("\x02")
	s.probe.Reads("\x02")
	human.Type("\x1c")
	human.Sees("detached")
	if settings() != before || !strings.Contains(before, "prefix C-a") {
		t.Error("the user's server was changed")
	}
	if env := tmux(t, s.terminal.Tmux.Socket, "show-environment", "-g"); strings.Contains(env, "sesame") || strings.Contains(env, "HOME") {
		t.Errorf("our server has %s", env)
	}
}

func TestFrozenHostLosesNothing(t *testing.T) {
	s := open(t)
	thaw := ht.Freeze(t, s.terminal.Tmux.Process.PID)
	s.probe.Print(strings.Repeat("output\r\n", 20000) + "end")
	ht.Await(t, s.client, ht.Shows("end"))
	s.terminal.Tmux.Pane.Signal(syscall.SIGSTOP)
	var err error
	s.client, err = s.terminal.Dial(ht.Context(t))
	ht.Must(t, err)
	defer s.client.Close()
	thaw()
	s.terminal.Tmux.Pane.Signal(syscall.SIGCONT)
	s.send("once")
	s.probe.Reads("once")
	ht.Freeze(t, s.terminal.Tmux.Process.PID) // closing has to cope
}

func TestANameOpensOnce(t *testing.T) {
	s := open(t)
	if _, _, err := hosts.Open(ht.Context(t), specIn(t, s.dir)); err == nil {
		t.Fatal("it opened twice")
	}
	s.attach().Type("a")
	s.probe.Reads("a")
}

func TestFailedOpenNamesTheCauseAndLeavesNothing(t *testing.T) {
	t.Parallel()
	old := ht.Dir(t)
	ht.Must(t, os.WriteFile(filepath.Join(old, "tmux"), []byte("#!/bin/sh\necho tmux 3.0a\n"), 0o700))
	for cause, spoil := range map[string]func(*hosts.Spec){
		hosts.ErrTmuxMissing.Error(): func(s *hosts.Spec) { s.Env = nil },
		hosts.ErrTmuxTooOld.Error():  func(s *hosts.Spec) { s.Env = []string{"PATH=" + old} },
		hosts.ErrUnavailable.Error(): func(s *hosts.Spec) { s.Want = hosts.Zellij },
		"/no/kaiwu":                  func(s *hosts.Spec) { s.Kaiwu = "/no/kaiwu" },
		"ended as soon as":           func(s *hosts.Spec) { s.Kaiwu = "/usr/bin/false" },
	} {
		spec := specIn(t, ht.Dir(t))
		spoil(&spec)
		if _, _, err := hosts.Open(ht.Context(t), spec); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want %s", err, cause)
		}
		if left, _ := os.ReadDir(spec.SocketDir); len(left) > 0 {
			t.Errorf("%s: left behind %v", cause, left)
		}
	}
}
