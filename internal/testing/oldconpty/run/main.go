//go:build !windows

// Run starts Claude Code as on Windows 10, behind a console that redraws: run CLAUDE [ARGUMENT...]
package main

import (
	"context"
	"io"
	"log"
	"os"
	"os/exec"
	"os/signal"
	"slices"
	"syscall"
	"time"

	"github.com/creack/pty"

	"kaiwu/engine/claude/launch"
	"kaiwu/hosts/tty"
	"kaiwu/internal/testing/oldconpty"
)

const (
	// frameTime is how long the console gathers changes before it paints them.
	frameTime = 16 * time.Millisecond
	// drainTime bounds the wait for the last output, since a program that Claude started may keep the terminal open.
	drainTime = 200 * time.Millisecond
)

func main() {
	terminal, err := tty.Open()
	if err != nil { // without a terminal there is no console
		log.Fatal(syscall.Exec(os.Args[1], os.Args[1:], os.Environ()))
	}
	claude := exec.CommandContext(context.Background(), os.Args[1], os.Args[2:]...)
	claude.Env = launch.ForTerminal(os.Environ(), "windows")
	inner, err := pty.StartWithSize(claude, sizeOf(terminal))
	if err != nil {
		log.Fatal(err)
	}
	go passSignals(claude.Process)
	// Like the real console it takes keys at once, whether or not Claude is reading.
	go func() { _, _ = io.Copy(inner, terminal) }()
	drawn := make(chan struct{})
	go func() {
		redraw(inner, terminal)
		close(drawn)
	}()

	_ = claude.Wait() // the status is passed on below
	select {
	case <-drawn:
	case <-time.After(drainTime):
	}
	terminal.Restore()
	if status := claude.ProcessState.Sys().(syscall.WaitStatus); status.Signaled() {
		os.Exit(128 + int(status.Signal()))
	}
	os.Exit(claude.ProcessState.ExitCode())
}

func sizeOf(terminal *tty.Terminal) *pty.Winsize {
	cols, rows := terminal.Size()
	return &pty.Winsize{Cols: uint16(cols), Rows: uint16(rows)}
}

func passSignals(claude *os.Process) {
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, syscall.SIGTERM, syscall.SIGHUP)
	for received := range signals {
		_ = claude.Signal(received) // it may have ended
	}
}

// redraw returns at the end of Claude's output. Writes fail only once the other side has gone.
func redraw(inner *os.File, terminal *tty.Terminal) {
	console := oldconpty.New(terminal.Size())
	outputs := make(chan []byte)
	go read(inner, outputs)
	var due <-chan time.Time
	for {
		select {
		case output, more := <-outputs:
			if !more {
				_, _ = io.WriteString(terminal, console.Paint())
				return
			}
			passed, answers := console.Write(output)
			_, _ = io.WriteString(terminal, passed)
			_, _ = io.WriteString(inner, answers)
		case <-terminal.Resized():
			size := sizeOf(terminal)
			console.Resize(int(size.Cols), int(size.Rows))
			_ = pty.Setsize(inner, size)
		case <-due:
			_, _ = io.WriteString(terminal, console.Paint())
			due = nil
			continue
		}
		if due == nil {
			due = time.After(frameTime)
		}
	}
}

func read(inner io.Reader, outputs chan<- []byte) {
	defer close(outputs)
	buffer := make([]byte, 8<<10)
	for n, err := inner.Read(buffer); err == nil; n, err = inner.Read(buffer) {
		outputs <- slices.Clone(buffer[:n])
	}
}
