//go:build !windows

package hosts_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"kaiwu/hosts"
	ht "kaiwu/hosts/internal/hoststest"
)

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

func TestScrollingAndSplittingDivertNothing(t *testing.T) {
	s := open(t, hosts.Tmux)
	human := s.attach()
	s.probe.Print(strings.Repeat("\r\n", 25) + "end")
	human.Sees("end")
	human.Type(strings.Repeat("\x1b[<64;3;3M", 3))
	if scrolls := !strings.HasPrefix(tmux(t, s.terminal.Tmux.Socket, "-V"), "tmux 3.2"); scrolls {
		human.Sees("ready")
	}
	s.send("scrolled")
	human.Type("a")
	s.probe.Reads("scrolled", "a")
	tmux(t, s.terminal.Tmux.Socket, "split-window", "cat")
	s.send("split")
	s.probe.Reads("split")
}

func TestATerminalThatTmuxDoesNotKnowCanAttach(t *testing.T) {
	s := open(t, hosts.Tmux)
	s.attach("TERM=xterm-from-next-year").Type("a")
	s.probe.Reads("a")
}

func TestUsersTmuxIsLeftAlone(t *testing.T) {
	home := ht.Dir(t)
	config, socket := filepath.Join(home, ".tmux.conf"), filepath.Join(home, "own")
	ht.Must(t, os.WriteFile(config, []byte("set -g base-index 1\nset -g destroy-unattached on\nset -g prefix C-a\n"), 0o600))
	s := open(t, hosts.Tmux)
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
