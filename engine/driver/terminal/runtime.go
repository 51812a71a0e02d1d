// Package terminal drives Claude's own TUI, which it shares with the user, through a relay.
//
// Four sources feed one state under one lock, the guard. Hooks and the transcript say what happened, the
// status file says whether Claude is busy, and the screen says only whether it is safe to type and which dialog is up.
//
// Kaiwu writes to the terminal only inside keyboard.use, which holds the user's keys and gives one caller
// at a time a hand to type with. newClaude wires up the callers: the typist handles drafts and types messages,
// the interrupter stops a turn, the answerer answers dialogs, and the panel sets the mode and the model.
package terminal

import (
	"cmp"
	"context"
	"encoding/json"
	"log/slog"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"time"

	"kaiwu/engine/api"
	"kaiwu/engine/claude/hooks"
	"kaiwu/engine/claude/launch"
	"kaiwu/engine/claude/screen"
	"kaiwu/engine/claude/transcript"
	"kaiwu/engine/driver"
	"kaiwu/engine/homedir"
	"kaiwu/hosts"
	"kaiwu/hosts/relay"
)

// Runtime is the unified terminal.
type Runtime struct {
	Home homedir.Home
	// Kaiwu is the executable that relays and hooks run.
	Kaiwu string
	// Say puts into words the little that Kaiwu shows inside the terminal.
	Say func(*api.Problem) string
}

// Texts that are shown in the terminal.
const (
	detachHint       api.Code = "terminal.detach_hint"
	blockedAsMixed   api.Code = "terminal.blocked_mixed"
	blockedAsForeign api.Code = "terminal.blocked_foreign"
)

// handle is the way back to a running Claude. It is stored, so fields may only be added.
type handle struct {
	Terminal     hosts.Terminal `json:"terminal"`
	ClaudeDir    string         `json:"claude_dir"`
	Started      time.Time      `json:"started"`
	LiveControls bool           `json:"live_controls"`
	// Data is the data folder of the engine that started it. Version 0.1.0 left it out.
	Data string `json:"data,omitempty"`
}

// copiedInto reports whether the handle is another home's, and came into this one with a copy of its data folder.
func (h handle) copiedInto(home homedir.Home) bool {
	sockets := filepath.Dir(h.Terminal.Socket)
	return sockets != home.SocketDir() && home.IsCopyOf(cmp.Or(h.Data, filepath.Dir(sockets)))
}

func (r *Runtime) exitFile(session string) string {
	return filepath.Join(r.Home.SessionDir(session), "exit.json")
}

// Start implements driver.Runtime.
func (r *Runtime) Start(ctx context.Context, l driver.Launch, observer driver.Observer) (driver.Process, error) {
	_ = os.Remove(r.exitFile(l.Session))
	files := r.Home.SessionDir(l.Session)
	plugins, err := hooks.Install(files, hooks.Target{
		Kaiwu: r.Kaiwu, DataDir: r.Home.Data, Session: l.Session, NoPlugins: launch.ForbidsSideloading(l.Env),
	})
	if err != nil {
		return nil, explainStart(err, l.Host, r.Home.Data)
	}
	args, err := launch.Join(slices.Concat(plugins, launch.Arguments(l.Controls, l.Conversation)), l.Args, l.Dir, files)
	if err != nil {
		_ = os.RemoveAll(files)
		return nil, err
	}
	terminal, client, err := hosts.Open(ctx, hosts.Spec{
		Want: hosts.Kind(l.Host), Name: l.Session, SocketDir: r.Home.SocketDir(), ConfigDir: r.Home.SessionDir(l.Session),
		Kaiwu: r.Kaiwu, Env: l.Env, Cols: l.Cols, Rows: l.Rows,
		Title: l.Name, DetachHint: r.Say(detachHint.With(api.Args{Value: hosts.DetachKey})),
	})
	if err != nil {
		_ = os.RemoveAll(r.Home.SessionDir(l.Session))
		return nil, explainStart(err, l.Host, r.Home.Data)
	}
	h := handle{Terminal: terminal, ClaudeDir: launch.ClaudeDir(l.Env), Started: time.Now(), LiveControls: l.LiveControls, Data: r.Home.Data}
	stored, _ := json.Marshal(h)
	if err = l.Remember(stored); err == nil {
		err = client.Start(ctx, relay.Program{
			Argv: append([]string{l.Claude}, args...),
			Env:  launch.ForTerminal(l.Env, runtime.GOOS), Dir: l.Dir, ExitFile: r.exitFile(l.Session),
			MinCols: screen.MinCols, MinRows: screen.MinRows,
		})
		if err != nil {
			err = api.ClaudeNotStarted.With(api.Args{Path: l.Claude, Detail: err.Error()})
		}
	}
	if err != nil {
		client.Close()
		r.cleanUp(l.Session, terminal)
		return nil, err
	}
	if terminal.WhyNotZellij != nil {
		observer.Notice(fallbackNotice(terminal))
	}
	c := r.newClaude(l.Session, h, false, observer)
	go c.run(client)
	return c, nil
}

// Adopt implements driver.Runtime.
func (r *Runtime) Adopt(adoption driver.Adoption, observer driver.Observer) driver.Process {
	var h handle
	_ = json.Unmarshal(adoption.Handle, &h) // an unreadable handle leads to no relay
	c := r.newClaude(adoption.Session, h, true, observer)
	if h.copiedInto(r.Home) {
		c.shutdown.disown()
		return c
	}
	c.adopt(adoption)
	go c.run(nil)
	return c
}

// cleanUp closes a session's terminal and removes its files.
func (r *Runtime) cleanUp(session string, terminal hosts.Terminal) {
	ctx, cancel := context.WithTimeout(context.Background(), stopPatience)
	defer cancel()
	if err := terminal.Close(ctx); err != nil {
		slog.Warn("closing a terminal", "session", session, "error", err)
	}
	_ = os.RemoveAll(r.Home.SessionDir(session))
}

// History implements driver.Runtime.
func (*Runtime) History(path string) ([]api.Entry, error) { return transcript.History(path) }
