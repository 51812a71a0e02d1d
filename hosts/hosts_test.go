//go:build !windows

package hosts_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"kaiwu/hosts"
	"kaiwu/hosts/grid"
	ht "kaiwu/hosts/internal/hoststest"
	"kaiwu/hosts/relay"
)

func TestMain(m *testing.M) { os.Exit(ht.Main(m)) }

const awkward = `a '"#{pid}#[x]$(x)%H\ 中;`

var everyHost = []hosts.Kind{hosts.Tmux, hosts.Zellij, hosts.Console}

// install lays this executable out as a Kaiwu with a bundled zellij, and returns a link to it from elsewhere.
func install(t testing.TB) string {
	bundled, err := filepath.Abs("../.tools/zellij")
	ht.Must(t, err)
	if _, err := os.Stat(bundled); err != nil {
		t.Fatalf("no zellij to test with; `make test` fetches it: %v", err)
	}
	dir, link := ht.Dir(t), filepath.Join(ht.Dir(t), awkward)
	kaiwu := filepath.Join(dir, "kaiwu")
	ht.Copy(t, ht.Self(t), kaiwu)
	ht.Must(t, errors.Join(os.Symlink(bundled, filepath.Join(dir, hosts.BundledDir)), os.Symlink(kaiwu, link)))
	return link
}

func on(t *testing.T, kinds []hosts.Kind, test func(*testing.T, *session)) {
	t.Parallel()
	for _, kind := range kinds {
		t.Run(string(kind), func(t *testing.T) { test(t, open(t, kind)) })
	}
}

func TestSeveralPeopleAttachAndDetach(t *testing.T) {
	on(t, everyHost, func(t *testing.T, s *session) {
		ht.Await(t, s.client, sized(80, 23))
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
	})
}

func TestKeysMouseColourAndClipboardPassThrough(t *testing.T) {
	// The program asks for extended keys, and from 3.5 tmux gives it those even for a terminal's plain ones.
	extended := map[string][]string{
		"\x02": {"\x1b[98;5u"}, "\x07": {"\x1b[103;5u"}, "\x0f": {"\x1b[111;5u"}, "\x10": {"\x1b[112;5u"}, "\x14": {"\x1b[116;5u"},
		"\x1bp": {"\x1b[112;3u"}, "\x1b[Z": {"\x1b[9;2u"},
	}
	on(t, everyHost, func(t *testing.T, s *session) {
		human := s.attach("COLORTERM=truecolor")
		s.probe.Print("\x1b[>5u\x1b[>4;2m\x1b[?2004h\x1b[?1003h\x1b[?1006h\x1b]52;c;aGk=\a\x1b[38;2;1;2;3mset")
		human.Sees("set")
		human.IsSent("38;2;1;2;3m")
		human.IsSent(";aGk=")
		for _, key := range []string{
			"\x1b", "\x02", "\x07", "\x0f", "\x10", "\x14", "\x1bp", "\x1b[Z", "\x1b[D", "\x1b[13;2u", "\x1b[200~a\rb\x1b[201~",
			"\x1b[<0;3;3M", "\x1b[<32;4;3M",
		} {
			t.Logf("typing %q", key)
			human.Type(key)
			s.probe.Receives(key, extended[key]...)
		}
		human.Type("\x1b[<0;4;3m\x1b[<64;3;3M")
		// zellij repeats a drag for as long as the button is down.
		for got := ""; got != "\x1b[<0;4;3m\x1b[<64;3;3M"; {
			got = strings.ReplaceAll(got+s.probe.Read(), "\x1b[<32;4;3M", "")
		}
		// From another terminal: tmux 3.3 drops a click that follows another button's within 300 ms.
		s.attach().Type("\x1b[<2;3;3M")
		s.probe.Receives("\x1b[<2;3;3M")
		human.Type("\x1b[92;5u") // the detach key, once the keyboard is extended
		human.Exits(0)
	})
}

