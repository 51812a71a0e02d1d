//go:build !windows

package hosts_test

import (
	"strings"
	"syscall"
	"testing"

	"kaiwu/hosts"
	"kaiwu/hosts/grid"
	ht "kaiwu/hosts/internal/hoststest"
)

// claudesModes is what Claude Code 2.1.358 asks of its terminal.
const claudesModes = "\x1b[?2004h\x1b[?1004h\x1b[?1049h\x1b[?1000h\x1b[?1003h\x1b[?1006h\x1b[?25l\x1b[<u\x1b[>5u\x1b[>4;2m"

func TestALateViewerGetsTheScreenAndModesAndLeavesWithNeither(t *testing.T) {
	for name, leave := range map[string]func(*session, *ht.Human){
		"detach":      func(_ *session, human *ht.Human) { human.Type("\x1c") },
		"relay's end": func(s *session, _ *ht.Human) { s.terminal.Console.Process.Signal(syscall.SIGKILL) },
	} {
		t.Run(name, func(t *testing.T) {
			s := open(t, hosts.Console)
			s.probe.Print(claudesModes + "\x1b[3;5H\x1b[1;48;2;1;2;3m你好\x1b[m!\x1b[2;7H")
			ht.Await(t, s.client, ht.Shows("你好!"))
			script := `before=$(stty -g); echo my shell; "$@"; [ "$before" = "$(stty -g)" ] && echo restored; read -r _`
			human := ht.NewHuman(t, []string{path}, append([]string{"sh", "-c", script, "sh"}, s.terminal.Attach().Argv...)...)
			human.Awaits("the program's screen and modes", func(e *grid.Emulator) bool {
				screen := e.Snapshot()
				return screen.Lines[2].Text() == "    你好!" && screen.CursorX == 6 && screen.CursorY == 1 &&
					strings.Contains(e.Repaint(), "48;2;1;2;3") && strings.HasSuffix(e.Repaint(), "\x1b[?25l") &&
					e.Modes(0) == "\x1b[?1049h\x1b[?2004h\x1b[?1004h\x1b[?1000h\x1b[?1003h\x1b[?1006h\x1b[>5u\x1b[>4;2m"
			})
			leave(s, human)
			human.Awaits("the shell as it was", func(e *grid.Emulator) bool {
				return e.Snapshot().Text() == "my shell\n\nrestored" && e.Modes(0) == "" && !strings.Contains(e.Repaint(), "\x1b[?25l")
			})
		})
	}
}

func TestTheConsoleOffersExtendedKeysWithNobodyAttached(t *testing.T) {
	s := open(t, hosts.Console)
	s.probe.Print("\x1b[?u\x1b[c")
	s.probe.Receives("\x1b[?0u\x1b[?62;22c")
}

func TestTheDetachKeyInAPasteIsText(t *testing.T) {
	s := open(t, hosts.Console)
	const paste = "\x1b[200~a\x1c\x1ab\x1b[201~"
	s.attach().Type(paste)
	s.probe.Receives(paste)
}

func TestTheConsoleIsAsLargeAsItsSmallestViewer(t *testing.T) {
	s := open(t, hosts.Console)
	large := s.attach()
	large.Resize(200, 50)
	ht.Await(t, s.client, sized(200, 49))
	small := s.attach()
	ht.Await(t, s.client, sized(80, 23))
	small.Type("\x1c")
	ht.Await(t, s.client, sized(200, 49))
}

func TestAStalledViewerStallsNobodyAndCatchesUp(t *testing.T) {
	s := open(t, hosts.Console)
	stalled, other := s.attach(), s.attach()
	thaw := ht.Freeze(t, stalled.PID)
	s.probe.Print(strings.Repeat("\r"+strings.Repeat("output ", 10), 60000) + "\x1b[?2004h\r\nend")
	ht.Await(t, s.client, ht.Shows("end"))
	other.Sees("end")
	other.Type("a")
	s.probe.Reads("a")
	thaw()
	stalled.Sees("end")
	stalled.IsSent("\x1b[?2004h")
	ht.Freeze(t, stalled.PID) // closing has to cope
	s.probe.Print(strings.Repeat("\routput", 100000) + "\r\nlast")
	other.Sees("last")
	s.close()
}

func TestAConsoleWithNoProgramEndsThoughAViewerHasTyped(t *testing.T) {
	s := openSpec(t, specFor(t, hosts.Console))
	human := ht.NewHuman(t, nil, s.terminal.Attach().Argv...)
	human.Sees(hint)
	human.Type("a\x1c")
	human.Exits(0)
	ht.Must(t, s.client.Stop(ht.Context(t)))
	if !ht.Eventually(func() bool { return !s.terminal.Console.Process.Alive() }) {
		t.Error("the console is left")
	}
}
