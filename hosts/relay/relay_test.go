//go:build !windows

package relay_test

import (
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	ht "kaiwu/hosts/internal/hoststest"
	"kaiwu/hosts/relay"
	"kaiwu/internal/process"
)

func TestMain(m *testing.M) {
	if len(os.Args) > 1 && os.Args[1] == "detach" {
		cmd := exec.Command("sleep", "60") //nolint:noctx // it has to outlive this process
		process.Detach(cmd)
		if cmd.Start() == nil {
			fmt.Println(cmd.Process.Pid)
		}
		return
	}
	os.Exit(ht.Main(m))
}

type rig struct {
	t      testing.TB
	socket string
	human  *ht.Human
	client *relay.Client
}

func newRig(t testing.TB, args ...string) *rig {
	r := &rig{t: t, socket: filepath.Join(ht.Dir(t), "relay")}
	r.human = ht.NewHuman(t, []string{"TMUX=host"}, append([]string{ht.Self(t), "relay", "-socket", r.socket}, args...)...)
	return r
}

func (r *rig) dial() *rig {
	var err error
	if !ht.Eventually(func() bool { r.client, err = relay.Dial(ht.Context(r.t), r.socket); return err == nil }) {
		r.t.Fatal(err)
	}
	r.t.Cleanup(r.client.Close)
	return r
}

func (r *rig) shell(script string, env ...string) (exitFile string) {
	exitFile = r.socket + ".exit"
	env = append(env, "PATH="+os.Getenv("PATH"))
	ht.Must(r.t, r.client.Start(ht.Context(r.t), relay.Program{Argv: []string{"sh", "-c", script}, Env: env, ExitFile: exitFile}))
	return exitFile
}

func TestBytesAndSizePassThrough(t *testing.T) {
	t.Parallel()
	r := newRig(t).dial()
	r.shell(`while read -r line; do echo "$line is $(stty size)"; done`)
	r.human.Type("你好\r")
	r.human.Sees("你好 is 24 80")
	if state := ht.Await(t, r.client, ht.Shows("你好 is 24 80")); state.Keys != 3 || state.LastKey.IsZero() || !process.Alive(state.PID) {
		t.Errorf("got %+v", state)
	}
	r.human.Resize(100, 30)
	ht.Await(t, r.client, func(s relay.State) bool { return s.Grid.Cols == 100 && len(s.Grid.Lines) == 30 })
	r.human.Type("now\r")
	r.human.Sees("now is 30 100")
}

func TestProgramKeepsItsLeastSize(t *testing.T) {
	t.Parallel()
	r := newRig(t).dial()
	ht.Must(t, r.client.Start(ht.Context(t), relay.Program{
		Argv: []string{"sh", "-c", `stty size; read -r line; stty size; read -r line`}, Env: []string{"PATH=" + os.Getenv("PATH")}, MinCols: 90, MinRows: 6,
	}))
	ht.Await(t, r.client, ht.Shows("24 90"))
	r.human.Resize(100, 3)
	ht.Await(t, r.client, func(s relay.State) bool { return s.Grid.Cols == 100 && len(s.Grid.Lines) == 6 })
	r.human.Type("\r")
	ht.Await(t, r.client, ht.Shows("6 100"))
}

func TestEnvironmentDescribesTheHostsTerminal(t *testing.T) {
	t.Parallel()
	r := newRig(t).dial()
	r.shell(`echo "$TERM,$TMUX,$ZELLIJ,$KITTY_WINDOW_ID,$TMUX_TMPDIR,$OWN"`,
		"TERM=dumb", "TMUX=user", "ZELLIJ=0", "KITTY_WINDOW_ID=1", "TMUX_TMPDIR=/t", "OWN=kept")
	if got := ht.Await(t, r.client, ht.Exited).Exit.Screen; got != "xterm-256color,,,,/t,kept" {
		t.Errorf("got %q", got)
	}
}