func TestTheStatusLineOutlastsClearingAndScrolling(t *testing.T) {
	on(t, everyHost, func(_ *testing.T, s *session) {
		human := s.attach()
		for i, output := range []string{"\x1b[2J", "\x1b[r" + strings.Repeat("\r\nline", 50), "\x1b[?1049h\x1b[23H\n\n", "\x1b[?1049l\x1b[J"} {
			mark := fmt.Sprint("mark", i)
			s.probe.Print(output + "\r" + mark)
			human.Awaits(mark+" above the status line", func(screen *grid.Emulator) bool {
				lines := screen.Snapshot().Lines
				return strings.HasSuffix(lines[23].Text(), hint) &&
					slices.ContainsFunc(lines[:23], func(line grid.Line) bool { return strings.HasPrefix(line.Text(), mark) })
			})
		}
	})
}

func TestAHiddenCursorIsWhereAnInputMethodNeedsIt(t *testing.T) {
	on(t, everyHost, func(_ *testing.T, s *session) {
		human := s.attach()
		s.probe.Print("\x1b[?25l\x1b[9;1Hbelow\x1b[5;7H")
		human.Awaits("the cursor at the caret", func(e *grid.Emulator) bool {
			screen := e.Snapshot()
			return screen.Lines[8].Text() == "below" && screen.CursorX == 6 && screen.CursorY == 4
		})
	})
}

func TestCtrlZSuspendsTheAttachToItsShell(t *testing.T) {
	on(t, []hosts.Kind{hosts.Tmux, hosts.Console}, func(t *testing.T, s *session) {
		command := s.terminal.Attach()
		human := ht.NewHuman(t, append(command.Env, path, "PS1=shell>"), append([]string{"bash", "--norc", "-s"}, command.Argv...)...)
		// The inner shell stands for a kaiwu that runs the command as its child.
		human.Type(`sh -c '"$@"; true' sh "$@"` + "\r")
		human.Sees(hint)
		human.Type("\x1a")
		human.Sees("Stopped")
		s.send("meanwhile")
		human.Type("fg\r")
		human.Sees(hint)
		human.Type("back")
		s.probe.Receives("meanwhileback")
	})
}

func TestCtrlZWithNoShellComesStraightBack(t *testing.T) {
	on(t, []hosts.Kind{hosts.Tmux, hosts.Console}, func(_ *testing.T, s *session) {
		s.probe.Print("\x1b[?1049hready again")
		human := s.attach()
		human.Sees("again")
		human.Forgets()
		human.Type("\x1a")
		human.IsSent("\x1b[?1049l")
		human.Sees(hint)
		human.Type("a")
		s.probe.Reads("a")
	})
}

func TestFrozenHostLosesNothing(t *testing.T) {
	on(t, []hosts.Kind{hosts.Tmux, hosts.Zellij}, func(t *testing.T, s *session) {
		host, pane := s.processes()
		thaw := ht.Freeze(t, host.PID)
		s.probe.Print(strings.Repeat("output\r\n", 20000) + "end")
		ht.Await(t, s.client, ht.Shows("end"))
		pane.Signal(syscall.SIGSTOP)
		var err error
		s.client, err = s.terminal.Dial(ht.Context(t))
		ht.Must(t, err)
		defer s.client.Close()
		thaw()
		pane.Signal(syscall.SIGCONT)
		s.send("once")
		s.probe.Reads("once")
		ht.Freeze(t, host.PID) // closing has to cope
	})
}

func TestANameOpensOnce(t *testing.T) {
	on(t, everyHost, func(t *testing.T, s *session) {
		for _, s.spec.Want = range everyHost {
			if _, _, err := hosts.Open(ht.Context(t), s.spec); err == nil {
				t.Fatal("it opened twice")
			}
		}
		s.send("sent")
		s.attach().Type("a")
		s.probe.Receives("senta")
	})
}

// script makes a program, and returns the PATH that has only it.
func script(t *testing.T, name, body string) string {
	dir := ht.Dir(t)
	ht.Must(t, os.WriteFile(filepath.Join(dir, name), []byte("#!/bin/sh\n"+body+"\n"), 0o700))
	return "PATH=" + dir
}

