package claudetest

import (
	"bufio"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
)

// BusVariable names the session bus.
const BusVariable = "DBUS_SESSION_BUS_ADDRESS"

// busConfig starts no service on demand.
const busConfig = `<busconfig><type>session</type><listen>unix:dir=%s</listen>
<policy context="default"><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy></busconfig>`

// Background runs a command, made with the test's context, until the test ends. The channel closes when the command does.
func (w *World) Background(command *exec.Cmd) <-chan struct{} {
	w.t.Helper()
	command.Cancel = func() error { return command.Process.Signal(syscall.SIGTERM) }
	command.WaitDelay = Patience
	w.Check(command.Start())
	ended := make(chan struct{})
	go func() {
		_ = command.Wait()
		close(ended)
	}()
	w.t.Cleanup(func() { <-ended })
	return ended
}

// Serve starts a server and returns the line that it prints when it is ready.
func (w *World) Serve(program string, args ...string) string {
	w.t.Helper()
	server := w.Command(w.t.Context(), program, args...)
	stdout, err := server.StdoutPipe()
	w.Check(err)
	w.Background(server)
	line, err := bufio.NewReader(stdout).ReadString('\n')
	w.Check(err)
	return strings.TrimSpace(line)
}

// StartBus gives the world a session bus of its own, and returns its address.
func (w *World) StartBus() string {
	w.t.Helper()
	config := filepath.Join(w.Root, "bus.conf")
	w.WriteFile(config, fmt.Sprintf(busConfig, w.Root))
	w.Setenv(BusVariable, w.Serve("dbus-daemon", "--config-file", config, "--print-address"))
	return w.Getenv(BusVariable)
}

// AwaitService waits until a program has taken this name on the world's bus.
func (w *World) AwaitService(name string) {
	w.t.Helper()
	w.Eventually(name, func() bool {
		return strings.Contains(w.Run("", "dbus-send", "--session", "--print-reply", "--dest=org.freedesktop.DBus", "/",
			"org.freedesktop.DBus.NameHasOwner", "string:"+name).OK(), "true")
	})
}

// StartKeyring runs an unlocked GNOME Keyring on the world's bus, and returns its process.
func (w *World) StartKeyring() Process {
	w.t.Helper()
	daemon := w.Command(w.t.Context(), "gnome-keyring-daemon", "--foreground", "--unlock", "--components=secrets", "--control-directory", w.Folder("keyring"))
	daemon.Stdin = strings.NewReader("made-up-password")
	w.Background(daemon)
	w.AwaitService("org.freedesktop.secrets")
	return w.Process(daemon.Process.Pid)
}
