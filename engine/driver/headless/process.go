package headless

import (
	"cmp"
	"errors"
	"io"
	"os"
	"strings"
	"time"

	"kaiwu/engine/api"
	"kaiwu/engine/claude/hooks"
	"kaiwu/engine/claude/launch"
	"kaiwu/engine/claude/status"
	"kaiwu/engine/claude/stream"
	"kaiwu/engine/claude/transcript"
	"kaiwu/engine/driver"
	"kaiwu/internal/tether"
)

const (
	// drainPatience is how long a pipe may stay open after Claude's exit, held by something that it started.
	drainPatience  = 5 * time.Second
	lastWordsBytes = 1000
)

// Process is one process of Claude's.
type Process struct {
	*tether.Child
	Input *os.File

	claude           *Claude
	output, warnings *os.File
	// doubted has the tools whose last call the user allowed through a hook, though Claude may ignore a hook's yes for them.
	// It belongs inside Update.
	doubted map[string]bool
}

// Spawn starts Claude with the user's arguments, these flags, and hooks that report these events.
func (c *Claude) Spawn(env, flags []string, events ...string) (*Process, error) {
	if c.ending {
		return nil, driver.ErrNotNow
	}
	target := hooks.Target{Kaiwu: c.Runtime.Kaiwu, DataDir: c.Runtime.Home.Data, Session: c.Launch.Session, NoPlugins: launch.ForbidsSideloading(env)}
	plugin, err := hooks.InstallOne(c.Files, "kaiwu", target, events...)
	if err != nil {
		return nil, c.Explain(err)
	}
	args, err := launch.Join(append([]string{plugin}, flags...), c.Launch.Args, c.Launch.Dir, c.Files)
	if err != nil {
		return nil, err
	}
	p := &Process{claude: c, doubted: map[string]bool{}}
	program := tether.Program{
		Keeper: c.Runtime.Kaiwu, Lock: c.children.lockFile, Env: stream.RecordAtOnce(env), Dir: c.Launch.Dir,
		Argv: append([]string{c.Launch.Claude}, args...),
	}
	var errs [3]error
	program.Stdin, p.Input, errs[0] = os.Pipe()
	p.output, program.Stdout, errs[1] = os.Pipe()
	p.warnings, program.Stderr, errs[2] = os.Pipe()
	defer closeAll(program.Stdin, program.Stdout, program.Stderr)
	if err = errors.Join(errs[:]...); err == nil {
		p.Child, err = tether.Start(program)
	}
	if err != nil {
		p.close()
		if _, err := os.Stat(c.Launch.Dir); err != nil {
			return nil, api.FolderMissing.With(api.Args{Path: c.Launch.Dir})
		}
		return nil, api.ClaudeNotStarted.With(api.Args{Path: c.Launch.Claude, Detail: err.Error()})
	}
	c.children.add(p.Child)
	c.Status.PID = p.PID
	return p, nil
}

// NextProcess prepares for another process, and returns the conversation that it is to resume, if anything has been said yet.
func (c *Claude) NextProcess() (conversation string, err error) {
	if c.Conversation.follower == nil {
		return "", nil
	}
	c.Conversation.read()
	if c.Conversation.follower.Lost() {
		c.Status.Problem = api.TranscriptGone.With(api.Args{Name: c.Launch.Name, Path: c.Status.Transcript})
		return "", c.Status.Problem
	}
	if info, err := os.Stat(c.Status.Dir); err == nil && info.IsDir() {
		c.Launch.Dir = transcript.StartDir(c.Status.Transcript, c.Status.Dir)
	} else {
		c.Status.Dir = "" // the next process says where it is
	}
	return c.Conversation.toResume()
}

// Interrupt is Ctrl+C for Claude itself, to which a launcher script would not pass it on. It is called outside Update.
func (p *Process) Interrupt() {
	if found, ok := status.Of(p.claude.handle.ClaudeDir, p.PID, p.claude.handle.Started); ok {
		p.InterruptDescendant(found.PID)
	} else {
		p.Child.Interrupt()
	}
}

func (p *Process) close() { closeAll(p.Input, p.output, p.warnings) }

func closeAll(files ...*os.File) {
	for _, file := range files {
		_ = file.Close()
	}
}

// Finish writes the last of the input. If Claude has gone, its exit says why.
func (p *Process) Finish(text string) {
	_, _ = p.Input.WriteString(text)
	_ = p.Input.Close()
}

// Listen is called once, outside Update. It passes on each event, inside Update, until
// the process has ended. It returns how to report that if the end was not expected.
func (p *Process) Listen(hear func(stream.Event)) *api.Problem {
	c := p.claude
	defer c.children.reading.Done()
	defer p.close()
	code, warnings := make(chan int, 1), make(chan string, 1)
	go func() { warnings <- lastWords(p.warnings) }()
	go func() {
		code <- p.Wait()
		time.AfterFunc(drainPatience, p.close)
	}()
	complaint := ""
	for event := range stream.Events(p.output) {
		if event.Kind == stream.TurnEnded || event.Kind == stream.TurnBegan {
			complaint = event.Text
		}
		c.Update(func() {
			p.explainDenial(event)
			hear(event)
		})
	}
	exit := api.ClaudeExited.With(api.Args{ExitStatus: <-code, Detail: cmp.Or(complaint, <-warnings)})
	c.Update(c.processEnded)
	return exit
}

func (c *Claude) processEnded() {
	c.died = c.Turns.Running() && !c.Status.Busy // a runtime that sets Busy says itself when the turn is over
	c.Status.PID, c.Requests = 0, Requests{}
	c.Turns.processEnded()
}

func lastWords(from io.Reader) string {
	var last []byte
	for piece := make([]byte, 4096); ; {
		n, err := from.Read(piece)
		last = append(last, piece[:n]...)
		if last = last[max(0, len(last)-lastWordsBytes):]; err != nil {
			return strings.TrimSpace(strings.ToValidUTF8(string(last), ""))
		}
	}
}