func TestFailedOpenNamesTheCauseAndLeavesNothing(t *testing.T) {
	old := script(t, "tmux", "echo tmux 3.0a")
	for cause, spoil := range map[string]func(*hosts.Spec){
		hosts.ErrTmuxMissing.Error():  func(s *hosts.Spec) { s.Env = nil },
		"tmux 3.0a, and 3.2 or newer": func(s *hosts.Spec) { s.Env = []string{old} },
		hosts.ErrUnknown.Error():      func(s *hosts.Spec) { s.Want = "screen" },
		"/no/kaiwu":                   func(s *hosts.Spec) { s.Kaiwu = "/no/kaiwu" },
		"ended as soon as tmux":       func(s *hosts.Spec) { s.Kaiwu = "/usr/bin/false" },
		"ended as soon as it":         func(s *hosts.Spec) { s.Want, s.Kaiwu = hosts.Console, "/usr/bin/false" },
	} {
		spec := specFor(t, hosts.Tmux)
		spoil(&spec)
		if _, _, err := hosts.Open(ht.Context(t), spec); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want %s", err, cause)
		}
		if left, _ := os.ReadDir(spec.SocketDir); len(left) > 0 {
			t.Errorf("%s: left behind %v", cause, left)
		}
	}
}

func TestAZellijThatDoesNotStartGivesWayToTmux(t *testing.T) {
	spec := specFor(t, hosts.Zellij)
	spec.Kaiwu = ht.Self(t) // with nothing bundled
	spec.Env = []string{script(t, "zellij", `[ "$1" = -V ] || { echo it panicked; exit 1; }`) + ":" + os.Getenv("PATH")}
	s := openSpec(t, spec).on(hosts.Tmux)
	if why := s.terminal.WhyNotZellij; why == nil || !strings.Contains(why.Error(), "it panicked") {
		t.Errorf("the reason is %v", why)
	}
}

// BenchmarkKeystroke times a key from a terminal to a program that echoes it, and back to the terminal.
func BenchmarkKeystroke(b *testing.B) {
	echo := []string{"sh", "-c", "stty raw -echo; printf ready; exec cat"}
	start := func(b *testing.B, client *relay.Client) {
		ht.Must(b, client.Start(ht.Context(b), relay.Program{Argv: echo, Env: []string{path}}))
	}
	measure := func(b *testing.B, human *ht.Human) {
		human.Sees("ready")
		var times []time.Duration
		for b.Loop() {
			time.Sleep(20 * time.Millisecond) // nobody types faster, and hosts merge frames
			key := string(rune('一' + len(times)))
			human.Forgets()
			begun := time.Now()
			human.Type(key)
			human.IsSent(key)
			times = append(times, time.Since(begun))
		}
		slices.Sort(times)
		b.ReportMetric(0, "ns/op")
		b.ReportMetric(times[len(times)/2].Seconds()*1000, "median-ms")
		b.ReportMetric(times[len(times)*95/100].Seconds()*1000, "p95-ms")
	}
	b.Run("direct", func(b *testing.B) { measure(b, ht.NewHuman(b, []string{path}, echo...)) })
	b.Run("relay", func(b *testing.B) {
		socket := filepath.Join(ht.Dir(b), "relay")
		human := ht.NewHuman(b, nil, ht.Self(b), "relay", "-socket", socket)
		var client *relay.Client
		if !ht.Eventually(func() bool { client, _ = relay.Dial(b.Context(), socket); return client != nil }) {
			b.Fatal("the relay did not start")
		}
		defer client.Close()
		start(b, client)
		measure(b, human)
	})
	for _, kind := range everyHost {
		b.Run(string(kind), func(b *testing.B) {
			s := openSpec(b, specFor(b, kind)).on(kind)
			start(b, s.client)
			measure(b, s.attach())
		})
	}
}
