package hosts_test

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"kaiwu/hosts"
	ht "kaiwu/hosts/internal/hoststest"
	"kaiwu/hosts/relay"
	"kaiwu/internal/process"
)

const awkward = `a '&%x%^ 中;`

func TestMain(m *testing.M) {
	switch os.Args[min(1, len(os.Args)-1)] {
	case "report": // writes how it was started, says goodbye and fails
		dir, _ := os.Getwd()
		_ = os.WriteFile("report", fmt.Appendf(nil, "%s|%s|%q", filepath.Base(dir), os.Getenv("OWN"), os.Args[2:]), 0o600)
		if screen, err := os.OpenFile("CONOUT$", os.O_RDWR, 0); err == nil {
			fmt.Fprint(screen, "再见")
		}
		os.Exit(7)
	case "parent": // starts a child and a detached process, and stays
		for _, name := range []string{"child", "detached"} {
			self, _ := os.Executable()
			cmd := exec.Command(self, "stay") //nolint:noctx // it has to outlive this process
			if name == "detached" {
				process.Detach(cmd)
			}
			if cmd.Start() == nil {
				_ = os.WriteFile(name, []byte(strconv.Itoa(cmd.Process.Pid)), 0o600)
			}
		}
		fallthrough
	case "stay":
		time.Sleep(2 * ht.Patience)
	default:
		os.Exit(ht.Main(m))
	}
}

func install(t testing.TB) string {
	kaiwu := filepath.Join(ht.Dir(t), awkward+".exe")
	ht.Copy(t, ht.Self(t), kaiwu)
	return kaiwu
}

func TestSeveralPeopleAttachAndDetach(t *testing.T) {
	s := open(t, hosts.Console)
	first, second := s.attach(), s.attach()
	first.IsSent("离")
	first.Type("你")
	s.probe.Receives("你")
	s.send("好")
	s.probe.Receives("好")
	first.Type("\x1c")
	first.Exits(0)
	second.Type("a")
	s.probe.Receives("a")
	ht.Must(t, s.client.Stop(ht.Context(t)))
	second.Exits(0)
	s.close()
	ht.NewHuman(t, nil, s.terminal.Attach().Argv...).Exits(1)
}

func TestHeldKeysFollowTheRollbackOfALostClient(t *testing.T) {
	s := open(t, hosts.Console)
	human := s.attach()
	lease, _, err := s.client.Hold(ht.Context(t))
	ht.Must(t, err)
	human.Type("human")
	ht.Must(t, lease.Write(ht.Context(t), relay.Write{Data: []byte("ours"), Rollback: [][]byte{[]byte("undo")}}))
	s.client.Close()
	s.probe.Receives("oursundohuman")
	s.client, err = s.terminal.Dial(ht.Context(t))
	ht.Must(t, err)
	defer s.client.Close()
	ht.Await(t, s.client, ht.Shows("ready"))
}

func TestArgumentsFolderAndLastWordsArriveUnchanged(t *testing.T) {
	s := openSpec(t, specFor(t, hosts.Auto)).on(hosts.Console)
	dir, args := filepath.Join(ht.Dir(t), awkward), []string{`" & echo %OWN% ^| "`, `尾\`, "", "two\nlines"}
	ht.Must(t, os.Mkdir(dir, 0o700))
	ht.Must(t, s.client.Start(ht.Context(t), relay.Program{Argv: append([]string{s.spec.Kaiwu, "report"}, args...), Env: []string{"OWN=值"}, Dir: dir}))
	if exit := ht.Await(t, s.client, ht.Exited).Exit; exit.Code != 7 || exit.Screen != "再见" {
		t.Errorf("the exit is %+v", exit)
	}
	if got, err := os.ReadFile(filepath.Join(dir, "report")); string(got) != fmt.Sprintf("%s|值|%q", awkward, args) {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestTheWholeTreeEndsButWhatWasDetached(t *testing.T) {
	for name, end := range map[string]func(*session){
		"stop":        func(s *session) { ht.Must(s.t, s.client.Stop(ht.Context(s.t))) },
		"relay's end": (*session).close,
	} {
		t.Run(name, func(t *testing.T) {
			s, dir := openSpec(t, specFor(t, hosts.Console)), ht.Dir(t)
			ht.Must(t, s.client.Start(ht.Context(t), relay.Program{Argv: []string{s.spec.Kaiwu, "parent"}, Dir: dir}))
			started := func(name string) (id process.ID) {
				if !ht.Eventually(func() bool {
					text, _ := os.ReadFile(filepath.Join(dir, name))
					pid, _ := strconv.Atoi(string(text))
					id = process.Identify(pid)
					return id.Alive()
				}) {
					t.Fatalf("the %s process did not start", name)
				}
				t.Cleanup(func() { id.End(ht.Context(t), ht.Patience) })
				return id
			}
			child, detached := started("child"), started("detached")
			end(s)
			if !process.Await(ht.Context(t), ht.Patience, child, s.terminal.Console.Process) || !detached.Alive() {
				t.Errorf("the child is alive: %v; the detached process: %v", child.Alive(), detached.Alive())
			}
		})
	}
}

func TestBatchFilesAndOtherHostsAreRefused(t *testing.T) {
	for _, kind := range []hosts.Kind{hosts.Tmux, hosts.Zellij} {
		if _, _, err := hosts.Open(ht.Context(t), specFor(t, kind)); !errors.Is(err, hosts.ErrNotOnWindows) && !errors.Is(err, hosts.ErrNoARM64Zellij) {
			t.Errorf("%s: got %v", kind, err)
		}
	}
	s, batch := openSpec(t, specFor(t, hosts.Console)), filepath.Join(ht.Dir(t), "claude.cmd")
	ht.Must(t, os.WriteFile(batch, []byte("@echo %*\r\n"), 0o700))
	if err := s.client.Start(ht.Context(t), relay.Program{Argv: []string{batch, "&"}}); err == nil || !strings.Contains(err.Error(), ".exe") {
		t.Errorf("got %v", err)
	}
}