func TestExitKeepsTheLastScreen(t *testing.T) {
	t.Parallel()
	for script, want := range map[string]relay.Exit{
		`echo 出错了 >&2; exit 3`:                          {Code: 3, Screen: "出错了"},
		`printf '\033[?1049hfull\033[?1049l'`:           {Screen: "full"},
		`printf '\033[?1049hfull\033[?1049lbye'`:        {Screen: "bye"},
		`printf '\033[?2026hhalf'; kill -9 $$`:          {Code: 137, Screen: "half"},
		`seq 30000; printf '\033[2J\033[Hend'; exit 42`: {Code: 42, Screen: "end"},
	} {
		r := newRig(t).dial()
		exitFile := r.shell(script)
		told := *ht.Await(t, r.client, ht.Exited).Exit
		if saved, err := relay.ReadExit(exitFile); err != nil || told != want || saved != want {
			t.Errorf("%s: told %+v, saved %+v, %v", script, told, saved, err)
		}
		if _, err := r.client.Next(ht.Context(t)); !errors.Is(err, relay.ErrGone) {
			t.Errorf("after the exit: %v", err)
		}
		r.human.Exits(0)
		if _, err := os.Stat(r.socket); err == nil {
			t.Error("the socket is left")
		}
	}
}

func TestEverythingThatTheProgramStartedEnds(t *testing.T) {
	t.Parallel()
	const family = `trap '' TERM HUP; sleep 90 & echo $!; (perl -MPOSIX -e 'setsid; exec "sleep", 90' & echo $!); echo $$ up; read x`
	for name, end := range map[string]func(*rig, int){
		"by itself":      func(r *rig, _ int) { r.human.Type("\r") },
		"on a hang-up":   func(r *rig, _ int) { ht.Must(r.t, syscall.Kill(r.human.PID, syscall.SIGHUP)) },
		"on stop frozen": func(r *rig, pid int) { ht.Freeze(r.t, pid); ht.Must(r.t, r.client.Stop(ht.Context(r.t))) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := newRig(t).dial()
			r.shell(family)
			state := ht.Await(t, r.client, ht.Shows("up"))
			end(r, state.PID)
			ht.Await(t, r.client, ht.Exited)
			for _, field := range strings.Fields(state.Grid.Text())[:3] {
				if pid, err := strconv.Atoi(field); err != nil || process.Alive(pid) {
					t.Errorf("%s is left", field)
				}
			}
		})
	}
}

func TestAnEngineStartedFromInsideLivesOn(t *testing.T) {
	t.Parallel()
	r := newRig(t).dial()
	r.shell(`"$SELF" detach`, "SELF="+ht.Self(t))
	pid, err := strconv.Atoi(ht.Await(t, r.client, ht.Exited).Exit.Screen)
	ht.Must(t, err)
	if !process.Alive(pid) {
		t.Fatal("it ended with the program")
	}
	process.Identify(pid).Signal(syscall.SIGKILL)
}

func TestFailedStartNamesTheCause(t *testing.T) {
	t.Parallel()
	r := newRig(t).dial()
	for cause, program := range map[string]relay.Program{
		"no command":  {},
		"/no/program": {Argv: []string{"/no/program"}},
		"/no/folder":  {Argv: []string{"/bin/sh"}, Dir: "/no/folder"},
	} {
		if err := r.client.Start(ht.Context(t), program); !errors.Is(err, relay.ErrStartFailed) || !strings.Contains(err.Error(), cause) {
			t.Errorf("%s: %v", cause, err)
		}
	}
	if _, _, err := r.client.Hold(ht.Context(t)); !errors.Is(err, relay.ErrNotRunning) {
		t.Errorf("hold: %v", err)
	}
	ht.Must(t, r.client.Stop(ht.Context(t)))
	r.human.Exits(0)
}

func TestRelayGivesUpWithoutAProgram(t *testing.T) {
	t.Parallel()
	r := newRig(t, "-start-wait", "10ms")
	r.human.Exits(1)
	r.human.Sees("no program was started")
}

func TestNewerRelayIsRefused(t *testing.T) {
	ours, theirs := net.Pipe()
	client := relay.NewClient(ours)
	_, err := theirs.Write([]byte(`{"version":999}` + "\n"))
	ht.Must(t, err)
	if _, err := client.Next(ht.Context(t)); !errors.Is(err, relay.ErrTooNew) {
		t.Errorf("got %v", err)
	}
}

// BenchmarkGuardedWrite is the relay's share of a send: a hold, two writes seen on screen, and the release.
func BenchmarkGuardedWrite(b *testing.B) {
	r := newRig(b).dial()
	r.shell(`stty raw -echo; echo up; exec cat`)
	ht.Await(b, r.client, ht.Shows("up"))
	for b.Loop() {
		lease := r.hold()
		for _, text := range []string{"pasted", "submit"} {
			r.write(lease, "\r"+text)
			ht.Await(b, r.client, ht.Shows(text))
		}
		ht.Must(b, lease.Release())
	}
}
