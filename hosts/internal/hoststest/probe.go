// Package hoststest has the two ends that tests of relays and hosts need: a program, and a human on a pty.
package hoststest

import (
	"context"
	"encoding/gob"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"kaiwu/hosts/console"
	"kaiwu/hosts/relay"
	"kaiwu/hosts/tty"
	"kaiwu/internal/socket"
)

// Patience bounds every wait.
const Patience = 30 * time.Second

// Main is a TestMain that lets the test's executable also be the relay, the console and the probe.
func Main(m *testing.M) int {
	switch {
	case len(os.Args) > 1 && os.Args[1] == "relay":
		return relay.Main(os.Args[2:])
	case len(os.Args) > 1 && os.Args[1] == "console":
		return console.Main(os.Args[2:])
	case len(os.Args) > 2 && os.Args[1] == "probe":
		return runProbe(os.Args[2])
	}
	return m.Run()
}

// Must ends the test on an error.
func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Context ends when Patience does.
func Context(t testing.TB) context.Context {
	ctx, cancel := context.WithTimeout(context.Background(), Patience)
	t.Cleanup(cancel)
	return ctx
}

// Dir is a private folder with a path short enough for sockets.
func Dir(t testing.TB) string {
	dir, err := os.MkdirTemp(shortTemp, "kaiwu-")
	Must(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	return dir
}

// Self is the test's executable.
func Self(t testing.TB) string {
	self, err := os.Executable()
	Must(t, err)
	return self
}

// Copy copies an executable. A link is tried first: a file that was just written may be too busy to run.
func Copy(t testing.TB, from, to string) {
	if os.Link(from, to) != nil {
		content, err := os.ReadFile(from)
		Must(t, err)
		Must(t, os.WriteFile(to, content, 0o700))
	}
}

// Await returns the first State that is as wanted.
func Await(t testing.TB, client *relay.Client, wanted func(relay.State) bool) relay.State {
	t.Helper()
	var last relay.State
	for ctx := Context(t); ; {
		state, err := client.Next(ctx)
		if err != nil {
			t.Fatalf("%v; last %d keys, %dx%d:\n%s", err, last.Keys, last.Grid.Cols, len(last.Grid.Lines), last.Grid.Text())
		}
		if last = state; wanted(state) {
			return state
		}
	}
}

// Shows wants text on the screen.
func Shows(text string) func(relay.State) bool {
	return func(s relay.State) bool { return strings.Contains(s.Grid.Text(), text) }
}

// Exited wants the last State.
func Exited(s relay.State) bool { return s.Exit != nil }

// Probe is a program in raw mode that reports each of its reads, and prints what it is told to.
type Probe struct {
	PID     int
	t       testing.TB
	control io.Writer
	reads   chan string
}

// StartProbe runs a Probe in the client's relay.
func StartProbe(t testing.TB, client *relay.Client) *Probe {
	path := filepath.Join(Dir(t), "probe")
	listener, err := socket.Listen(path)
	Must(t, err)
	defer time.AfterFunc(Patience, func() { _ = listener.Close() }).Stop()
	defer func() { _ = listener.Close() }()
	Must(t, client.Start(Context(t), relay.Program{Argv: []string{Self(t), "probe", path}}))
	conn, err := listener.Accept()
	Must(t, err)
	t.Cleanup(func() { _ = conn.Close() })
	probe := &Probe{t: t, control: conn, reads: make(chan string, 1<<14)}
	decoder := gob.NewDecoder(conn)
	Must(t, decoder.Decode(&probe.PID))
	go func() {
		for read := ""; decoder.Decode(&read) == nil; {
			probe.reads <- read
		}
	}()
	return probe
}

func runProbe(path string) int {
	terminal, err := tty.Open()
	if err != nil {
		return 1
	}
	conn, err := socket.Dial(context.Background(), path)
	if err != nil {
		return 1
	}
	go func() { _, _ = io.Copy(terminal, conn) }()
	encoder := gob.NewEncoder(conn)
	buffer := make([]byte, 1<<16)
	for err = encoder.Encode(os.Getpid()); err == nil; {
		var n int
		if n, err = terminal.Read(buffer); err == nil {
			err = encoder.Encode(string(buffer[:n]))
		}
	}
	return 0
}

// Print makes the probe write output.
func (p *Probe) Print(output string) {
	_, err := io.WriteString(p.control, output)
	Must(p.t, err)
}

// Read returns what the probe's next read gave.
func (p *Probe) Read() string {
	p.t.Helper()
	select {
	case read := <-p.reads:
		return read
	case <-time.After(Patience):
		p.t.Fatal("the program read no more")
		return ""
	}
}

// Reads expects exactly these reads next.
func (p *Probe) Reads(wanted ...string) {
	p.t.Helper()
	for _, want := range wanted {
		if got := p.Read(); got != want {
			p.t.Fatalf("the program read %q, want %q", got, want)
		}
	}
}

// Receives expects this input next, in any number of reads, or else one of its other spellings in one read.
func (p *Probe) Receives(want string, spellings ...string) {
	p.t.Helper()
	var got strings.Builder
	for got.Len() < len(want) {
		got.WriteString(p.Read())
	}
	if got.String() != want && !slices.Contains(spellings, got.String()) {
		p.t.Fatalf("the program got %.200q, want %.200q", got.String(), want)
	}
}
