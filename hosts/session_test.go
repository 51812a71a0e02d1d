package hosts_test

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"kaiwu/hosts"
	ht "kaiwu/hosts/internal/hoststest"
	"kaiwu/hosts/relay"
	"kaiwu/internal/process"
)

const hint = `Ctrl+\ 分离`

var path = "PATH=" + os.Getenv("PATH")

type session struct {
	t        testing.TB
	spec     hosts.Spec
	terminal hosts.Terminal
	client   *relay.Client
	probe    *ht.Probe
}

// specFor has every path and label as awkward as can be.
func specFor(t testing.TB, kind hosts.Kind) hosts.Spec {
	dir := filepath.Join(ht.Dir(t), awkward)
	return hosts.Spec{
		Want: kind, Name: "session", SocketDir: dir, ConfigDir: dir, Kaiwu: install(t),
		Env: []string{path, "SECRET=sesame"}, Title: awkward, DetachHint: hint,
		Cols: 80, Rows: 23, // a Human's, since a probe does not draw itself again when it shrinks
	}
}

func openSpec(t testing.TB, spec hosts.Spec) *session {
	s := &session{t: t, spec: spec}
	terminal, client, err := hosts.Open(ht.Context(t), spec)
	ht.Must(t, err)
	stored, err := json.Marshal(terminal)
	ht.Must(t, errors.Join(err, json.Unmarshal(stored, &s.terminal)))
	s.terminal.WhyNotZellij, s.client = terminal.WhyNotZellij, client
	t.Cleanup(func() { client.Close(); s.close() })
	return s
}

// open starts a probe in a host.
func open(t *testing.T, kind hosts.Kind) *session {
	t.Parallel()
	return openSpec(t, specFor(t, kind)).on(kind).probed()
}

func (s *session) on(kind hosts.Kind) *session {
	if s.terminal.Kind != kind {
		s.t.Fatalf("the host is %s, want %s: %v", s.terminal.Kind, kind, s.terminal.WhyNotZellij)
	}
	return s
}

func (s *session) probed() *session {
	s.probe = ht.StartProbe(s.t, s.client)
	s.probe.Print("ready")
	return s
}

// processes returns the host's and the relay's, which are one on the console.
func (s *session) processes() (host, relay process.ID) {
	switch t := s.terminal; t.Kind {
	case hosts.Tmux:
		return t.Tmux.Process, t.Tmux.Pane
	case hosts.Zellij:
		return t.Zellij.Process, t.Zellij.Pane
	default:
		return t.Console.Process, t.Console.Process
	}
}

func (s *session) close() {
	ht.Must(s.t, s.terminal.Close(ht.Context(s.t)))
	if left, _ := os.ReadDir(s.spec.SocketDir); len(left) > 0 {
		s.t.Errorf("left behind: %v", left)
	}
	if host, relay := s.processes(); host.Alive() || relay.Alive() {
		s.t.Errorf("the host %v or the relay %v is left", host, relay)
	}
	if s.probe != nil && !ht.Eventually(func() bool { return !process.Alive(s.probe.PID) }) {
		s.t.Error("the program is left")
	}
}

func (s *session) attach(env ...string) *ht.Human {
	command := s.terminal.Attach()
	human := ht.NewHuman(s.t, append(command.Env, env...), command.Argv...)
	if runtime.GOOS == "windows" {
		human.IsSent("ready") // Wine's console prints escape sequences instead of obeying them
	} else {
		human.Sees("ready")
	}
	return human
}

func (s *session) send(text string) {
	lease, _, err := s.client.Hold(ht.Context(s.t))
	ht.Must(s.t, err)
	ht.Must(s.t, errors.Join(lease.Write(ht.Context(s.t), relay.Write{Data: []byte(text)}), lease.Release()))
}

func sized(cols, rows int) func(relay.State) bool {
	return func(s relay.State) bool { return s.Grid.Cols == cols && len(s.Grid.Lines) == rows }
}
