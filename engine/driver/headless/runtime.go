// Package headless is what the sdk and legacy runtimes share: a Claude with no terminal, which ends with the engine.
//
// Claude's output says when a turn runs and what is being said. Its transcript is
// the conversation, and the evidence that a message ran. Both feed one state under one lock.
package headless

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"kaiwu/engine/api"
	"kaiwu/engine/claude/launch"
	"kaiwu/engine/claude/transcript"
	"kaiwu/engine/driver"
	"kaiwu/engine/homedir"
)

// Runtime has all the methods of a driver.Runtime except Start, which sdk and legacy add.
type Runtime struct {
	Home homedir.Home
	// Kaiwu is the executable that keepers and hooks run.
	Kaiwu string
	// Say puts into words a request of Kaiwu's own.
	Say func(*api.Problem) string
}

// handle is all that a later engine needs. It is stored, so fields may only be added.
type handle struct {
	ClaudeDir string    `json:"claude_dir"`
	Started   time.Time `json:"started"`
}

// Begin prepares a session's Claude, and starts no process yet.
func (r Runtime) Begin(l driver.Launch, observer driver.Observer) (*Claude, error) {
	c := r.newClaude(l, handle{ClaudeDir: launch.ClaudeDir(l.Env), Started: time.Now()}, observer)
	stored, _ := json.Marshal(c.handle)
	if err := l.Remember(stored); err != nil {
		return nil, err
	}
	if err := os.MkdirAll(c.Files, 0o700); err != nil {
		return nil, c.Explain(err)
	}
	return c, nil
}

func (r Runtime) newClaude(l driver.Launch, h handle, observer driver.Observer) *Claude {
	c := &Claude{Runtime: r, Launch: l, Observer: observer, Files: r.Home.SessionDir(l.Session), handle: h}
	c.ctx, c.cancel = context.WithCancel(context.Background())
	c.Reporter = driver.NewReporter(observer, c.status)
	c.Turns = &Turns{marks: turnMarks(c.Files), tasks: map[string]string{}}
	c.Conversation = &Conversation{
		handle: h, status: &c.Status, turns: c.Turns, reporter: c.Reporter, notice: observer.Notice,
		changed: func() { go c.Update(c.Conversation.read) },
	}
	c.children.lockFile = filepath.Join(c.Files, "running")
	return c
}

// Adopt implements driver.Runtime. The Claude has ended with the last engine, or is about to.
func (r Runtime) Adopt(adoption driver.Adoption, observer driver.Observer) driver.Process {
	var h handle
	_ = json.Unmarshal(adoption.Handle, &h) // without one, no Claude had started yet
	c := r.newClaude(driver.Launch{Session: adoption.Session}, h, observer)
	c.Status.Conversation, c.Status.Transcript = adoption.Conversation, adoption.Transcript
	for _, message := range adoption.OnTheirWay {
		if !c.handle.Started.IsZero() && message.Began.After(c.handle.Started) { // else it was for an earlier Claude
			handed := Prepare(message)
			handed.Adopted = true
			c.Reporter.Add(handed)
		}
	}
	go c.End(driver.Exit{Dormant: true})
	return ended{Claude: c}
}

// ended is a Claude that can only be waited for.
type ended struct {
	*Claude
	driver.Unready
}

func (e ended) Answer(ctx context.Context, answer api.Answer) error {
	return e.Unready.Answer(ctx, answer)
}
func (ended) Hook(context.Context, []byte) []byte { return nil }

// History implements driver.Runtime.
func (Runtime) History(path string) ([]api.Entry, error) { return transcript.History(path) }

// Explain turns a failure to write into Files into a problem for the user. It can be called anywhere.
func (c *Claude) Explain(err error) error {
	if errors.Is(err, syscall.ENOSPC) {
		return api.DiskFull.With(api.Args{Path: c.Files})
	}
	return api.StorageFailed.With(api.Args{Path: c.Files, Detail: err.Error()})
}
