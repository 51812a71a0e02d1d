//go:build !windows

package tether

import (
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"syscall"

	"kaiwu/internal/process"
)

// Child is a running program.
type Child struct {
	PID int
	// Gone closes when the program and all that it started have ended.
	Gone <-chan struct{}

	id process.ID
	// lifeline is never written. The system closes it if this process dies, and the keeper notices.
	lifeline *os.File
	reports  *os.File
	decoder  *json.Decoder
}

// Start returns once the program runs. Call Wait and Cut when done with it.
func Start(program Program) (*Child, error) {
	keepersLifeline, lifeline, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	reports, keepersReports, err := os.Pipe()
	if err != nil {
		return nil, errors.Join(err, keepersLifeline.Close(), lifeline.Close())
	}
	keeper := exec.Command(program.Keeper, append([]string{Role, program.Lock}, program.Argv...)...) //nolint:noctx // Cut ends it
	// A shell in a terminal app that Kaiwu opened has the mark, and with it nothing would count as the program's.
	keeper.Env, keeper.Dir = process.Unsetenv(program.Env, process.DetachedVariable), program.Dir
	keeper.Stdin, keeper.Stdout, keeper.Stderr = program.Stdin, program.Stdout, program.Stderr
	keeper.ExtraFiles = []*os.File{keepersLifeline, keepersReports}
	keeper.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	err = keeper.Start()
	_, _ = keepersLifeline.Close(), keepersReports.Close()

	gone := make(chan struct{})
	child := &Child{Gone: gone, lifeline: lifeline, reports: reports, decoder: json.NewDecoder(reports)}
	var started report
	if err == nil {
		go func() { _ = keeper.Wait(); close(gone) }()
		err = child.decoder.Decode(&started)
	}
	if err == nil && started.Error != "" {
		err = errors.New(started.Error)
	}
	if err != nil {
		_, _ = lifeline.Close(), reports.Close()
		return nil, err
	}
	child.PID, child.id = started.Process.PID, started.Process
	return child, nil
}

// Wait returns the program's exit status. What it started may still run.
func (c *Child) Wait() int {
	defer c.reports.Close()
	var ended report
	if c.decoder.Decode(&ended) != nil { // somebody killed the keeper
		family := append(process.Descendants(c.PID), c.id)
		process.EndAll(grace, func() []process.ID { return append([]process.ID{}, family...) })
		return signalled + int(syscall.SIGKILL)
	}
	return ended.Status
}

// Interrupt is Ctrl+C for the program alone.
func (c *Child) Interrupt() { c.id.Signal(syscall.SIGINT) }

// InterruptDescendant is Ctrl+C for a process that the program has started.
func (c *Child) InterruptDescendant(pid int) { process.Identify(pid).Interrupt() }

// Cut begins to end the program and all that it started.
func (c *Child) Cut() { _ = c.lifeline.Close() }
