package claudetest

import (
	"context"
	"fmt"
	"strings"
	"testing"
)

// Result is how a command ended.
type Result struct {
	Stdout, Stderr string
	// Status is the exit status, or -1 if the command did not start or was killed.
	Status int

	t       testing.TB
	command string
}

// Run runs any program in the world, with stdin as its input. It is safe on any goroutine.
func (w *World) Run(stdin, program string, args ...string) Result {
	ctx, cancel := context.WithTimeout(context.Background(), Patience)
	defer cancel()
	var stdout, stderr strings.Builder
	command := w.Command(ctx, program, args...)
	command.Stdin, command.Stdout, command.Stderr = strings.NewReader(stdin), &stdout, &stderr
	command.WaitDelay = Patience
	if err := command.Run(); err != nil && command.ProcessState == nil {
		stderr.WriteString(err.Error())
	}
	return Result{
		Stdout: stdout.String(), Stderr: stderr.String(), Status: command.ProcessState.ExitCode(),
		t: w.t, command: fmt.Sprintf("%s %.100q", program, args),
	}
}

// Try runs kaiwu, which may fail.
func (w *World) Try(args ...string) Result { return w.Run("", "kaiwu", args...) }

// Kaiwu runs kaiwu, which must succeed, and returns its output.
func (w *World) Kaiwu(args ...string) string {
	w.t.Helper()
	return w.Try(args...).OK()
}

func (r Result) String() string {
	return fmt.Sprintf("%s: status %d\nstdout: %.2000s\nstderr: %s", r.command, r.Status, r.Stdout, r.Stderr)
}

// OK checks that the command succeeded, and returns its output without the space around it.
func (r Result) OK() string {
	r.t.Helper()
	r.Exits(0)
	return strings.TrimSpace(r.Stdout)
}

// Exits checks the exit status, and that stderr has each of the words.
func (r Result) Exits(status int, words ...string) {
	r.t.Helper()
	if r.Status != status {
		r.t.Fatalf("want status %d from %v", status, r)
	}
	for _, word := range words {
		if !strings.Contains(r.Stderr, word) {
			r.t.Fatalf("want %q on stderr from %v", word, r)
		}
	}
}
