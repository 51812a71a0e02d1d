//go:build systemd

package scenarios

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"kaiwu/engine/api"
	"kaiwu/internal/testing/claudetest"
)

// userSystemd is a real `systemd --user` with a bus and no other unit. `make test-systemd` makes the place for it.
type userSystemd struct{ *claudetest.World }

func startSystemd(t *testing.T) userSystemd {
	if os.Getenv("KAIWU_TEST_OWN_CGROUP") == "" {
		t.Fatal("this needs a cgroup of its own: run `make test-systemd`")
	}
	w := claudetest.NewWorld(t)
	units, runtime := w.Folder("units"), w.Folder("runtime")
	for name, unit := range map[string]string{
		"default.target": "Wants=dbus.service\n",
		"dbus.socket":    "[Socket]\nListenStream=%t/bus\n",
		"dbus.service":   "Requires=dbus.socket\n[Service]\nExecStart=dbus-daemon --session --address=systemd: --nofork --nopidfile\n",
		"exit.target":    "Requires=exit.service\n",
		"exit.service":   "SuccessAction=exit-force\nConflicts=dbus.service\nAfter=dbus.service\n",
	} {
		w.WriteFile(filepath.Join(units, name), "[Unit]\nDefaultDependencies=no\n"+unit)
	}
	w.Setenv("XDG_RUNTIME_DIR", runtime)
	w.Setenv(claudetest.BusVariable, "unix:path="+filepath.Join(runtime, "bus"))

	path := fmt.Sprintf("/sys/fs/cgroup/%s/user@%d.service", filepath.Base(w.Root), os.Getuid())
	w.Check(os.MkdirAll(path, 0o755))
	cgroup, err := os.Open(path)
	w.Check(err)
	defer cgroup.Close()
	manager := w.Command(t.Context(), "/lib/systemd/systemd", "--user")
	manager.Env = append(manager.Env, "SYSTEMD_UNIT_PATH="+units, "SYSTEMD_GENERATOR_PATH="+units+"/none", "SYSTEMD_ENVIRONMENT_GENERATOR_PATH="+units+"/none")
	manager.SysProcAttr = &syscall.SysProcAttr{UseCgroupFD: true, CgroupFD: int(cgroup.Fd())}
	w.Background(manager)
	w.Eventually("the bus", func() bool { _, err := os.Stat(filepath.Join(runtime, "bus")); return err == nil })
	w.AwaitService("org.freedesktop.systemd1")
	return userSystemd{w}
}

func (s userSystemd) systemctl(args ...string) string {
	return s.Run("", "systemctl", append([]string{"--user"}, args...)...).OK()
}

// startFromApp starts the engine from an app in app.scope, and returns a channel that closes when the app has ended.
func (s userSystemd) startFromApp(t *testing.T) <-chan struct{} {
	ended := s.Background(s.Command(t.Context(), "systemd-run", "--user", "--scope", "--unit=app", "sh", "-c", "kaiwu ls && touch started && exec sleep 600"))
	s.Eventually("the engine", func() bool { return s.Exists("started") })
	return ended
}

func (s userSystemd) scopeOf(p claudetest.Process) string {
	return filepath.Base(strings.TrimSpace(s.ReadFile(fmt.Sprintf("/proc/%d/cgroup", p.Pid))))
}

func TestSystemdEndsTheAppAndLeavesTheSessions(t *testing.T) {
	w := startSystemd(t)
	appEnded := w.startFromApp(t)
	engine := w.Engine()
	var sessions []*claudetest.Session
	scopes := map[string]bool{w.scopeOf(engine): true}
	for _, w.Host = range []string{"tmux", "zellij", "console"} {
		session := w.Start()
		sessions, scopes[w.scopeOf(session.Claude())] = append(sessions, session), true
	}
	w.Runtime = api.SDK
	sessions = append(sessions, w.Start())
	if len(scopes) != 4 {
		t.Errorf("the engine and three terminals have the scopes %v", scopes)
	}

	t.Log("the end of the app's scope ends nothing of Kaiwu's")
	before := fmt.Sprint(engine.Pid, claudesOf(sessions))
	w.systemctl("stop", "app.scope")
	<-appEnded
	if after := fmt.Sprint(w.Engine().Pid, claudesOf(sessions)); after != before {
		t.Fatalf("the engine and the Claudes were %s, and are %s", before, after)
	}
	for _, session := range sessions {
		session.Ask("after the app")
	}

	t.Log("killing the engine's scope, as systemd-oomd would, spares the terminals")
	terminals := sessions[:3]
	before = fmt.Sprint(claudesOf(terminals))
	w.systemctl("kill", "--signal=KILL", w.scopeOf(engine))
	for _, session := range terminals {
		session.Ask("after the engine")
	}
	if after := fmt.Sprint(claudesOf(terminals)); after != before {
		t.Errorf("the Claudes were %s, and are %s", before, after)
	}

	t.Log("nothing stays registered")
	w.Check(w.StopKaiwu())
	w.Eventually("the scopes to go", func() bool { return w.systemctl("list-units", "--all", "--no-legend", "kaiwu-*") == "" })
}

func claudesOf(sessions []*claudetest.Session) (pids []int32) {
	for _, session := range sessions {
		pids = append(pids, session.Claude().Pid)
	}
	return pids
}

func TestSystemdThatDoesNotAnswerStopsNothing(t *testing.T) {
	w := startSystemd(t)
	w.Setenv(claudetest.BusVariable, "unix:path="+filepath.Join(w.Root, "no-bus"))
	w.startFromApp(t)
	w.Start().Ask("without a scope")
	if scope := w.scopeOf(w.Engine()); scope != "app.scope" {
		t.Errorf("the engine is in %s", scope)
	}
}
