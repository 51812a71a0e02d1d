package relay

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"sync"
	"time"

	"kaiwu/internal/process"
)

// EndTime is more than a relay takes to end a program that resists.
const EndTime = 8 * time.Second

const (
	// stopGrace lets the program finish by itself after a stop. Claude Code runs its last hooks in it.
	stopGrace = 3 * time.Second
	// drainWait bounds each last step that depends on another process.
	drainWait = time.Second
	// backlog is how many reads of output a stalled host may fall behind before the program has to wait.
	backlog = 1024
)

// Terminal is the human's side of a relay, which the host provides.
type Terminal interface {
	io.ReadWriter
	Size() (cols, rows int)
	// Resized delivers a value after the size has changed.
	Resized() <-chan os.Signal
}

type relay struct {
	terminal Terminal
	pty      *pty
	state    watched[State]
	mirror   *mirror
	keyboard *keyboard
	seat     seat

	stop    context.CancelFunc
	running context.Context // ends with the program

	starting sync.Mutex
	taken    bool        // a program has started, or it is too late for one
	started  chan string // its exit file
	// The least size is the program's, and stays as it is once that has started.
	minCols, minRows int
}

// Serve waits up to startWait for a client to start a program, and relays until that ends or ctx does.
// It takes over the process's children, and closes the listener.
func Serve(ctx context.Context, listener net.Listener, terminal Terminal, startWait time.Duration) error {
	defer func() { _ = listener.Close() }()
	cols, rows := terminal.Size()
	inner, err := openPTY(cols, rows)
	if err != nil {
		return err
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	running, ended := context.WithCancelCause(context.Background())
	defer ended(nil)
	r := &relay{terminal: terminal, pty: inner, stop: stop, running: running, started: make(chan string, 1)}
	r.mirror = newMirror(&r.state, cols, rows)
	r.keyboard = &keyboard{program: inner, state: &r.state}
	served := background(func() { r.serveClients(listener) })

	var exit Exit
	if exitFile, started := r.awaitStart(ctx, startWait); started {
		exit = r.relay(ctx)
		if exitFile != "" {
			err = writeExit(exitFile, exit)
		}
	} else if ctx.Err() == nil {
		err = errors.New("no program was started")
	}
	_ = listener.Close()
	r.state.change(func(s *State) { s.Exit = &exit })
	ended(ErrNotRunning)
	awaitBriefly(served)
	return err
}

func background(work func()) <-chan struct{} {
	done := make(chan struct{})
	go func() {
		defer close(done)
		work()
	}()
	return done
}

func awaitBriefly(done <-chan struct{}) {
	select {
	case <-done:
	case <-time.After(drainWait):
	}
}

// whileRunning returns a context that also ends with the program.
func (r *relay) whileRunning(ctx context.Context) (context.Context, context.CancelFunc) {
	running, cancel := context.WithCancel(r.running)
	context.AfterFunc(ctx, cancel)
	return running, cancel
}

func (r *relay) start(program Program) error {
	r.starting.Lock()
	defer r.starting.Unlock()
	if r.taken {
		return fmt.Errorf("%w: the relay is in use", ErrStartFailed)
	}
	if len(program.Argv) == 0 {
		return fmt.Errorf("%w: no command was given", ErrStartFailed)
	}
	if program.ExitFile != "" {
		_ = os.Remove(program.ExitFile) // of an earlier run
	}
	// A failed start would blame the executable.
	if _, err := os.Stat(program.Dir); program.Dir != "" && err != nil {
		return fmt.Errorf("%w: %w", ErrStartFailed, err)
	}
	executable, err := process.LookPath(program.Argv[0], program.Env)
	if err != nil {
		return fmt.Errorf("%w: %w", ErrStartFailed, err)
	}
	program.Env = environment(program.Env, os.Environ())
	r.minCols, r.minRows = program.MinCols, program.MinRows
	r.fit()
	pid, err := r.pty.start(executable, program)
	if err != nil {
		return fmt.Errorf("%w: %w", ErrStartFailed, err)
	}
	r.taken = true
	r.state.change(func(s *State) { s.PID = pid })
	r.started <- program.ExitFile
	return nil
}

func (r *relay) awaitStart(ctx context.Context, limit time.Duration) (exitFile string, started bool) {
	select {
	case exitFile = <-r.started:
		return exitFile, true
	case <-ctx.Done():
	case <-time.After(limit):
	}
	r.starting.Lock()
	defer r.starting.Unlock()
	if r.taken {
		return <-r.started, true
	}
	r.taken = true
	return "", false
}

// relay passes bytes both ways until the program and all that it started have ended.
func (r *relay) relay(ctx context.Context) Exit {
	go r.keyboard.feed(r.running)
	go func() {
		r.keyboard.listen(r.terminal)
		r.stop() // the host is gone
	}()
	lost := make(chan struct{}, 1)
	go r.followSize(lost)
	output := make(chan []byte, backlog)
	shown := background(func() {
		for data := range output {
			_, _ = r.terminal.Write(data)
		}
	})
	mirrored := background(func() {
		defer close(output)
		reads := make(chan []byte)
		go readChunks(r.pty, reads)
		for data := range reads {
			output <- data
			if r.mirror.write(data) != nil && len(lost) == 0 {
				lost <- struct{}{}
			}
		}
	})

	code := r.pty.wait(ctx, stopGrace)
	awaitBriefly(mirrored)
	awaitBriefly(shown)
	return Exit{Code: code, Screen: r.mirror.lastScreen()}
}

// followSize gives the program the terminal's size. When the mirror has lost the screen, a brief
// change of size makes the program draw all of it again.
func (r *relay) followSize(lost <-chan struct{}) {
	for r.running.Err() == nil {
		select {
		case <-r.terminal.Resized():
		case <-lost:
			cols, rows := r.size()
			r.pty.resize(max(cols-1, 1), rows)
			_ = pause(r.running, settleTime)
		case <-r.running.Done():
		}
		r.fit()
	}
}

// size is the program's.
func (r *relay) size() (cols, rows int) {
	cols, rows = r.terminal.Size()
	return max(cols, r.minCols), max(rows, r.minRows)
}

func (r *relay) fit() {
	cols, rows := r.size()
	r.mirror.resize(cols, rows)
	r.pty.resize(cols, rows)
}
